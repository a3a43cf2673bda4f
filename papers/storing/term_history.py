"""Count new or changed terms in the papers that are already stored."""

import re
from collections.abc import Callable, Iterable, Sequence
from datetime import date
from html import unescape
from typing import NamedTuple

from django.db import transaction
from django.db.models import Count, QuerySet
from django.utils import timezone

from papers.catalogue.taxonomy import Taxonomy, current_taxonomy
from papers.catalogue.vocabulary import Vocabulary
from papers.lib.locks import lock, locked
from papers.models import CacheVersion, Listing, Mention, Paper, Term, TermCount
from papers.storing.counting import freeze_counts
from papers.text.folding import fold
from papers.text.matching import Word, prose

BATCH = 500
MAX_CLUES = 50  # With more, looking for each costs as much as matching.

_TAG = re.compile(r"<[^<>]*>")


class Prefilter:
    """A quick test that skips papers which cannot match, before the slower matcher runs."""

    def __init__(self, words: Iterable[Word]) -> None:
        # Whatever matches a form has the form's longest run of plain letters in it.
        forms = [fold(form) for word in words for form in word.forms]
        clues = {max(re.findall("[a-z]*", form), key=len).encode() for form in forms}
        self._clues = clues if len(clues) <= MAX_CLUES else None

    def may_match(self, html: str) -> bool:
        if self._clues is None:
            return True
        letters = fold(unescape(_TAG.sub("", html))).encode("ascii", "ignore")
        return any(clue in letters for clue in self._clues)


class _Row(NamedTuple):
    pk: int
    revision: int
    listed_on: date
    title_html: str
    abstract_html: str
    categories: list[str]
    counted_prose: str
    counted_categories: list[str] | None


class QuickCount:
    """One new term's past, read from only the papers that the search index suggests.

    Make it outside any transaction, and save it in the one that adds the term.
    """

    def __init__(self, term: Term, suggested: QuerySet[Paper]) -> None:
        self._term, self._suggested = term, suggested
        self._vocabulary, self._prefilter = (
            Vocabulary([term], version=""),
            Prefilter([term.as_word()]),
        )
        # The index holds today's text, and a revision may have dropped the word since it counted.
        revised = Paper.objects.filter(revision__gt=1).exclude(counted_prose="")
        rows = revised.values_list("pk", "revision", "counted_prose").iterator(BATCH)
        self._revised = {
            pk: revision for pk, revision, text in rows if self._prefilter.may_match(text)
        }
        self._revisions: dict[int, int] = {}
        self._found: dict[int, list[Mention]] = {}
        self._read_changed()

    def save(self) -> None:
        self._read_changed()
        mentions = [mention for found in self._found.values() for mention in found]
        for mention in mentions:
            mention.term = self._term
        Mention.objects.bulk_create(mentions, BATCH)
        counted = Mention.objects.filter(term=self._term, in_counted_text=True, paper__counted=True)
        totals = dict(counted.values_list("listed_on").annotate(Count("pk")))
        TermCount.objects.bulk_create(
            TermCount(listing_id=day, term=self._term, papers=papers, mentions=totals.get(day, 0))
            for day, papers in Listing.objects.with_counts().values_list("day", "counted_papers")
        )

    def _read_changed(self) -> None:
        """Match the papers that are new, or have changed, since they were last read."""
        latest = self._revised | dict(self._suggested.values_list("pk", "revision"))
        ids = [pk for pk, revision in latest.items() if self._revisions.get(pk) != revision]
        taxonomy, self._revisions = current_taxonomy(), latest
        for start in range(0, len(ids), BATCH):
            papers = Paper.objects.filter(pk__in=ids[start : start + BATCH])
            for row in map(_Row._make, papers.values_list(*_Row._fields)):
                self._found[row.pk] = _find_mentions(
                    row, self._vocabulary, taxonomy, self._prefilter
                )


def count_new_terms(progress: Callable[[int], None] = lambda papers: None) -> int:
    """Find the mentions and counts of every term that lacks them. Return how many terms did.

    Safe to repeat, and to interrupt by raising from `progress`: a term is marked as counted only
    at the very end.
    """
    terms = list(Term.objects.filter(counted_at=None))
    if not terms:
        return 0
    vocabulary = Vocabulary(terms, version="")
    prefilter = Prefilter(term.as_word() for term in terms)
    last_id = scanned = 0
    while batch := _read_papers(after=last_id):
        _store_mentions(batch, vocabulary, prefilter)
        last_id, scanned = batch[-1].pk, scanned + len(batch)
        progress(scanned)

    term_ids = [term.pk for term in terms]
    frozen = dict(Listing.objects.with_counts().values_list("day", "counted_at"))
    for day in frozen:
        with transaction.atomic():
            freeze_counts(locked(Listing.objects.all()).get(day=day), term_ids)
        progress(scanned)
    with transaction.atomic():
        lock("terms")  # A listing that is being counted is seen here, or it sees these terms.
        for listing in Listing.objects.with_counts():
            if frozen.get(listing.day) != listing.counted_at:
                freeze_counts(listing, term_ids)
        # A term that was edited meanwhile stays uncounted, for the next run.
        words = {term.as_word() for term in terms}
        stored = locked(Term.objects.filter(pk__in=term_ids))
        done = [term.pk for term in stored if term.as_word() in words]
        Term.objects.filter(pk__in=done).update(counted_at=timezone.now())
        CacheVersion.objects.renew(Term.VERSION_NAME)
    return len(done)


def _read_papers(after: int) -> list[_Row]:
    papers = Paper.objects.filter(pk__gt=after).order_by("pk")
    return list(map(_Row._make, papers.values_list(*_Row._fields)[:BATCH]))


def _store_mentions(papers: Sequence[_Row], vocabulary: Vocabulary, prefilter: Prefilter) -> None:
    old = Mention.objects.filter(term__in=vocabulary.terms.values())
    in_batch = old.filter(paper__in=[paper.pk for paper in papers])
    had_some = set(in_batch.values_list("paper", flat=True))
    taxonomy = current_taxonomy()
    found = {}
    for paper in papers:
        mentions = _find_mentions(paper, vocabulary, taxonomy, prefilter)
        if mentions or paper.pk in had_some:
            found[paper.pk, paper.revision] = mentions
    if not found:
        return
    with transaction.atomic():
        # A paper that changed meanwhile was matched against the whole vocabulary as it did.
        stored = locked(Paper.objects.filter(pk__in=[pk for pk, _ in found]))
        unchanged = [key for key in stored.values_list("pk", "revision") if key in found]
        old.filter(paper__in=[pk for pk, _ in unchanged]).delete()
        Mention.objects.bulk_create(mention for key in unchanged for mention in found[key])


def _find_mentions(
    paper: _Row, vocabulary: Vocabulary, taxonomy: Taxonomy, prefilter: Prefilter
) -> list[Mention]:
    if not paper.counted_prose and not prefilter.may_match(paper.title_html + paper.abstract_html):
        return []
    text = f"{prose(paper.title_html)}\n{prose(paper.abstract_html)}"
    current = counted = vocabulary.find(text, taxonomy.fields_of(paper.categories))
    if paper.counted_prose or paper.counted_categories:
        fields = taxonomy.fields_of(paper.counted_categories or paper.categories)
        counted = vocabulary.find(paper.counted_prose or text, fields)
    return [
        Mention(
            paper_id=paper.pk,
            term_id=term_id,
            listed_on=paper.listed_on,
            in_current_text=term_id in current,
            in_counted_text=term_id in counted,
        )
        for term_id in current | counted
    ]
