"""Define `PaperOut`, the schema of a paper in every API response."""

from datetime import date, datetime
from functools import lru_cache

from django.conf import settings
from django.db.models import Prefetch, QuerySet
from ninja import Field, Schema

from papers.models import Authorship, Mention, Paper, Term
from papers.text.matching import Matcher, Word


def for_api(papers: QuerySet[Paper]) -> QuerySet[Paper]:
    """Load all that `PaperOut` reads, in a fixed number of queries."""
    mentions = Mention.objects.filter(in_current_text=True).order_by("term__slug")
    return papers.prefetch_related(
        Prefetch("authorships", Authorship.objects.select_related("author")),
        Prefetch("mentions", mentions.select_related("term")),
    )


class PaperOut(Schema):
    id: str = Field(description="The arXiv id, without its version.")
    version: int
    listed_on: date
    day_is_estimated: bool = Field(description="If so, the paper belongs to no listing.")
    submitted_at: datetime | None
    revised_at: datetime | None
    withdrawn: bool
    featured: bool = Field(description="A curator has picked it out.")
    categories: list[str] = Field(description="As arXiv has them, the primary first.")
    authors: list[str]
    author_slugs: list[str] = Field(description="In the order of `authors`.")
    words: list[str] = Field(description="The slugs of the words in its title or abstract.")
    title: str = Field(description="TeX, as arXiv has it.")
    title_text: str
    title_html: str
    abstract: str = Field(description="TeX, as arXiv has it.")
    abstract_text: str
    abstract_html: str = Field(description="Each word is a link to `/words/<slug>/`.")
    comments: str = Field(description="TeX, as arXiv has it.")
    comments_text: str
    comments_html: str
    doi: str
    journal_ref: str
    licence: str
    pdf_url: str = Field(description="Empty in the demo, whose papers are invented.")

    @staticmethod
    def resolve_id(paper: Paper) -> str:
        return paper.arxiv_id

    @staticmethod
    def resolve_authors(paper: Paper) -> list[str]:
        return [authorship.name for authorship in paper.authorships.all()]

    @staticmethod
    def resolve_author_slugs(paper: Paper) -> list[str]:
        return [authorship.author.slug for authorship in paper.authorships.all()]

    @staticmethod
    def resolve_words(paper: Paper) -> list[str]:
        return [term.slug for term in _terms(paper)]

    @staticmethod
    def resolve_pdf_url(paper: Paper) -> str:
        return "" if settings.DEMO else paper.pdf_url

    @staticmethod
    def resolve_abstract_html(paper: Paper) -> str:
        words = tuple(term.as_word() for term in _terms(paper) if term.highlighted)
        return _matcher(words).highlight(paper.abstract_html) if words else paper.abstract_html


def _terms(paper: Paper) -> list[Term]:
    return [mention.term for mention in paper.mentions.all() if mention.in_current_text]


@lru_cache(maxsize=1000)
def _matcher(words: tuple[Word, ...]) -> Matcher:
    """Build a matcher for one paper's words, so that its highlights agree with its `words`."""
    return Matcher(words)
