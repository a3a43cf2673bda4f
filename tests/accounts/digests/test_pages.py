"""Settings, the preview, unsubscribing, the API and the admin."""

import pytest
from allauth.account.models import EmailAddress
from django.test import Client

from accounts.digests.sending import send_due_digests
from accounts.digests.subscriptions import change_subscription, find_subscription, unsubscribe_path
from accounts.models import Digest
from accounts.profile.export import export_account
from tests.accounts.digests.helpers import TUESDAY, arrive, html_of, plain_of, publish, subscriber
from tests.factories import bearer, make_user
from tests.pages import text_of

SETTINGS = "/accounts/digest/"
PREVIEW = "/accounts/digest/preview/"


def patch(client, user, **changes):
    return client.patch("/api/v1/digest", changes, "application/json", headers=bearer(user))


def test_the_page_says_when_the_last_went_and_the_next_will(reader, user, smtp):
    assert "As soon as the next listing is counted" in text_of(reader.get(SETTINGS))
    publish(papers=2)
    send_due_digests()
    user.time_zone = "Europe/Oslo"
    user.save()
    form = {"frequency": "weekly", "weekday": 4, "hour": 0}
    page = text_of(reader.post(SETTINGS, form, follow=True))
    assert "Monday 2 March, 06:05, with 2 papers" in page
    assert "Friday 6 March, 00:00" in page


def test_the_page_says_why_none_is_coming(reader, user, smtp):
    publish()
    arrive(TUESDAY)
    assert "Tuesday 3 March is still arriving" in text_of(reader.get(SETTINGS))
    smtp.faults["RCPT", user.email] = "550 No such user"
    send_due_digests(everyone=True)
    assert "refused your last digest" in text_of(reader.get(SETTINGS))
    user.watches.all().delete()
    assert "You watch nothing yet" in text_of(reader.get(SETTINGS))
    EmailAddress.objects.update(verified=False)
    assert "has not been verified" in text_of(reader.get(SETTINGS))
    change_subscription(user, frequency="off")
    assert "Your digest is off" in text_of(reader.get(SETTINGS))


def test_an_unknown_outcome_is_shown_as_such(reader, user, smtp):
    smtp.faults["DATA", user.email] = smtp.DROP
    publish()
    send_due_digests()
    assert "may not have reached you" in text_of(reader.get(SETTINGS))


def test_a_bad_setting_changes_nothing(reader, user):
    page = reader.post(SETTINGS, {"frequency": "off", "weekday": 0, "hour": 24})
    assert "24 is not one of the available choices" in text_of(page)
    assert find_subscription(user).frequency == "daily"


def test_the_preview_shows_what_is_waiting_and_uses_nothing_up(reader, smtp):
    assert "there is no preview" in text_of(reader.get(PREVIEW, follow=True))
    [paper] = publish()
    page = reader.get(PREVIEW)
    assert "your next digest" in text_of(page)
    assert paper in page.text
    assert "style-src 'unsafe-inline'" in page["Content-Security-Policy"]
    assert send_due_digests().sent == 1
    text = reader.get(PREVIEW, {"part": "text"}).text
    assert "this is a sample" in text
    assert paper in text


def test_one_click_unsubscribes_without_signing_in(user, smtp, settings):
    other = subscriber()
    publish()
    send_due_digests()
    message = smtp.messages[0]
    url = message["List-Unsubscribe"].removeprefix("<").removesuffix(">")
    assert url.startswith(settings.SITE_URL)
    assert url in plain_of(message)
    assert url in html_of(message)
    assert message["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"

    stranger = Client(enforce_csrf_checks=True)
    assert "Stop your digest?" in text_of(stranger.get(url))
    assert find_subscription(user).frequency == "daily"
    for _ in range(2):
        answer = stranger.post(url, {"List-Unsubscribe": "One-Click"})
        assert answer.status_code == 200
    publish(TUESDAY)
    send_due_digests(everyone=True)
    assert smtp.recipients[2:] == [other.email]


def test_a_link_cannot_be_altered_to_name_another_reader(client, user):
    other = subscriber()
    altered = unsubscribe_path(user).replace(f"/{user.pk}.", f"/{other.pk}.")
    assert client.post(altered).status_code == 404
    assert find_subscription(other).frequency == "daily"


def test_the_api_changes_only_what_it_is_given_and_only_for_the_caller(client, user):
    other = subscriber()
    patch(client, user, frequency="weekly", hour=7)
    answer = patch(client, user, weekday=2).json()
    assert (answer["frequency"], answer["hour"]) == ("weekly", 7)
    assert answer["next_at"] == "2026-03-04T07:00:00Z"
    assert patch(client, user, frequency="daily", hour=None).json()["next_at"] is None
    assert client.get("/api/v1/digest", headers=bearer(other)).json()["weekday"] == 0
    assert client.get("/api/v1/digest").status_code == 401


@pytest.mark.parametrize(
    "changes", [{"hour": 24}, {"hour": True}, {"weekday": None}, {"frequency": "often"}, {"a": 1}]
)
def test_the_api_refuses_a_bad_setting(client, user, changes):
    assert patch(client, user, **changes).status_code == 422


def test_digests_are_in_the_api_and_the_export(client, user, smtp):
    publish(papers=2)
    send_due_digests()
    last = client.get("/api/v1/digest", headers=bearer(user)).json()["last"]
    assert (last["status"], last["papers"]) == ("sent", 2)
    assert export_account(user)["digests"]["recent"][0]["address"] == user.email


def test_a_curator_sees_a_failure_and_can_retry_it_or_turn_it_off(client, user, smtp):
    smtp.faults["RCPT", user.email] = f"550 No such user <{user.email}>"
    publish()
    send_due_digests()
    client.force_login(make_user(is_staff=True, is_superuser=True))
    digests, failed = "/admin/accounts/digest/", Digest.objects.get().pk
    for url in (f"{digests}?status__exact=failed", f"{digests}{failed}/change/"):
        page = client.get(url).text
        assert "550 No such user" in page
        assert user.email not in page
    assert client.get(digests, {"address__startswith": "r"}).status_code == 400

    smtp.faults.clear()
    client.post(digests, {"action": "retry", "_selected_action": failed})
    assert send_due_digests().sent == 1
    action = {"action": "turn_off", "_selected_action": user.pk}
    client.post("/admin/accounts/subscription/", action, follow=True)
    assert find_subscription(user).frequency == "off"
