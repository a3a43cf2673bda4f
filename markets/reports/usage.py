"""Find where a word is used: in which papers and fields, and beside which other words."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from django.core.cache import cache
from django.db.models import Count, QuerySet

from papers.catalogue.taxonomy import Subject, current_taxonomy
from papers.catalogue.vocabulary import current_vocabulary
from papers.models import Mention, Paper, Term
from papers.similarity.neighbours import load_in_order
from papers.trends.survey import find_companions

# Only a word's latest papers are surveyed, so the work does not grow with the archive.
SURVEYED_PAPERS = 1000
SHOWN = 8
CACHE_SECONDS = 3600


class Field(NamedTuple):
    subject: Subject
    percent: float


class Companion(NamedTuple):
    term: Term
    percent: float


@dataclass(frozen=True)
class Usage:
    """The fields and other words of a word's papers, as percentages of the `papers` surveyed."""

    papers: int
    fields: list[Field]
    companions: list[Companion]


def recent_mentions(term: Term) -> QuerySet[Mention]:
    """Return a word's mentions in the text that readers see, newest first."""
    mentions = Mention.objects.filter(term=term, in_current_text=True, paper__hidden=False)
    return mentions.order_by("-listed_on", "-paper_id")


def counted_mentions(term: Term, day: date) -> QuerySet[Mention]:
    """Return the mentions behind a listing's count, less any that a curator has hidden."""
    mentions = Mention.objects.filter(term=term, listed_on=day, in_counted_text=True)
    return mentions.filter(paper__counted=True, paper__hidden=False).order_by("-paper_id")


def papers_of(mentions: Iterable[Mention]) -> list[Paper]:
    return load_in_order([mention.paper_id for mention in mentions], Paper.objects.for_cards())


def survey_usage(term: Term) -> Usage:
    vocabulary, taxonomy = current_vocabulary(), current_taxonomy()
    newest = recent_mentions(term).values_list("paper", flat=True).first()
    key = f"usage:{term.pk}:{newest}:{vocabulary.version}"
    if (survey := cache.get(key)) is None:
        survey = _survey(term)
        cache.set(key, survey, CACHE_SECONDS)
    total, categories, companions = survey
    return Usage(
        total,
        [Field(s, 100 * n / total) for code, n in categories if (s := taxonomy.find(code))],
        [Companion(t, 100 * n / total) for s, n in companions if (t := vocabulary.terms.get(s))],
    )


def _survey(term: Term) -> tuple[int, list[tuple[str, int]], list[tuple[str, int]]]:
    ids = list(recent_mentions(term).values_list("paper", flat=True)[:SURVEYED_PAPERS])
    papers = Paper.objects.filter(pk__in=ids).values_list("primary_category")
    categories = papers.annotate(n=Count("pk")).order_by("-n", "primary_category_id")[:SHOWN]
    companions = find_companions(ids, unless=lambda other: other == term)
    return len(ids), list(categories), [(other.slug, n) for other, n in companions]
