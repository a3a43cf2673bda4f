from decimal import Decimal

import pytest

from markets.lifecycle.curation import halt_word, reopen_word, retire_word
from markets.lifecycle.opening import open_word
from markets.lifecycle.settlement import settle_due
from markets.models import Stock
from markets.pricing.errors import MarketError
from markets.reports.portfolio import value_portfolio
from markets.reports.surveillance import opposite_traders
from papers.models import Term
from papers.storing.term_history import count_new_terms
from tests.factories import MONDAY, make_listing, make_user
from tests.markets.helpers import (
    FRIDAY_BEFORE,
    assert_books_agree,
    count,
    order,
    settle,
    stock,
    word,
)


def test_a_halted_word_refuses_orders_but_is_still_pulled(agent, user):
    count(agent=80)
    queued = order(user, "buy", 1)
    halt_word(agent, "Its count is in doubt.")
    settle_due()
    queued.refresh_from_db()
    for refused in (queued, order(user, "buy", 1)):
        assert refused.status == "refused"
        assert refused.reason == "A curator has halted trading in this word. Its count is in doubt."
    assert stock().index == 52
    reopen_word(agent)
    assert order(user, "buy", 1).status == "filled"


def test_retiring_closes_every_position_at_the_index_and_the_word_stays_shut(agent):
    bull, bear = make_user(), make_user()
    order(bull, "buy", 20)
    order(bear, "short", 10)
    settle(agent=80)
    retire_word(agent)
    assert value_portfolio(bull).cash == Decimal("8997.99") + 20 * 52
    assert value_portfolio(bear).cash == Decimal("9001.50") + 1500 - 10 * 52
    settle(agent=80)
    assert not Stock.objects.live().filter(term=agent).exists()
    assert "retired" in order(bull, "buy", 1).reason
    assert_books_agree()


def test_a_word_cannot_be_retired_while_the_market_is_closed(agent):
    count(agent=80)
    with pytest.raises(MarketError, match="only while the market is open"):
        retire_word(agent)


def test_a_retired_word_can_be_given_new_forms_and_opened_again(user):
    make_listing(FRIDAY_BEFORE, history=True, agent=2, quuxbot=6)
    settle_due()
    order(user, "buy", 5)
    make_listing(MONDAY, agent=4, quuxbot=10)
    settle_due()
    retire_word(word("agent"))
    Term.objects.filter(slug="agent").update(forms=["quuxbot"], counted_at=None)
    assert_books_agree()
    count_new_terms()
    assert open_word(word("agent")).index == 400
    order(user, "buy", 5)
    settle(agent=300)
    assert_books_agree()


def test_accounts_that_keep_trading_against_each_other_are_found(agent):
    main, puppet, bystander = make_user(), make_user(), make_user()
    order(bystander, "buy", 1)
    for _ in range(3):
        for who, side in [(main, "buy"), (puppet, "buy"), (main, "sell"), (puppet, "sell")]:
            order(who, side, 100)
    [pair] = opposite_traders()
    assert (pair.first.user, pair.second.user, pair.words) == (main, puppet, ["agent"])
