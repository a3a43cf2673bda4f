"""All that follows from a paper's text alone. It needs no database, so any process can make it."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import NamedTuple, Self

from papers.models import Paper
from papers.search.documents import Document, build_document
from papers.similarity.storage import build_vectors
from papers.text.names import Name, parse_authors
from papers.typesetting import Typeset, typeset, typeset_line


class SourceText(NamedTuple):
    """Raw TeX, with any correction by a curator."""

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


def render(source_texts: Sequence[SourceText]) -> DerivedBySource:
    """A batch is quicker than its papers one by one."""
    typeset_texts = [
        (typeset_line(m.title, links=False), typeset(m.abstract), typeset_line(m.comments))
        for m in source_texts
    ]
    papers = [
        Paper(
            listed_on=date.min,
            categories=source_text.categories,
            doi=source_text.doi,
            title_text=title.text,
            abstract_text=abstract.text,
            comments_text=comments.text,
        )
        for source_text, (title, abstract, comments) in zip(
            source_texts, typeset_texts, strict=True
        )
    ]
    renditions = {}
    for source_text, texts, paper, vector in zip(
        source_texts, typeset_texts, papers, build_vectors(papers), strict=True
    ):
        names = parse_authors(source_text.authors)
        renditions[source_text] = Derived(*texts, names, build_document(paper, names), vector)
    return renditions
