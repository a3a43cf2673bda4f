import os
import subprocess
import sys
from pathlib import Path

import pytest

from accounts.identity.tokens import issue_token
from markets.reports.portfolio import value_portfolio
from markets.trading.orders import orders_of
from tests.markets.helpers import count, open_agent, order, settle

ROOT = Path(__file__).parents[2]
BOT = ROOT / "examples" / "bot.py"


@pytest.fixture
def run(live_server, transactional_db):
    def run(token):
        # -S leaves out every installed package.
        command = [sys.executable, "-S", BOT, live_server.url]
        env = os.environ | {"PEERREVENUE_TOKEN": token, "no_proxy": "*"}
        return subprocess.run(command, env=env, capture_output=True, text=True, timeout=120)

    return run


def test_the_bot_buys_a_rising_word_and_sells_a_falling_one(run, user):
    open_agent(torus=50, galaxy=50)
    order(user, "buy", 3, "torus")
    settle(agent=80, torus=20, galaxy=50)
    result = run(issue_token(user, "bot"))
    portfolio = value_portfolio(user)
    lines = [line.strip() for line in result.stdout.splitlines()]
    assert lines == ["buy agent filled", "sell torus filled", f"Worth {portfolio.worth}"]
    assert [(line.term.slug, round(line.cost)) for line in portfolio.positions] == [("agent", 200)]


def test_run_twice_while_the_market_is_closed_the_bot_queues_one_order(run, user):
    open_agent()
    settle(agent=80), count(agent=80)
    token = issue_token(user, "bot")
    assert [run(token).returncode, run(token).returncode] == [0, 0]
    assert orders_of(user).get().status == "queued"


def test_the_bot_passes_on_the_reason_for_a_failure(run):
    result = run("pr_wrong")
    assert (result.returncode, result.stderr[:22]) == (1, "Send a valid API token")


def test_the_docs_show_the_bot_as_it_is():
    assert BOT.read_text() in (ROOT / "docs/developers/api.md").read_text()
