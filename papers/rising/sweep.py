"""Update what is rising and fading, and the curators' queue, when there are new listings."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import islice
from threading import Event

import numpy as np
from django.db import transaction
from django.db.models import Count, F, Max, QuerySet
from django.utils.timezone import now

from papers.catalogue.taxonomy import current_taxonomy
from papers.curating.proposals import close_answered_proposals, terms_by_key
from papers.lib.locks import lock
from papers.models import FieldTrend, Listing, Paper, PhraseCount, Proposal, RisingWord
from papers.models.categories import Group
from papers.models.rising import MAX_DOUBT
from papers.rising.detection import MIN_LISTINGS, Comparison
from papers.rising.naming import Finding, name_rises
from papers.rising.tallies import VERSION, Sample, Tally
from papers.rising.usage import Usage, measure_usage
from papers.text.matching import prose

MAX_PAPERS_A_LISTING = 4000
MAX_WORDS = 24
EXAMPLES = 3
MAX_TRENDS = 15  # Each way, in each field.
SPARKLINE_POINTS = 24
LULL = timedelta(minutes=5)
# A word that rose, and that nobody has proposed or decided, leaves the queue after this.
PATIENCE = timedelta(days=30)


def update_rising_words(
    stop: Event | None = None, progress: Callable[[int], None] = lambda listings: None
) -> bool:
    """Read the new listings and compare again. Return whether that was due, and done."""
    for number, listing in enumerate(_find_unread().order_by("-day"), 1):
        if stop and stop.is_set():
            return False
        _count_phrases(listing)
        progress(number)
    counts = PhraseCount.objects.filter(version=VERSION).order_by("listing")
    if not counts.filter(compared=False).exists():
        return False

    days = list(counts.values_list("listing", flat=True))
    words, trends = [], []
    if usage := _load_usage(days):
        words, trends = _find_new_words(usage, days[-1]), list(_find_field_trends(usage))
    with transaction.atomic():
        lock("rising words")
        RisingWord.objects.all().delete()
        RisingWord.objects.bulk_create(words)
        FieldTrend.objects.all().delete()
        FieldTrend.objects.bulk_create(trends)
        _queue_for_curators(words, days[-1])
        counts.filter(listing__in=days, compared=False).update(compared=True)
    return True


def can_wait() -> bool:
    """Tell whether only a few older listings are unread, and more seem to be on their way.

    A comparison takes seconds, and the history arrives a listing at a time, for hours.
    """
    compared = PhraseCount.objects.filter(compared=True).aggregate(n=Count("*"), day=Max("listing"))
    unread = _find_unread().aggregate(n=Count("*"), day=Max("day"), at=Max("counted_at"))
    is_little = 0 < unread["n"] < compared["n"] / 4
    return bool(is_little and unread["day"] < compared["day"] and unread["at"] > now() - LULL)


def _find_unread() -> QuerySet[Listing]:
    fresh = PhraseCount.objects.filter(counted_at=F("listing__counted_at"), version=VERSION)
    listings = Listing.objects.with_counts().filter(counted_papers__gt=0)
    return listings.exclude(day__in=fresh.values("listing"))


def _count_phrases(listing: Listing) -> None:
    papers = Paper.objects.new_on(listing.day).filter(counted=True).order_by("arxiv_id")
    packed = Tally.take(read_papers(papers[:MAX_PAPERS_A_LISTING])).pack()
    state = {"counted_at": listing.counted_at, "compared": False, "version": VERSION}
    PhraseCount.objects.update_or_create(listing=listing, defaults={"packed": packed, **state})


def read_papers(papers: QuerySet[Paper]) -> Iterator[Sample]:
    canonical = current_taxonomy().canonical
    rows = papers.values_list("pk", "categories", "title_html", "abstract_html")
    for pk, codes, title, abstract in rows:
        yield Sample(pk, " ".join(map(canonical, codes)), prose(title), prose(abstract))


def _read_by_id(ids: Sequence[int]) -> Iterator[Sample]:
    return read_papers(Paper.objects.filter(pk__in=ids))


@dataclass
class _StoredTallies:
    """The tallies that have papers, read afresh on each pass: a year's would fill the memory."""

    days: Sequence[date]

    def __iter__(self) -> Iterator[Tally]:
        for day in self.days:
            for packed in PhraseCount.objects.filter(listing=day).values_list("packed", flat=True):
                if len((tally := Tally.unpack(bytes(packed))).ids):
                    yield tally


def _load_usage(days: Sequence[date]) -> Usage | None:
    tallies = _StoredTallies(days)
    has_enough = sum(1 for _ in islice(tallies, MIN_LISTINGS)) == MIN_LISTINGS
    return measure_usage(tallies) if has_enough else None


def _find_new_words(usage: Usage, day: date) -> list[RisingWord]:
    """Find what is rising in all of arXiv, and is neither a term nor a rejected proposal."""
    rejected = Proposal.objects.filter(status=Proposal.Status.REJECTED)
    unwanted = set(rejected.values_list("key", flat=True))
    findings = name_rises(Comparison(usage).find_rises(4 * MAX_WORDS), _read_by_id, terms_by_key())
    findings = [finding for finding in findings if finding.key not in unwanted][:MAX_WORDS]
    return [_describe(finding, rank, day) for rank, finding in enumerate(findings, 1)]


def _find_field_trends(usage: Usage) -> Iterator[FieldTrend]:
    taxonomy = current_taxonomy()
    subjects = [subject for group in Group.values for subject in taxonomy.subjects_in(group)]
    for code, categories in {
        "": frozenset[str](),
        **{s.code: s.categories for s in subjects},
    }.items():
        comparison = Comparison(usage, categories)
        for find in (comparison.find_rises, comparison.find_falls):
            findings = name_rises(find(2 * MAX_TRENDS, MAX_DOUBT), _read_by_id)
            for rank, finding in enumerate(findings[:MAX_TRENDS], 1):
                rise = finding.rise
                spans = np.array_split(rise.rates, min(SPARKLINE_POINTS, len(rise.rates) // 2))
                yield FieldTrend(
                    subject=code,
                    name=finding.name,
                    key=finding.key,
                    rank=rank,
                    listings=rise.listings,
                    papers=rise.papers,
                    expected=rise.expected,
                    rates=[round(float(span.mean()), 2) for span in spans],
                )


def _describe(finding: Finding, rank: int, day: date) -> RisingWord:
    rise = finding.rise
    category = current_taxonomy().categories.get(finding.category)
    examples = Paper.objects.visible().filter(pk__in=finding.examples)
    arxiv_ids = dict(examples.values_list("pk", "arxiv_id"))
    return RisingWord(
        key=finding.key,
        name=finding.name,
        forms=finding.forms,
        field=category.group if category else "",
        rank=rank,
        doubt=rise.doubt,
        day=day,
        listings=rise.listings,
        papers=rise.papers,
        expected=rise.expected,
        rates=rise.rates,
        related=finding.related,
        examples=[arxiv_ids[pk] for pk in finding.examples if pk in arxiv_ids][:EXAMPLES],
    )


def _queue_for_curators(words: Sequence[RisingWord], day: date) -> None:
    for word in words:
        if word.is_beyond_chance:
            found = {"rose_on": day, "evidence": word.evidence}
            new = {"name": word.name, "forms": word.forms, "field": word.field}
            Proposal.objects.update_or_create(found, found | new, key=word.key)
    Proposal.objects.waiting().filter(from_readers=False, rose_on__lt=day - PATIENCE).delete()
    close_answered_proposals()
