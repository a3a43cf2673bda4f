"""Update the rising words, and the curators' queue, when there are new listings."""

from collections.abc import Callable, Iterator, Sequence
from datetime import date, timedelta
from threading import Event

from django.db import transaction
from django.db.models import F, QuerySet

from papers.catalogue.taxonomy import current_taxonomy
from papers.curating.proposals import close_answered_proposals, terms_by_key
from papers.lib.locks import lock
from papers.models import Listing, Paper, PhraseCount, Proposal, RisingWord
from papers.rising.detection import find_rises
from papers.rising.naming import Finding, name_rises
from papers.rising.tallies import Sample, Tally
from papers.text.matching import prose

LISTINGS = 50
MAX_PAPERS_A_LISTING = 4000
MAX_WORDS = 24
EXAMPLES = 3
# A word that rose, and that nobody has proposed or decided, leaves the queue after this.
PATIENCE = timedelta(days=30)


def update_rising_words(
    stop: Event | None = None, progress: Callable[[int], None] = lambda listings: None
) -> bool:
    """Read the new listings and compare again. Return whether that was due, and done."""
    listings = Listing.objects.with_counts().filter(counted_papers__gt=0).order_by("-day")
    days = list(listings.values_list("day", flat=True)[:LISTINGS])
    counts = PhraseCount.objects.filter(listing__in=days)
    fresh = counts.filter(counted_at=F("listing__counted_at"))
    unread = listings.filter(day__in=days).exclude(day__in=fresh.values("listing"))
    for number, listing in enumerate(unread, 1):
        if stop and stop.is_set():
            return False
        _count_phrases(listing)
        progress(number)
    if not counts.filter(compared=False).exists():
        return False

    packed = counts.order_by("listing").values_list("packed", flat=True)
    tallies = [Tally.unpack(bytes(each)) for each in packed.iterator(chunk_size=5)]
    rises = find_rises([tally for tally in tallies if len(tally.ids)])
    rejected = Proposal.objects.filter(status=Proposal.Status.REJECTED)
    findings = name_rises(
        rises, lambda ids: read_papers(Paper.objects.filter(pk__in=ids)), terms_by_key()
    )
    unwanted = set(rejected.values_list("key", flat=True))
    findings = [finding for finding in findings if finding.key not in unwanted][:MAX_WORDS]
    words = [_describe(finding, rank, days[0]) for rank, finding in enumerate(findings, 1)]
    with transaction.atomic():
        lock("rising words")
        RisingWord.objects.all().delete()
        RisingWord.objects.bulk_create(words)
        _queue_for_curators(words, days[0])
        counts.update(compared=True)
        PhraseCount.objects.filter(listing__lt=days[-1]).delete()
    return True


def _count_phrases(listing: Listing) -> None:
    papers = Paper.objects.new_on(listing.day).filter(counted=True).order_by("arxiv_id")
    packed = Tally.take(read_papers(papers[:MAX_PAPERS_A_LISTING])).pack()
    values = {"packed": packed, "counted_at": listing.counted_at, "compared": False}
    PhraseCount.objects.update_or_create(listing=listing, defaults=values)


def read_papers(papers: QuerySet[Paper]) -> Iterator[Sample]:
    rows = papers.values_list("pk", "primary_category", "title_html", "abstract_html")
    for pk, category, title, abstract in rows:
        yield Sample(pk, category, prose(title), prose(abstract))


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
        papers=len(rise.paper_ids),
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
