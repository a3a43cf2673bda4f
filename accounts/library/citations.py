"""Gather the facts about a paper that every export format needs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property

from django.conf import settings

from accounts.models.library import SavedPaperQuerySet
from papers.models import Paper
from papers.text.names import Name, parse_authors


@dataclass(frozen=True)
class Citation:
    paper: Paper
    tags: Sequence[str] = ()
    note: str = ""
    saved_at: datetime | None = None

    @cached_property
    def names(self) -> list[Name]:
        return parse_authors(self.paper.authors)

    @property
    def filed_names(self) -> list[str]:
        return [name.filed for name in self.names]

    @property
    def day(self) -> date:
        return self.paper.cited_day

    @property
    def is_on_arxiv(self) -> bool:
        """Return False in the demo, whose ids may belong to real papers that must not be cited."""
        return not settings.DEMO

    @property
    def url(self) -> str:
        if self.is_on_arxiv:
            return self.paper.abstract_url
        return f"{settings.SITE_URL}{self.paper.get_absolute_url()}"

    @property
    def doi(self) -> str:
        """Return the journal's DOI, or else arXiv's."""
        return self.paper.dois[0] if self.is_on_arxiv else ""

    @property
    def source(self) -> str:
        return f"arXiv:{self.paper.arxiv_id}" if self.is_on_arxiv else "Invented for a demo"


def cite_saved(saved_papers: SavedPaperQuerySet) -> Iterator[Citation]:
    for saved in saved_papers.select_related("paper").prefetch_related("tags").iterator(200):
        yield Citation(saved.paper, saved.tag_names, saved.note, saved.saved_at)
