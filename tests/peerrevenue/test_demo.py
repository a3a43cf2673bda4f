from datetime import date

import pytest
from django.core.management import call_command

from markets.models import Order, Stock
from papers.models import Listing, Paper
from peerrevenue import tasks
from peerrevenue.demo import listings
from peerrevenue.demo.generator import invent_listing
from peerrevenue.demo.visitor import find_visitor, prepare_visitor
from tests.commands import run_command
from tests.pages import papers_on, select, text_of, texts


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


@pytest.mark.slow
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


@pytest.mark.slow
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


@pytest.mark.slow
def test_the_visitor_has_changed_papers_and_an_agenda_and_gets_them_once(demo, client):
    visitor = find_visitor()
    client.force_login(visitor)
    today = text_of(client.get("/"))
    assert "Version 2, with a changed abstract" in today
    assert "Published: Journal of Invented Results" in today
    assert visitor.memberships.get().group.suggestions.agenda()

    visitor.saved_papers.all().delete()
    visitor.memberships.get().end()
    tasks.fetch()
    assert not visitor.saved_papers.exists()
    assert not visitor.memberships.exists()


@pytest.mark.slow
def test_the_banner_leads_to_all_that_it_promises(db, settings, client, monkeypatch):
    settings.DEMO = True
    # Ten listings, from both ends of the sixty, are enough for methods to rise and fade.
    monkeypatch.setattr(listings, "FIRST_LISTINGS", 10)
    monkeypatch.setattr(listings, "HISTORY", 8)
    monkeypatch.setattr(listings, "PHRASE_OPENS", 9)
    monkeypatch.setattr(
        listings,
        "invent_listing",
        lambda day, number, used: invent_listing(day, number if number < 5 else 50 + number, used),
    )
    tasks.fetch()
    client.force_login(find_visitor())
    tour = select(client.get("/"), ".tour a")
    pages = {text_of(link): client.get(link["href"], follow=True) for link in tour}

    assert "Top picks" in text_of(pages["Today"])
    assert "close match" in text_of(pages["a search"]).lower()
    assert "model merging" in texts(pages["what is rising"], "main a")
    assert "optical switching" in text_of(pages["a phrase to buy"])
    assert "diffusion" in texts(pages["a portfolio"], "main a")
    assert "Follow the risers" in text_of(pages["the leaders"])
    assert "The invented systems lab" in text_of(pages["a group"])
    assert Stock.objects.filter(term__name="model merging").exists()
    assert Paper.objects.values("title").distinct().count() == Paper.objects.count()
    client.logout()
    assert "hypernetworks" in texts(client.get("/trends/"), "main a")  # It fades, in all fields.


@pytest.mark.slow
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


@pytest.mark.slow
def test_the_demo_keeps_away_from_real_data_and_services(tmp_path):
    real = {"DATABASE_URL": "postgres://127.0.0.1:1/real", "EMAIL_URL": "smtp://127.0.0.1:1"}
    shown = run_command(tmp_path, "diffsettings", PEERREVENUE_DEMO="on", **real).stdout
    assert f"{tmp_path}/demo/db.sqlite3" in shown
    assert "SENDS_MAIL = False" in shown
    assert "ARXIV_FETCH = False" in shown
