"""Derive a paper's typeset text, authors, search document and vector. Needs no database."""

from collections.abc import Iterable, Mapping
from datetime import date
from typing import NamedTuple, Self

from papers.models import Paper
from papers.search.documents import Document, build_document
from papers.similarity.storage import build_vector
from papers.text.names import Name, parse_authors
from papers.typesetting import Typeset, typeset, typeset_line


class SourceText(NamedTuple):
    """A paper's raw TeX, with any correction by a curator."""

    title: str
    abstract: str
    comments: str
    authors: str
    doi: str
    categories: tuple[str, ...]

    @classmethod
    def of(cls, paper: Paper) -> Self:
        return cls(
            paper.corrected_title or paper.title,
            paper.corrected_abstract or paper.abstract,
            paper.comments,
            paper.authors,
            paper.doi,
            tuple(paper.categories),
        )


class Derived(NamedTuple):
    title: Typeset
    abstract: Typeset
    comments: Typeset
    names: list[Name]
    document: Document  # Its paper and day are yet to be filled in.
    vector: bytes


DerivedBySource = Mapping[SourceText, Derived]


def typeset_source(source: SourceText) -> tuple[Typeset, Typeset, Typeset]:
    """Typeset a paper's title, abstract and comments."""
    title = typeset_line(source.title, links=False)
    return title, typeset(source.abstract), typeset_line(source.comments)


def derive(source: SourceText) -> Derived:
    title, abstract, comments = typeset_source(source)
    names = parse_authors(source.authors)
    paper = Paper(
        listed_on=date.min,
        categories=source.categories,
        doi=source.doi,
        title_text=title.text,
        abstract_text=abstract.text,
        comments_text=comments.text,
    )
    document = build_document(paper, names)
    return Derived(title, abstract, comments, names, document, build_vector(paper))


def derive_all(sources: Iterable[SourceText]) -> DerivedBySource:
    return {source: derive(source) for source in sources}
