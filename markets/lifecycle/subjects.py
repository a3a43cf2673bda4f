"""Let a reader open any subject for trading, with no curator."""

from datetime import timedelta

from django.conf import settings
from django.contrib.auth.base_user import AbstractBaseUser
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from markets.lifecycle.opening import open_word
from markets.models import Opening, Stock
from markets.pricing.errors import MarketError
from markets.status.prices import latest_stock, why_not_trading
from papers.catalogue.term_validation import validate_word
from papers.curating.proposals import MAX_WORDS, add_term
from papers.curating.subjects import PhraseUse, draft_term, find_term, key_of, measure_phrase_use
from papers.lib.locks import lock
from papers.models import CacheVersion, Proposal, Term
from papers.rising.phrases import FUNCTION_WORDS
from papers.search.counting import select_phrase
from papers.storing.counting import history_ends
from papers.storing.term_history import QuickCount

MAX_A_DAY = 3


def open_subject(user: AbstractBaseUser, phrase: str) -> tuple[Term, bool]:
    """Return a phrase's trading word, and whether this opened it. `MarketError` says why not.

    Papers are read first, and all is written in one transaction, so it is safe to repeat or kill.
    """
    if term := _find_trading(phrase):
        return term, False
    standing = measure_phrase_use(phrase)
    _refuse_unless_allowed(user, phrase, standing)
    term = find_term(phrase) or draft_term(phrase)
    if term is None:
        raise MarketError("Papers have those words in a row, but not as one phrase.")
    count = None if term.pk else QuickCount(term, select_phrase(phrase))
    with transaction.atomic():
        lock("terms")
        CacheVersion.objects.read_all()  # Another reader may have added it meanwhile.
        if trading := _find_trading(phrase):
            return trading, False
        _refuse_unless_allowed(user, phrase, standing)
        if count and not find_term(phrase):
            term.highlighted, term.counted_at = False, timezone.now()
            add_term(term)
            count.save()
        term = find_term(phrase) or term
        open_word(term)
        Opening.objects.create(user_id=user.pk, term=term)
    return term, True


def why_not_open(phrase: str, standing: PhraseUse) -> str:
    """Say why no reader can open a phrase that is not trading. Empty if one can."""
    try:
        words = validate_word(phrase).name.lower().split()
    except ValidationError as error:
        return error.messages[0]
    term = find_term(phrase)
    if term and (term.counted_at is None or latest_stock(term)):
        return why_not_trading(term)
    if not settings.READERS_OPEN_WORDS:
        return "On this site, only curators open words for trading."
    if history_ends() is None:
        return "Trading starts once the first weeks of papers have been loaded."
    if len(words) > MAX_WORDS or FUNCTION_WORDS.issuperset(words):
        return f"It must name a subject, in {MAX_WORDS} words at most."
    rejected = Proposal.objects.filter(key=key_of(phrase), status=Proposal.Status.REJECTED)
    if not term and rejected.exists():
        return "The curators have decided against it."
    return standing.shortfall


def why_at_limit(user: AbstractBaseUser) -> str:
    """Say that a reader has opened all that they may in 24 hours. Empty if they have not."""
    today = Opening.objects.filter(user=user.pk, created_at__gt=timezone.now() - timedelta(days=1))
    if today.count() < MAX_A_DAY:
        return ""
    return f"You can open {MAX_A_DAY} words a day, and you have. Try again tomorrow."


def _find_trading(phrase: str) -> Term | None:
    term = find_term(phrase)
    is_open = term and Stock.objects.filter(term=term, status=Stock.Status.OPEN).exists()
    return term if is_open else None


def _refuse_unless_allowed(user: AbstractBaseUser, phrase: str, standing: PhraseUse) -> None:
    if reason := why_not_open(phrase, standing) or why_at_limit(user):
        raise MarketError(reason)
