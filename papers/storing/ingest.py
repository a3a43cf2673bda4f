"""Typeset papers, find their terms and store them. Nothing else writes a paper's text."""

import logging
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field, replace
from datetime import date
from functools import partial
from itertools import islice
from operator import attrgetter
from typing import Literal

from django.db import IntegrityError, transaction
from django.utils import timezone

from papers import typesetting
from papers.arxiv.records import Record
from papers.catalogue.taxonomy import Taxonomy, current_taxonomy
from papers.catalogue.vocabulary import Vocabulary, current_vocabulary
from papers.lib.bulk import insert_rows
from papers.lib.locks import lock, locked
from papers.models import CacheVersion, Category, DaySource, Listing, Paper, Term
from papers.search.index import index_documents
from papers.similarity.storage import store_vectors
from papers.storing.changes import find_changes, store_changes
from papers.storing.derived import DerivedBySource, SourceText, derive
from papers.storing.relations import Draft, write_relations

logger = logging.getLogger(__name__)

# Small enough that SQLite's one write lock is held for a fraction of a second.
BATCH = 200
ATTEMPTS = 5

CATEGORY_CODE = re.compile(r"[a-z][a-z-]{1,15}(\.[A-Za-z-]{2,20})?")
TEXT = ("title", "abstract", "authors")
DETAILS = ("comments", "doi", "journal_ref", "licence", "submitted_at", "revised_at", "withdrawn")
_read_source = attrgetter("listed_on", "day_source", "version", "categories", *TEXT, *DETAILS)

Change = Literal["added", "updated", "unchanged"]


@dataclass
class Tally:
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    refused: list[tuple[Record, str]] = field(default_factory=list)


class StaleDraftError(Exception):
    """Someone else changed a paper, or the vocabulary, while a batch was being typeset."""


class UnfitPaperError(Exception):
    def __init__(self, arxiv_id: str, reason: str) -> None:
        super().__init__(reason)
        self.arxiv_id = arxiv_id
        self.reason = reason


def store_papers(
    records: Iterable[Record], *, news: bool = False, ready: DerivedBySource | None = None
) -> Tally:
    """Add or update papers, in short transactions. Storing the same records again changes nothing.

    Papers added as `news` reach readers' digests; those of a back-fill or an import do not.
    A source text in `ready` is not typeset again.
    """
    tally = Tally()
    accepted = _acceptable(records, tally.refused)
    while batch := list(islice(accepted, BATCH)):
        _add_unknown_categories(batch)
        _store_batch(batch, news, ready or {}, tally)
    return tally


def source_text_of(record: Record) -> SourceText:
    """Return the text that storing a record would typeset, if its paper is new."""
    codes = tuple(_category_codes(record))
    comments, doi = record.comments or "", record.doi or ""
    return SourceText(record.title, record.abstract, comments, record.authors, doi, codes)


def retypeset(paper_ids: Sequence[int]) -> None:
    """Typeset up to a batch of stored papers again: after a correction, or a new typesetter."""

    def draft(taxonomy: Taxonomy, vocabulary: Vocabulary) -> list[Draft]:
        papers = Paper.objects.filter(pk__in=paper_ids)
        return [_draft(paper, taxonomy, vocabulary) for paper in papers]

    _commit(draft)


def refile(paper_ids: Sequence[int], day: date, day_source: DaySource) -> None:
    """Move up to a batch of papers to the day that proved to be theirs. A counted one stays."""

    def draft(taxonomy: Taxonomy, vocabulary: Vocabulary) -> list[Draft]:
        papers = list(Paper.objects.filter(pk__in=paper_ids, counted=False))
        for paper in papers:
            paper.listed_on, paper.day_source = day, day_source
        return [_draft(paper, taxonomy, vocabulary) for paper in papers]

    _commit(draft)


def _store_batch(batch: Sequence[Record], news: bool, ready: DerivedBySource, tally: Tally) -> None:
    try:
        changes = _commit(partial(_draft_records, batch, news, ready))
    except UnfitPaperError as error:
        tally.refused += [(r, error.reason) for r in batch if r.arxiv_id == error.arxiv_id]
        _store_batch([r for r in batch if r.arxiv_id != error.arxiv_id], news, ready, tally)
    else:
        tally.added += changes["added"]
        tally.updated += changes["updated"]
        tally.unchanged += len(batch) - changes.total()


def _acceptable(records: Iterable[Record], refused: list[tuple[Record, str]]) -> Iterator[Record]:
    for record in records:
        if _category_codes(record):
            yield record
        else:
            refused.append((record, "it has no arXiv category"))


def _category_codes(record: Record) -> list[str]:
    """Return a record's categories, without the ACM and MSC classes that some sources mix in."""
    return list(dict.fromkeys(filter(CATEGORY_CODE.fullmatch, record.categories)))


def _add_unknown_categories(records: Sequence[Record]) -> None:
    taxonomy = current_taxonomy()
    codes = {code for record in records for code in _category_codes(record)}
    for code in codes - taxonomy.categories.keys():
        archive = taxonomy.find(code.partition(".")[0])
        defaults = {"name": code, "full_name": code, "group": archive.group if archive else ""}
        Category.objects.get_or_create(code=code, defaults=defaults)


