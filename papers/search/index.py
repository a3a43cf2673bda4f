"""Keep the search index in step with the papers."""

from collections.abc import Callable, Sequence
from typing import Any

from django.db import connection, transaction

from papers.lib.locks import locked
from papers.lib.progress import report_progress
from papers.models import CacheVersion, Paper
from papers.search import lexicon
from papers.search.backends import current_backend
from papers.search.documents import SOURCE_FIELDS, Document, build_document

VERSION = 2
"""Raise this whenever a paper would get other tokens, so that `migrate` rebuilds the index."""

VERSION_NAME = "search"
BATCH = 200


def index_papers(papers: Sequence[Paper]) -> None:
    index_documents([build_document(paper) for paper in papers])


def index_documents(documents: Sequence[Document]) -> None:
    """Index a batch of papers, in the transaction that writes them.

    Call it before saving those that have changed: SQLite needs the old text to reclaim its space.
    """
    if documents:
        current_backend().store(documents)
        lexicon.count_words(documents)


def rebuild_index(advance: Callable[[int], object] = lambda papers: None) -> int:
    """Index every paper afresh, in short transactions, and return how many there are."""
    with transaction.atomic():
        CacheVersion.objects.filter(name=VERSION_NAME).delete()
        current_backend().clear()
        lexicon.clear()
    papers = locked(Paper.objects.only(*SOURCE_FIELDS))
    total = last = 0
    while True:
        with transaction.atomic():
            batch = list(papers.filter(pk__gt=last)[:BATCH])
            index_papers(batch)
        if not batch:
            break
        total, last = total + len(batch), batch[-1].pk
        advance(len(batch))
    CacheVersion.objects.update_or_create(name=VERSION_NAME, defaults={"value": _index_version()})
    CacheVersion.objects.renew(CacheVersion.CONTENT)  # Drops whatever was found in half an index.
    return total


def refresh_index(**kwargs: Any) -> None:
    """Rebuild an index that is unfinished, or was made by other rules or for another database."""
    has_tables = lexicon.TABLE in connection.introspection.table_names()
    if has_tables and CacheVersion.objects.read(VERSION_NAME) != _index_version():
        rebuild_index(report_progress("Indexing papers for search", Paper.objects.count()))


def _index_version() -> str:
    return f"{connection.vendor[:6]}-{VERSION}"
