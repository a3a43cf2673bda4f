import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from tests.markets.helpers import order, settle

FIRST_TRADE = "(SELECT MIN(id) FROM markets_transfer WHERE kind = 'buy')"


@pytest.fixture(autouse=True)
def _some_trading(agent, user):
    order(user, "buy", 20)
    settle(agent=80)
    order(user, "sell", 20)
    order(user, "short", 5)


def test_an_honest_record_passes(capsys):
    call_command("audit")
    assert "The books agree: 1 trader, 4 transfers and 1 word." in capsys.readouterr().out


@pytest.mark.parametrize(
    ("tampering", "finding"),
    [
        ("UPDATE markets_trader SET cash = cash + 1", "cash is"),
        ("UPDATE markets_entry SET amount = amount + 1 WHERE account = 'house'", "sum to 0.01"),
        (f"UPDATE markets_entry SET amount = -amount WHERE transfer_id = {FIRST_TRADE}", "in cash"),
        (f"DELETE FROM markets_entry WHERE transfer_id = {FIRST_TRADE}", "in cash"),
        ("UPDATE markets_position SET shares = shares + 1", "shares is -4.9999"),
        ("UPDATE markets_position SET cost = 0", "cost is 0.00"),
        ('UPDATE markets_position SET "lock" = 90000', "lock is 900.00"),
        ("DELETE FROM markets_position", "position in agent"),
        ("UPDATE markets_stock SET price = '50'", "the price is 50,"),
        ("UPDATE markets_stock SET \"index\" = '50'", "the index is 50,"),
        ("UPDATE markets_stock SET depth = '1'", "the depth is 1,"),
        ("UPDATE markets_tick SET mentions = 60 WHERE replayed", "the opening index"),
        ("UPDATE markets_tick SET mentions = 0", "cannot be replayed"),
        ("UPDATE markets_tick SET price = '1' WHERE NOT replayed", "the price is 1,"),
        ("UPDATE papers_termcount SET mentions = 81 WHERE mentions = 80", "the count is"),
        ("DELETE FROM markets_settlement", "never settled"),
        ("UPDATE markets_transfer SET shares = 1 WHERE kind = 'buy'", "the price after"),
        ("UPDATE markets_order SET credits = 1", "does not agree with the ledger"),
        ("UPDATE markets_order SET status = 'queued'", "does not agree with the ledger"),
        ("DELETE FROM markets_order", "no order asked for it"),
        ("UPDATE markets_snapshot SET worth = worth + 1", "worth is 10039.65"),
        ("UPDATE markets_snapshot SET season_gain = 0", "season's gain"),
        ("DELETE FROM markets_snapshot", "has no snapshot"),
    ],
)
def test_a_tampered_row_is_found(capsys, tampering, finding):
    with connection.cursor() as cursor:
        cursor.execute(tampering)
    with pytest.raises(CommandError, match="The audit found") as failure:
        call_command("audit")
    assert failure.value.returncode == 1
    assert finding in capsys.readouterr().out
