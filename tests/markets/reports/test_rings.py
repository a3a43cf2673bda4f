"""One person's several accounts: what deleting them does, and what a curator sees."""

from datetime import timedelta
from decimal import Decimal

import pytest
from django.utils import timezone

from accounts.identity.users import delete_account
from markets.lifecycle import settlement
from markets.models import Trader, Transfer
from markets.pricing.arithmetic import GRANT
from markets.reports.rings import find_rings
from markets.trading.ledger import close_positions
from tests.factories import make_user
from tests.markets.helpers import assert_books_agree, open_agent, order, settle, stock
from tests.pages import text_of

SIDES = pytest.mark.parametrize(
    ("opens", "closes", "stake"), [("buy", "sell", 10_000), ("short", "cover", 3_500)]
)


@pytest.fixture(autouse=True)
def _agent(db):
    open_agent()


def follow(side, stake, accounts=9):
    users = [make_user() for _ in range(accounts)]
    assert {order(user, side, credits=stake).status for user in users} == {"filled"}
    return users


@pytest.mark.slow
@SIDES
def test_accounts_that_push_a_price_and_are_deleted_gain_nobody_anything(
    user, opens, closes, stake
):
    shares = order(user, opens, credits=stake).shares
    price = stock().price
    for puppet in follow(opens, stake):
        delete_account(puppet)
    assert stock().price == pytest.approx(price, rel=Decimal("1e-20"))
    assert order(user, closes, shares).status == "filled"
    assert GRANT - 1 < Trader.objects.get(user=user).cash <= GRANT
    assert find_rings() == []
    assert_books_agree()


def test_deleting_a_short_lifts_the_price_no_further_than_the_band(user):
    order(user, "short", credits=4000)
    follow("buy", 9_800, accounts=13)
    delete_account(user)
    assert stock().price == stock().curve.ceiling
    assert_books_agree()


def test_a_deletion_in_the_middle_of_a_settlement_leaves_the_snapshots_right(user, monkeypatch):
    order(user, "buy", 20)
    [leaver] = follow("buy", 5000, accounts=1)
    take_snapshots = settlement.take_snapshots

    def delete_first(day):
        delete_account(leaver)
        take_snapshots(day)

    monkeypatch.setattr(settlement, "take_snapshots", delete_first)
    settle(agent=60)
    assert_books_agree()


def test_the_audit_agrees_with_an_older_deletion_at_the_index(user):
    order(user, "buy", 20)
    price = stock().price
    close_positions(list(stock().positions.all()), [stock()], Transfer.Kind.CLOSURE)
    assert stock().price == price
    assert_books_agree()


@pytest.mark.slow
@SIDES
@pytest.mark.parametrize("cashes_in", [False, True])
def test_a_curator_sees_the_accounts_that_lift_one(
    client, user, time_machine, opens, closes, stake, cashes_in
):
    shares = order(user, opens, credits=stake).shares
    time_machine.move_to(timezone.now() + timedelta(days=40))
    order(make_user(), "buy", 1)
    puppets = follow(opens, stake)
    settle(agent=50)
    if cashes_in:
        order(user, closes, shares)
    [ring] = find_rings()
    assert (ring.holder.user, [trader.user for trader in ring.accounts]) == (user, puppets)
    assert float(ring.gain) == pytest.approx(float(shares) * 9 * stake / 5000, rel=0.01)
    client.force_login(make_user(is_staff=True, is_superuser=True))
    page = text_of(client.get("/admin/markets/trader/opposite/"))
    assert all(str(account) in page for account in [user, *puppets])


def test_small_orders_behind_a_holder_are_not_reported(user):
    order(user, "buy", credits=10_000)
    follow("buy", 500)
    assert find_rings() == []
