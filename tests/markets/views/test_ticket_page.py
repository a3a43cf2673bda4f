from decimal import Decimal
from urllib.parse import parse_qs, urlsplit

import pytest
from django.test import Client

from markets.lifecycle.curation import halt_word
from markets.models import Order
from markets.reports.portfolio import value_portfolio
from tests.factories import make_user
from tests.markets.helpers import count, order, word
from tests.pages import find_form, press, select, text_of

pytestmark = pytest.mark.usefixtures("agent")
HTMX = {"headers": {"HX-Request": "true"}}


def ticket(client, side="buy", amount="20", unit="shares", **more):
    return client.get("/words/agent/", {"side": side, "amount": amount, "unit": unit, **more})


def test_an_order_is_quoted_before_it_is_placed(reader, user):
    page = ticket(reader)
    assert "Shares 20 Average price 50.10 Price impact +0.40%, to 50.20 Cost 1,002.01" in text_of(
        page
    )
    assert not Order.objects.exists()
    done = press(reader, page, "Buy for 1,002.01")
    assert "Bought 20 shares of “agent” for 1,002.01 credits" in text_of(done)
    assert value_portfolio(user).cash == Decimal("8997.99")
    assert find_form(done, "Buy") is None


def test_a_short_shows_its_lock_and_can_be_covered(reader, user):
    page = ticket(reader, "short", "10")
    assert "Proceeds 499.50 Locked credits +1,500.00 Your cash −1,000.50" in text_of(page)
    assert "You are short 10 shares" in text_of(press(reader, page, "Short"))
    assert "Covered 10 shares" in text_of(press(reader, ticket(reader, "cover", "10"), "Cover"))
    assert value_portfolio(user).positions == []


def test_a_form_sent_twice_is_charged_once(reader, user):
    page = ticket(reader)
    press(reader, page, "Buy")
    assert "counts once" in text_of(press(reader, page, "Buy"))
    assert value_portfolio(user).cash == Decimal("8997.99")


def test_a_quote_that_the_price_has_left_behind_is_refused(reader, user):
    page = ticket(reader)
    for _ in range(2):
        order(make_user(), "buy", credits=9000)
    refused = press(reader, page, "Buy")
    assert "above your limit" in text_of(refused)
    assert value_portfolio(user).positions == []
    assert "Bought 20 shares" in text_of(press(reader, refused, "Buy"))


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ({"amount": "-3"}, "above zero"),
        ({"amount": "NaN"}, "Enter a number"),
        ({"amount": "1\0"}, "Null characters"),
        ({"amount": "1.005", "unit": "credits"}, "at most 2 decimal places"),
        ({"amount": "1,000"}, "you have 10,000.00"),
        ({"side": "sell"}, "You hold 0 shares"),
        ({"side": "steal"}, "Select a valid choice"),
        ({"unit": "pounds"}, "Select a valid choice"),
        ({"limit": "x"}, "Your limit is wrong"),
        ({"limit": "50"}, "above your limit of 50"),
    ],
)
def test_a_bad_order_is_explained_whether_quoted_or_sent(reader, user, asked, cause):
    page = ticket(reader, **asked)
    assert cause in text_of(page)
    assert not select(page, "[name=key]")
    data = {"side": "buy", "amount": "20", "unit": "shares", "key": "k"} | asked
    assert cause in text_of(reader.post("/words/agent/order/", data, **HTMX))
    assert value_portfolio(user).positions == []


def test_a_closed_market_queues_the_order(reader):
    count(agent=80)
    page = ticket(reader)
    assert "The market is closed" in text_of(page)
    assert "is queued" in text_of(press(reader, page, "Buy"))
    assert Order.objects.queued().count() == 1


def test_an_order_needs_its_csrf_token(user):
    client = Client(enforce_csrf_checks=True)
    client.force_login(user)
    url, data = find_form(ticket(client), "Buy")
    assert client.post(url, data | {"csrfmiddlewaretoken": ""}).status_code == 403
    assert client.post(url, data).status_code == 302


def test_a_visitor_is_quoted_and_sent_through_sign_in_to_the_same_ticket(client):
    page = ticket(client)
    assert "Cost 1,002.01 Sign in to buy" in text_of(page)
    back = parse_qs(urlsplit(page.context["sign_in_url"]).query)["next"]
    assert back == ["/words/agent/?side=buy&amount=20&unit=shares#ticket"]
    for response in (page, client.get("/words/agent/card/")):
        assert not response.cookies


def test_an_order_from_a_lapsed_session_leads_to_sign_in(client):
    response = client.post("/words/agent/order/", {"side": "buy", "amount": "5"}, **HTMX)
    assert response["HX-Redirect"].startswith("/accounts/login/?next=%2Fwords%2Fagent")
    assert not Order.objects.exists()


def test_the_card_buys_in_place(reader, user):
    done = press(reader, reader.get("/words/agent/card/"), "Buy for 100.00", **HTMX)
    assert "You hold 1.9996" in text_of(done)
    assert value_portfolio(user).cash == 9900


def test_a_word_that_is_not_trading_says_why(reader, agent):
    halt_word(agent, "Its forms are under review.")
    word("quux", opens_itself=False)
    for slug, why in [("agent", "under review"), ("quux", "has not opened it")]:
        for part in ("", "card/", "quote/"):
            response = reader.get(f"/words/{slug}/{part}")
            assert why in text_of(response)
            assert find_form(response, "Buy") is None


def test_a_holding_worth_less_than_a_cent_can_still_be_sold(reader, user):
    order(user, "buy", "0.0001")
    press(reader, ticket(reader, "sell", "0.0001"), "Sell")
    assert value_portfolio(user).positions == []


def test_the_card_explains_the_price_the_money_and_the_limit(reader, agent):
    card = text_of(reader.get("/words/agent/card/"))
    assert "how many of every 1,000 new papers use it: lately about 50." in card
    assert "of 10,000.00 in play money" in card
    assert "Your limit: 52.51 a share, or it is refused." in card


def test_the_card_offers_cover_to_someone_who_is_short(reader, user, agent):
    order(user, "short", 10)
    card = reader.get("/words/agent/card/")
    assert "Covered 10 shares" in text_of(press(reader, card, "Cover for 499.51"))


def test_a_short_s_risk_is_stated_before_the_order(reader, agent):
    quote = text_of(reader.get("/words/agent/?side=short&amount=10&unit=shares"))
    assert "You can lose up to 1,000.50 credits" in quote
    assert "gain at most 499.50" in quote
