import re
from datetime import timedelta

from django.test import Client
from django.utils import timezone

from accounts.identity.tokens import MAX_TOKENS, find_token, issue_token
from accounts.models import ApiToken
from tests.factories import bearer
from tests.pages import find_form, one, text_of, texts


def call_with(text):
    return Client().get("/api/v1/me", headers={"Authorization": f"Bearer {text}"}).status_code


def test_a_token_is_shown_once_never_stored_and_works_until_revoked(reader):
    response = reader.post("/accounts/tokens/", {"name": "Laptop"})
    text = one(response, "#new-token").string
    assert re.fullmatch(r"pr_[\w-]{43}", text)
    assert "no-store" in response["Cache-Control"]
    assert text not in reader.get("/accounts/tokens/").text
    assert text[3:-4] not in str(list(ApiToken.objects.values()))
    assert call_with(text) == 200
    reader.post(f"/accounts/tokens/{ApiToken.objects.get().pk}/revoke/")
    assert call_with(text) == 401


def test_a_form_that_is_sent_again_makes_no_second_token(reader, user, time_machine):
    form = find_form(reader.get("/accounts/tokens/"), "Make a token")[1] | {"name": "Laptop"}
    [first], [second] = (texts(reader.post("/accounts/tokens/", form), "#new-token") for _ in "ab")
    assert first == second
    time_machine.move_to(timezone.now() + timedelta(minutes=2))
    assert first not in reader.post("/accounts/tokens/", form).text
    user.api_tokens.get().delete()
    assert "was made before" in text_of(reader.post("/accounts/tokens/", form))
    assert call_with(first) == 401

    form = find_form(reader.get("/accounts/tokens/"), "Make a token")[1] | {"name": "Laptop"}
    assert call_with(texts(reader.post("/accounts/tokens/", form), "#new-token")[0]) == 200


def test_a_token_is_read_only_if_its_box_is_ticked_even_on_a_form_sent_before(reader, user):
    form = find_form(reader.get("/accounts/tokens/"), "Make a token")[1] | {"name": "Laptop"}
    reader.post("/accounts/tokens/", form)
    response = reader.post("/accounts/tokens/", form | {"read_only": "on"})
    assert ["read-only" in row for row in texts(response, ".tokens tbody tr")] == [True, False]
    assert find_token(one(response, "#new-token").string).read_only


def test_tokens_are_limited_in_number(reader, user):
    for _ in range(MAX_TOKENS):
        issue_token(user, "old")
    assert "Revoke one first" in text_of(reader.post("/accounts/tokens/", {"name": "new"}))
    assert user.api_tokens.count() == MAX_TOKENS


def test_a_suspended_accounts_token_stops_working(user):
    text = issue_token(user, "script")
    user.is_active = False
    user.save()
    assert call_with(text) == 401


def test_the_day_of_last_use_is_kept(user, time_machine):
    text = issue_token(user, "script")
    time_machine.move_to(timezone.now() + timedelta(days=3))
    call_with(text)
    assert ApiToken.objects.get().active_on == timezone.localdate()


def test_a_token_can_revoke_itself(client, user):
    headers = bearer(user)
    [token] = client.get("/api/v1/tokens", headers=headers).json()["items"]
    assert client.delete(f"/api/v1/tokens/{2**70}", headers=headers).status_code == 404
    assert client.delete(f"/api/v1/tokens/{token['id']}", headers=headers).status_code == 204
    assert client.get("/api/v1/tokens", headers=headers).status_code == 401