def _draft_records(
    records: Sequence[Record],
    news: bool,
    ready: DerivedBySource,
    taxonomy: Taxonomy,
    vocabulary: Vocabulary,
) -> list[Draft]:
    papers = Paper.objects.in_bulk([record.arxiv_id for record in records], field_name="arxiv_id")
    before = {arxiv_id: copy(paper) for arxiv_id, paper in papers.items()}
    for record in records:
        if record.arxiv_id not in papers:
            papers[record.arxiv_id] = Paper(
                arxiv_id=record.arxiv_id, version=0, day_source=0, categories=[], revision=0
            )
        paper = papers[record.arxiv_id]
        was_listed = paper.day_source > DaySource.ESTIMATED
        _merge(record, paper)
        if news and not was_listed and paper.day_source > DaySource.ESTIMATED:
            paper.arrived_at = timezone.now()
    drafts = []
    for arxiv_id, paper in papers.items():
        old = before.get(arxiv_id)
        if old and _read_source(old) == _read_source(paper):
            continue
        try:
            draft = _draft(paper, taxonomy, vocabulary, ready)
        except Exception as error:  # A bug that one paper trips must not keep the others out.
            logger.exception("%s could not be typeset.", arxiv_id)
            reason = f"it could not be typeset ({type(error).__name__})"
            raise UnfitPaperError(arxiv_id, reason) from error
        drafts.append(replace(draft, changes=find_changes(old, paper)) if old else draft)
    return drafts


def _merge(record: Record, paper: Paper) -> None:
    """Copy to a paper the fields for which the record is newer or more reliable."""
    values: dict[str, object] = {}
    if record.day_source > paper.day_source and not paper.counted:
        values |= {"listed_on": record.listed_on, "day_source": record.day_source}
    codes = _category_codes(record)
    if record.version > paper.version or (
        record.version == paper.version and not record.second_hand
    ):
        values |= {name: getattr(record, name) for name in (*TEXT, *DETAILS)}
        values |= {"version": record.version, "categories": codes}
    elif record.version == paper.version:
        values |= {name: getattr(record, name) for name in DETAILS if not getattr(paper, name)}
        values["categories"] = list(dict.fromkeys([*paper.categories, *codes]))
    if paper.counted and values.get("categories", paper.categories) != paper.categories:
        values["counted_categories"] = paper.counted_categories or paper.categories
    for name, value in values.items():
        if value is not None:
            setattr(paper, name, value)


def _draft(
    paper: Paper, taxonomy: Taxonomy, vocabulary: Vocabulary, ready: DerivedBySource | None = None
) -> Draft:
    """Fill in a paper's typeset text, and gather the rows to be stored with it."""
    counted_prose = (paper.counted_prose or paper.prose) if paper.counted else ""
    source = SourceText.of(paper)
    title, abstract, comments, names, document, vector = (ready or {}).get(source) or derive(source)
    paper.title_html, paper.title_text = title.html, title.text
    paper.abstract_html, paper.abstract_text = abstract.html, abstract.text
    paper.comments_html, paper.comments_text = comments.html, comments.text
    paper.typesetter = typesetting.VERSION
    paper.revision += 1

    prose = paper.prose
    paper.counted_prose = "" if counted_prose == prose else counted_prose
    terms = counted_terms = vocabulary.find(prose, taxonomy.fields_of(paper.categories))
    if paper.counted_prose or paper.counted_categories:
        fields = taxonomy.fields_of(paper.counted_categories or paper.categories)
        counted_terms = vocabulary.find(paper.counted_prose or prose, fields)
    categories = list(dict.fromkeys(map(taxonomy.canonical, paper.categories)))
    paper.primary_category_id = categories[0]
    document = document._replace(day=paper.listed_on)
    return Draft(paper, names, categories, terms, counted_terms, document, vector)


def _commit(draft: Callable[[Taxonomy, Vocabulary], list[Draft]]) -> Counter[Change]:
    """Build drafts outside any transaction, then write them. Retry if another writer came first."""

    def attempt() -> Counter[Change]:
        vocabulary = current_vocabulary()
        drafts = draft(current_taxonomy(), vocabulary)
        return _write(drafts, vocabulary) if drafts else Counter()

    for _ in range(ATTEMPTS - 1):
        with suppress(StaleDraftError, IntegrityError):
            return attempt()
    return attempt()


@transaction.atomic
def _write(drafts: Sequence[Draft], vocabulary: Vocabulary) -> Counter[Change]:
    lock("terms")  # A word that is being added sees all of these papers, or they all see it.
    added = [draft.paper for draft in drafts if draft.paper.pk is None]
    updated = [draft.paper for draft in drafts if draft.paper.pk is not None]
    stored = locked(Paper.objects.filter(pk__in=[paper.pk for paper in updated]))
    drafted_from = {(paper.pk, paper.revision - 1, paper.counted) for paper in updated}
    if set(stored.values_list("pk", "revision", "counted")) != drafted_from:
        raise StaleDraftError
    if CacheVersion.objects.read(Term.VERSION_NAME) != vocabulary.version:
        raise StaleDraftError

    days = {paper.listed_on for paper in added + updated if paper.day_source > DaySource.ESTIMATED}
    Listing.objects.bulk_create([Listing(day=day) for day in days], ignore_conflicts=True)
    _insert(added)
    # Before saving, while the stored rows still hold the old text.
    index_documents([draft.document._replace(paper_id=draft.paper.pk) for draft in drafts])
    for paper in updated:
        paper.save()
    write_relations(drafts, replacing=updated)
    store_changes([change for draft in drafts for change in draft.changes])
    store_vectors([draft.paper for draft in drafts], [draft.vector for draft in drafts])
    CacheVersion.objects.renew(CacheVersion.CONTENT)
    return Counter({"added": len(added), "updated": len(updated)})


def _insert(papers: Sequence[Paper]) -> None:
    names = [field.attname for field in Paper._meta.concrete_fields if not field.primary_key]
    insert_rows(Paper, names, map(attrgetter(*names), papers))
    stored = Paper.objects.filter(arxiv_id__in=[paper.arxiv_id for paper in papers])
    ids = dict(stored.values_list("arxiv_id", "pk"))
    for paper in papers:
        paper.pk = ids[paper.arxiv_id]
