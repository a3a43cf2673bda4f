"""All that follows from a paper's text alone. It needs no database, so any process can make it."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import NamedTuple, Self

from papers.models import Paper
from papers.names import Name, parse_authors
from papers.search.documents import Document, build_document
from papers.similarity.storage import build_vectors
from papers.typesetting import Typeset, typeset, typeset_line


class Manuscript(NamedTuple):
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


class Rendition(NamedTuple):
    title: Typeset
    abstract: Typeset
    comments: Typeset
    names: list[Name]
    document: Document  # Its paper and day are yet to be filled in.
    vector: bytes


Renditions = Mapping[Manuscript, Rendition]


def render(manuscripts: Sequence[Manuscript]) -> Renditions:
    """A batch is quicker than its papers one by one."""
    typeset_texts = [
        (typeset_line(m.title, links=False), typeset(m.abstract), typeset_line(m.comments))
        for m in manuscripts
    ]
    papers = [
        Paper(
            listed_on=date.min,
            categories=manuscript.categories,
            doi=manuscript.doi,
            title_text=title.text,
            abstract_text=abstract.text,
            comments_text=comments.text,
        )
        for manuscript, (title, abstract, comments) in zip(manuscripts, typeset_texts, strict=True)
    ]
    renditions = {}
    for manuscript, texts, paper, vector in zip(
        manuscripts, typeset_texts, papers, build_vectors(papers), strict=True
    ):
        names = parse_authors(manuscript.authors)
        renditions[manuscript] = Rendition(*texts, names, build_document(paper, names), vector)
    return renditions
