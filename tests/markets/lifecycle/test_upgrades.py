"""The floor under the pull and the senses of shipped words, on a site that predates them."""

from decimal import Decimal
from functools import partial
from importlib import import_module
from types import SimpleNamespace

from django.apps import apps
from django.db import connection

from markets.audit import audit
from markets.lifecycle import opening, settlement
from markets.models import Tick
from markets.pricing.arithmetic import MIN_PULL, Count, pull, pull_weight, replay
from papers.models import Term
from tests.markets.helpers import assert_books_agree, open_agent, order, settle, stock
from tests.papers.shipped_words import TERMS

senses = import_module("markets.migrations.0004_limit_shipped_words")


def test_the_floor_lifts_only_the_pull_of_a_rare_word():
    assert pull_weight(1000, Decimal(1), floored=False) == Decimal("0.02")
    assert pull_weight(1000, Decimal(1)) == MIN_PULL == Decimal("0.025")
    assert pull_weight(1000, Decimal(2)) == pull_weight(1000, Decimal(2), floored=False)


def test_an_empty_listing_moves_nothing():
    assert pull(Decimal(1), Decimal(2), Count(0, 0)) == (1, 2)


def test_the_audit_knows_which_rule_made_each_tick(db, user, monkeypatch):
    with monkeypatch.context() as old_rule:
        old_rule.setattr(settlement, "pull", partial(pull, floored=False))
        old_rule.setattr(opening, "replay", partial(replay, floored=False))
        open_agent(rare=1)
        order(user, "buy", 20, "rare")
        settle(rare=11)
    assert stock("rare").index == Decimal("1.2")
    assert audit().differences
    Tick.objects.update(floored=False)
    settle(rare=2)
    assert stock("rare").index == Decimal("1.22")
    assert_books_agree()


def test_an_upgrade_limits_a_shipped_word_unless_it_was_traded(db, user):
    Term.objects.update(only_in=[])
    open_agent(diffusion=20, quantization=10)
    order(user, "buy", 1, "diffusion")
    senses.limit_words(apps, SimpleNamespace(connection=connection))
    traded, untraded = stock("diffusion").term, stock("quantization").term
    assert (traded.only_in, bool(traded.counted_at)) == ([], True)
    assert (untraded.only_in, untraded.counted_at) == (["cs", "stat", "eess"], None)
    assert_books_agree()


def test_an_upgraded_site_gets_the_senses_that_a_new_one_has():
    shipped = {term.slug: term.only_in for term in TERMS}
    for fields, slugs in senses.SENSES.items():
        assert [shipped[slug] for slug in slugs.split()] == [fields.split()] * len(slugs.split())
