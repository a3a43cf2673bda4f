from datetime import timedelta

import pytest
import time_machine
from django.contrib.sessions.models import Session
from django.test import Client
from django.utils import timezone

from accounts.models import User
from tests.accounts.entrance import mailed_link, sign_up
from tests.accounts.watching.helpers import HTMX, press, watched
from tests.factories import PASSWORD, make_paper
from tests.pages import text_of

pytestmark = pytest.mark.django_db

SIGN_IN = "/accounts/login/?next=%2Faccounts%2Fresume%2F"


def press_watch(client, **options):
    return press(client, "watch", "category", "cs.DC", **{"next": "/papers/cs.DC/"} | options)


def sign_in(client, user):
    return client.post(SIGN_IN, {"login": user.email, "password": PASSWORD}, follow=True)


def test_a_press_takes_effect_after_signing_in(client, user):
    assert press_watch(client).url == SIGN_IN
    assert watched(user) == []
    response = sign_in(client, user)
    assert response.redirect_chain[-1][0] == "/papers/cs.DC/"
    assert "Watching Distributed Computing" in text_of(response)


def test_a_press_takes_effect_after_signing_up(client):
    press_watch(client)
    form = {"email": "new@example.org", "password1": PASSWORD}
    response = client.post("/accounts/signup/", form, follow=True)
    assert response.redirect_chain[-1][0] == "/papers/cs.DC/"
    assert watched(User.objects.get(email="new@example.org")) == [("category", "cs.DC")]


@pytest.mark.parametrize("same_device", [True, False])
def test_a_press_takes_effect_wherever_the_address_is_confirmed(client, with_smtp, same_device):
    press_watch(client)
    sign_up(client, next="/accounts/resume/")
    assert watched(User.objects.get()) == []
    response = (client if same_device else Client()).post(mailed_link(), follow=True)
    assert "You are watching Distributed Computing" in response.text
    back = "/papers/cs.DC/" if same_device else "/accounts/login/?next=%2Fpapers%2Fcs.DC%2F"
    assert response.redirect_chain[-1][0] == back
    assert watched(User.objects.get(pending_action__isnull=True)) == [("category", "cs.DC")]


def test_a_save_waits_as_long_as_the_link_works(client, with_smtp, time_machine):
    client.post("/library/save/", {"save": make_paper().arxiv_id})
    sign_up(client, next="/accounts/resume/")
    time_machine.move_to(timezone.now() + timedelta(days=2))
    Client().post(mailed_link())
    assert User.objects.get().saved_papers.count() == 1


@pytest.mark.parametrize("next_url", ["", "/papers/"])
def test_an_abandoned_press_does_not_take_over_another_sign_in(client, user, next_url):
    press_watch(client)
    assert "finish what you started" in client.get(SIGN_IN).text
    assert "finish what you started" not in client.get("/accounts/login/").text
    form = {"login": user.email, "password": PASSWORD, "next": next_url}
    assert client.post("/accounts/login/", form).url == (next_url or "/")
    client.get("/accounts/resume/")
    assert watched(user) == []


def test_a_visitors_session_lasts_an_hour_and_a_readers_90_days(client, user):
    press_watch(client)
    assert client.cookies["sessionid"]["max-age"] == 3600
    assert Session.objects.get().expire_date <= timezone.now() + timedelta(hours=1)
    sign_in(client, user)
    assert Session.objects.get().expire_date > timezone.now() + timedelta(days=89)


def test_htmx_is_told_to_leave_the_page(client):
    assert press_watch(client, headers=HTMX)["HX-Redirect"] == SIGN_IN


def test_a_press_takes_effect_only_once(client, user):
    press_watch(client)
    sign_in(client, user)
    user.watches.all().delete()
    assert client.get("/accounts/resume/").url == "/"
    assert watched(user) == []


def test_an_old_press_is_forgotten(client, user):
    press_watch(client)
    with time_machine.travel(timezone.now() + timedelta(minutes=31)):
        sign_in(client, user)
    assert watched(user) == []


def test_a_refusal_after_signing_in_is_explained(client, user):
    press(client, "watch", "category", "cs.XX", next="/papers/")
    assert "no archive or category" in text_of(sign_in(client, user))


def test_a_visitor_needs_no_token_but_a_reader_does(user):
    client = Client(enforce_csrf_checks=True)
    assert press_watch(client, headers={"Origin": "http://testserver"}).url == SIGN_IN
    client.force_login(user)
    assert press_watch(client).status_code == 403
    assert watched(user) == []


@pytest.mark.parametrize(
    "headers",
    [{"Sec-Fetch-Site": "cross-site"}, {"Origin": "http://other.example"}, {"Origin": "null"}],
)
def test_another_sites_page_cannot_leave_a_press_waiting(client, user, headers):
    assert press_watch(client, headers=headers).status_code == 403
    sign_in(client, user)
    assert watched(user) == []


@pytest.mark.parametrize("url", ["https://other.example/", "//other.example/", "/\\x.example", ""])
def test_it_returns_only_to_this_site(reader, url):
    assert press_watch(reader, next=url).url == "/"


def test_a_large_press_is_not_kept(client):
    assert press_watch(client, padding="x" * 30_000).status_code == 400


def test_a_link_presses_nothing(reader):
    assert reader.get("/watchlist/change/?kind=category&value=cs.DC").status_code == 405
