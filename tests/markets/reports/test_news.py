"""A trader is told what happened while they were away."""

from datetime import timedelta

import pytest
from django.utils import timezone

from markets.lifecycle.curation import halt_word, retire_word
from markets.lifecycle.settlement import settle_due
from tests.factories import make_user
from tests.markets.helpers import count, order, settle
from tests.pages import one, text_of, texts

pytestmark = pytest.mark.usefixtures("agent")


def banner(client):
    return " ".join(texts(client.get("/library/"), "main > .notice"))


def test_a_filled_order_is_announced_until_the_portfolio_is_opened(reader, user):
    count(agent=50)
    order(user, "buy", 20)
    assert banner(reader) == ""
    settle_due()
    told = "Your queued order was filled. Bought 20 shares of “agent” for 1,002.01 credits"
    assert told in banner(reader)
    assert text_of(reader.get("/portfolio/")).count(told) == 1
    assert banner(reader) == ""


def test_an_order_that_fills_at_once_and_another_trader_s_are_not_news(reader, user):
    order(user, "buy", 1)
    count(agent=50)
    order(make_user(), "buy", 1)
    settle_due()
    assert banner(reader) == ""


def test_a_refusal_is_not_lost_behind_newer_orders(reader, user):
    count(agent=200)
    order(user, "buy", 20)
    settle_due()
    for _ in range(21):
        order(user, "buy", 1)
    assert "was refused" in banner(reader)
    assert "above your limit" in text_of(one(reader.get("/portfolio/"), "#news"))


def test_a_halt_that_refuses_a_queued_order_is_announced(reader, user, agent):
    count(agent=50)
    order(user, "buy", 20)
    halt_word(agent)
    assert "A curator has halted trading" in banner(reader)


def test_a_retirement_waits_for_a_holder_who_is_long_away(client, user, agent, time_machine):
    order(user, "buy", 20)
    retire_word(agent, "It was too broad.")
    time_machine.move_to(timezone.now() + timedelta(days=60))
    client.force_login(user)
    told = "retired “agent”. It was too broad. Your 20 shares were sold for 1,000.00 credits."
    assert told in banner(client)
    assert told in text_of(client.get("/portfolio/"))
    assert told not in text_of(client.get("/portfolio/"))


@pytest.mark.parametrize(("shares", "told"), [(10, "10 shares were"), (1, "1 share was")])
def test_a_stop_out_is_announced(reader, user, shares, told):
    order(user, "short", shares)
    settle(agent=900)
    assert f"stopped out your short. Your {told} covered" in banner(reader)
