"""Write the rows that link a paper to its authors, categories and terms."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from papers.lib.bulk import insert_rows
from papers.models import Author, Authorship, Filing, Mention, Paper, PaperChange
from papers.search.documents import Document
from papers.text.names import Name

SLUGS_IN_A_QUERY = 10_000  # A batch of large collaborations has more than a database takes.


@dataclass(frozen=True)
class Draft:
    """A typeset paper and its related rows, ready to be written."""

    paper: Paper
    names: list[Name]
    categories: list[str]
    terms: set[int]
    counted_terms: set[int]
    document: Document
    vector: bytes
    changes: Sequence[PaperChange] = ()


def write_relations(drafts: Sequence[Draft], replacing: Sequence[Paper]) -> None:
    for model in (Authorship, Filing, Mention):
        model.objects.filter(paper__in=replacing).delete()
    author_ids = _find_or_add_authors([name for draft in drafts for name in draft.names])
    insert_rows(
        Authorship,
        ["paper_id", "author_id", "position", "name"],
        (
            (draft.paper.pk, author_ids[name.slug], position, name.display)
            for draft in drafts
            for position, name in enumerate(draft.names)
        ),
    )
    insert_rows(
        Filing,
        ["paper_id", "category_id", "listed_on"],
        ((d.paper.pk, code, d.paper.listed_on) for d in drafts for code in d.categories),
    )
    insert_rows(
        Mention,
        ["paper_id", "term_id", "listed_on", "in_current_text", "in_counted_text"],
        (
            (d.paper.pk, term, d.paper.listed_on, term in d.terms, term in d.counted_terms)
            for d in drafts
            for term in d.terms | d.counted_terms
        ),
    )


def _find_or_add_authors(names: Sequence[Name]) -> dict[str, int]:
    # Where spellings differ, the one with accents is taken to be the careful one.
    best = {name.slug: name for name in sorted(names, key=lambda name: not name.display.isascii())}
    ids = {}
    for slug, pk, stored in _find_authors(list(best)):
        ids[slug] = pk
        if stored.isascii() and not best[slug].display.isascii():
            Author.objects.filter(pk=pk).update(name=best[slug].display)
    new = sorted(best.keys() - ids.keys())
    rows = ((slug, best[slug].display, best[slug].family_key) for slug in new)
    insert_rows(Author, ["slug", "name", "family_key"], rows)
    return ids | {slug: pk for slug, pk, _ in _find_authors(new)}


def _find_authors(slugs: Sequence[str]) -> Iterator[tuple[str, int, str]]:
    for start in range(0, len(slugs), SLUGS_IN_A_QUERY):
        authors = Author.objects.filter(slug__in=slugs[start : start + SLUGS_IN_A_QUERY])
        yield from authors.values_list("slug", "pk", "name")
