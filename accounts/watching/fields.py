"""List arXiv's subjects for the field picker, each with its papers a day."""

from collections import defaultdict
from dataclasses import dataclass

from django.core.cache import cache

from papers.catalogue.taxonomy import Subject, Taxonomy, current_taxonomy
from papers.models import Filing, Listing

SAMPLE_LISTINGS = 5
CACHE_SECONDS = 3600


@dataclass(frozen=True)
class Choice:
    subject: Subject
    a_day: float | None  # Papers in an average listing. None until there has been a listing.


@dataclass(frozen=True)
class Field:
    subject: Subject
    choices: list[Choice]


def list_fields() -> list[Field]:
    taxonomy = current_taxonomy()
    rates = _papers_a_day(taxonomy)
    return [
        Field(group, [Choice(s, rates.get(s.code)) for s in taxonomy.subjects_in(group.group)])
        for group in taxonomy.groups()
    ]


def _papers_a_day(taxonomy: Taxonomy) -> dict[str, float]:
    listings = Listing.objects.with_counts().order_by("-day")
    days = list(listings.values_list("day", flat=True)[:SAMPLE_LISTINGS])
    if not days:
        return {}

    def measure() -> dict[str, float]:
        filed = defaultdict(set)
        filings = Filing.objects.filter(category__in=taxonomy.categories, listed_on__in=days)
        for code, paper_id in filings.values_list("category", "paper"):
            filed[code].add(paper_id)
        return {
            subject.code: len(set().union(*(filed[c] for c in subject.categories))) / len(days)
            for group in taxonomy.groups()
            for subject in taxonomy.subjects_in(group.group)
        }

    return cache.get_or_set(f"papers-a-day:{days[-1]}:{days[0]}", measure, CACHE_SECONDS) or {}
