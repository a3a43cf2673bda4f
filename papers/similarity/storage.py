"""Keep each paper's stored vector in step with its text."""

import random
from collections.abc import Collection, Sequence
from typing import Any

from django.db import connection, transaction

from papers.lib.bulk import insert_rows
from papers.lib.locks import locked
from papers.lib.progress import report_progress
from papers.models import CacheVersion, Paper
from papers.models.vectors import Vector
from papers.search.features import VERSION, Text, make_vector

VERSION_NAME = "vectors"
BATCH = 200


def build_vector(paper: Paper) -> bytes:
    return make_vector(Text(paper.title_text, paper.abstract_text, paper.categories))


def store_vectors(papers: Sequence[Paper], vectors: Sequence[bytes] = ()) -> None:
    """Replace papers' vectors, in the transaction that writes them. `vectors` may be prebuilt."""
    vectors = vectors or [build_vector(paper) for paper in papers]
    Vector.objects.filter(paper__in=papers).delete()
    rows = (
        (paper.pk, paper.listed_on, random.getrandbits(31), vector)
        for paper, vector in zip(papers, vectors, strict=True)
    )
    insert_rows(Vector, ["paper_id", "listed_on", "nonce", "entries"], rows)


def load_vectors(paper_ids: Collection[int]) -> dict[int, bytes]:
    rows = Vector.objects.filter(paper__in=paper_ids).values_list("paper", "entries")
    return {paper_id: bytes(entries) for paper_id, entries in rows}


def refresh_vectors(**kwargs: Any) -> None:
    """Rebuild every vector, in short transactions, unless the current `VERSION` made them all."""
    has_table = Vector._meta.db_table in connection.introspection.table_names()
    if not has_table or CacheVersion.objects.read(VERSION_NAME) == str(VERSION):
        return
    fields = ("listed_on", "categories", "title_text", "abstracts")
    papers = locked(Paper.objects.only(*fields))
    advance = report_progress("Indexing papers for similarity", Paper.objects.count())
    last = 0
    while True:
        with transaction.atomic():
            batch = list(papers.filter(pk__gt=last)[:BATCH])
            if not batch:
                break
            store_vectors(batch)
        last = batch[-1].pk
        advance(len(batch))
    CacheVersion.objects.update_or_create(name=VERSION_NAME, defaults={"value": str(VERSION)})
    CacheVersion.objects.renew(CacheVersion.CONTENT)  # So that each process loads its pool again.
