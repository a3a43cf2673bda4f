"""Counting the past of terms that are new, or whose forms have changed."""

from collections.abc import Callable, Sequence

from django.db import transaction
from django.utils import timezone

from papers.counting import freeze_counts
from papers.models import Listing, Mention, Paper, Stamp, Term
from papers.vocabulary import Vocabulary

BATCH = 500


def count_new_terms(progress: Callable[[int], None] = lambda papers: None) -> int:
    """Find the mentions and counts of every term that lacks them. Return how many terms did.

    Safe to interrupt and to repeat: a term is marked as counted only at the very end.
    """
    terms = list(Term.objects.filter(counted_at=None))
    if not terms:
        return 0
    vocabulary = Vocabulary(terms, version="")
    last_id = scanned = 0
    while batch := _find_mentions(vocabulary, after=last_id):
        last_id, scanned = batch[-1].pk, scanned + len(batch)
        progress(scanned)

    started = timezone.now()
    term_ids = [term.pk for term in terms]
    for day in Listing.objects.with_counts().values_list("day", flat=True):
        with transaction.atomic():
            freeze_counts(Listing.objects.select_for_update().get(day=day), term_ids)
    with transaction.atomic():
        for listing in Listing.objects.with_counts().filter(counted_at__gte=started):
            freeze_counts(listing, term_ids)
        # A term that was edited meanwhile stays uncounted, for the next run.
        words = {term.as_word() for term in terms}
        stored = Term.objects.select_for_update().filter(pk__in=term_ids)
        done = [term.pk for term in stored if term.as_word() in words]
        Term.objects.filter(pk__in=done).update(counted_at=timezone.now())
        Stamp.objects.renew(Term.STAMP)
    return len(done)


def _find_mentions(vocabulary: Vocabulary, after: int) -> Sequence[Paper]:
    columns = ("revision", "listed_on", "title_html", "abstract_html", "counted_prose")
    papers = list(Paper.objects.filter(pk__gt=after).order_by("pk").only(*columns)[:BATCH])
    found = {}
    for paper in papers:
        current = vocabulary.find(paper.prose)
        counted = vocabulary.find(paper.counted_prose) if paper.counted_prose else current
        found[paper.pk, paper.revision] = [
            Mention(
                paper_id=paper.pk,
                term_id=term_id,
                listed_on=paper.listed_on,
                in_current_text=term_id in current,
                in_counted_text=term_id in counted,
            )
            for term_id in current | counted
        ]
    with transaction.atomic():
        # A paper that changed meanwhile was matched against the whole vocabulary as it did.
        stored = Paper.objects.select_for_update().filter(pk__in=[paper.pk for paper in papers])
        unchanged = [
            key for key in stored.order_by("pk").values_list("pk", "revision") if key in found
        ]
        terms = vocabulary.terms.values()
        Mention.objects.filter(paper__in=[pk for pk, _ in unchanged], term__in=terms).delete()
        Mention.objects.bulk_create(mention for key in unchanged for mention in found[key])
    return papers
