"""Find who writes on a topic, in which fields, and beside which words."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from django.db.models import Count, Max, Sum
from django.urls import reverse

from papers.catalogue.taxonomy import current_taxonomy
from papers.catalogue.vocabulary import current_vocabulary
from papers.curating.subjects import key_of
from papers.models import Author, Authorship, Filing, Listing, Mention, Term, TermCount
from papers.trends.counts import Point
from papers.trends.topics import Field, Topic

# Only a topic's latest papers are surveyed, so the work does not grow with the archive.
SURVEYED_PAPERS = 300
BASELINE_LISTINGS = 20
SHOWN = 8


class Entry(NamedTuple):
    name: str
    url: str
    papers: int


@dataclass(frozen=True)
class Survey:
    papers: int
    latest: list[int]
    authors: list[Entry]
    categories: list[Entry]
    words: list[Entry]


def survey_topic(topic: Topic, field: Field, points: Sequence[Point]) -> Survey:
    """Survey a topic's latest papers. Its line's points tell how far back those go."""
    papers = topic.papers_in(field, _find_first_day(points))
    ids = list(papers.order_by("-listed_on", "-pk").values_list("pk", flat=True)[:SURVEYED_PAPERS])
    return Survey(
        len(ids), ids[:SHOWN], _rank_authors(ids), _rank_fields(topic, ids), _rank_words(topic, ids)
    )


def _find_first_day(points: Sequence[Point]) -> date:
    papers = 0
    for point in reversed(points):
        papers += point.mentions
        if papers >= SURVEYED_PAPERS:
            return point.start
    return date.min


def _rank_authors(ids: list[int]) -> list[Entry]:
    # Names are read apart: for a join, PostgreSQL would go through every author.
    rows = Authorship.objects.filter(paper__in=ids).values_list("author")
    counted = rows.annotate(n=Count("paper", distinct=True)).alias(last=Max("paper__listed_on"))
    best = dict(counted.order_by("-n", "-last", "author_id")[:SHOWN])
    authors = Author.objects.in_bulk(best)
    return [Entry(authors[pk].name, authors[pk].get_absolute_url(), n) for pk, n in best.items()]


def _rank_fields(topic: Topic, ids: list[int]) -> list[Entry]:
    codes = Filing.objects.filter(paper__in=ids).values_list("category")
    ranked = codes.annotate(n=Count("*")).order_by("-n", "category_id")[:SHOWN]
    name = current_taxonomy().name
    return [
        Entry(name(code), reverse("trends", query={"q": topic.text, "category": code}), n)
        for code, n in ranked
    ]


def _rank_words(topic: Topic, ids: list[int]) -> list[Entry]:
    own = f" {key_of(topic.text)} "
    companions = find_companions(ids, unless=lambda term: f" {key_of(term.name)} " in own)
    return [Entry(term.name, term.get_absolute_url(), n) for term, n in companions]


def find_companions(ids: list[int], unless: Callable[[Term], bool]) -> list[tuple[Term, int]]:
    """Return the words that mark some papers out, each with how many use it, the most used first.

    They are chosen by how far each exceeds its usual share, or the commonest would always lead.
    """
    mentions = Mention.objects.filter(paper__in=ids, in_current_text=True).values_list("term")
    together = dict(mentions.annotate(n=Count("*")).filter(n__gt=1))
    days = Listing.objects.with_counts().order_by("-day").values("day")[:BASELINE_LISTINGS]
    counts = TermCount.objects.filter(term__in=together, listing__in=days).values_list("term")
    scores = {
        pk: together[pk] * math.log(together[pk] / len(ids) * (papers + 1) / (uses + 1))
        for pk, uses, papers in counts.annotate(Sum("mentions"), Sum("papers"))
    }
    terms = current_vocabulary().terms.values()
    found = [term for term in terms if scores.get(term.pk, 0) > 0 and not unless(term)]
    best = sorted(found, key=lambda term: (-scores[term.pk], term.slug))[:SHOWN]
    return sorted(((term, together[term.pk]) for term in best), key=lambda row: -row[1])
