from datetime import date

import pytest
from django.core.management import call_command

from markets.models import Order, Stock
from papers.models import Listing, Paper
from peerrevenue import tasks
from peerrevenue.demo import listings
from peerrevenue.demo.visitor import prepare_visitor
from tests.commands import run_command
from tests.pages import papers_on, text_of


@pytest.fixture
def demo(db, settings, monkeypatch, time_machine):
    """A demo of four listings, the last on Friday 6 March."""
    time_machine.move_to("2026-03-07 12:00Z")
    settings.DEMO = True
    monkeypatch.setattr(listings, "FIRST_LISTINGS", 4)
    monkeypatch.setattr(listings, "HISTORY", 2)
    tasks.fetch()


def days():
    return [listing.day.day for listing in Listing.objects.with_counts().order_by("day")]


def test_the_demo_has_a_past_and_traders_and_goes_on_as_days_pass(demo, client, time_machine):
    assert days() == [3, 4, 5, 6]
    assert Order.objects.filter(status="filled").count() == 13
    assert "Every paper, author and trader here is invented" in text_of(client.get("/"))

    papers = Paper.objects.count()
    listings.publish(date(2026, 3, 6))
    assert Paper.objects.count() == papers

    time_machine.move_to("2026-03-09 12:00Z")
    tasks.fetch()
    assert days() == [3, 4, 5, 6, 9]
    call_command("audit")


def test_the_printed_login_can_publish_the_next_listing(demo, client, user):
    client.force_login(user)
    assert client.post("/demo/publish/").status_code == 403
    client.logout()

    email, password = prepare_visitor()
    client.post("/accounts/login/", {"login": email, "password": password})
    before = Stock.objects.get(term__slug="agent")
    response = client.post("/demo/publish/", {"next": "/papers/cs.DC/"}, follow=True)
    assert "The listing of Monday 9 March is out" in text_of(response)
    after = Stock.objects.get(term__slug="agent")
    assert after.day == date(2026, 3, 9)
    assert after.price != before.price


def test_the_newest_papers_can_be_read_while_the_past_is_invented(
    db, settings, client, monkeypatch
):
    settings.DEMO = True
    monkeypatch.setattr(listings, "FIRST_LISTINGS", 3)
    listings.preview_newest()
    titles = dict(Paper.objects.values_list("arxiv_id", "title"))
    response = client.get("/papers/cs.DC/")
    assert papers_on(response)
    assert "3 listings to go" in text_of(response)

    tasks.fetch()
    newest = Paper.objects.filter(listed_on=Listing.objects.latest("day").day)
    assert dict(newest.values_list("arxiv_id", "title")) == titles
    assert "Reload" in text_of(client.get("/status/banner/"))


def test_a_real_site_cannot_invent_a_listing(admin_client):
    assert admin_client.post("/demo/publish/").status_code == 404


def test_the_demo_keeps_away_from_real_data_and_services(tmp_path):
    real = {"DATABASE_URL": "postgres://127.0.0.1:1/real", "EMAIL_URL": "smtp://127.0.0.1:1"}
    shown = run_command(tmp_path, "diffsettings", PEERREVENUE_DEMO="on", **real).stdout
    assert f"{tmp_path}/demo/db.sqlite3" in shown
    assert "SENDS_MAIL = False" in shown
    assert "ARXIV_FETCH = False" in shown
