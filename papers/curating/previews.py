"""Show a curator what a word matches, and how often."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from papers.catalogue.selectors import select_papers
from papers.catalogue.taxonomy import current_taxonomy
from papers.models import Listing, Paper, Term
from papers.search import matching_ids
from papers.search.tokens import tokenise
from papers.text.matching import Matcher, Word

LISTINGS = 30
MAX_PAPERS_READ = 2000
EXCERPTS = 15
CONTEXT = 70  # Characters on each side of a match.

_TEXT = ("arxiv_id", "listed_on", "title_html", "abstracts")


class Rate(NamedTuple):
    day: date
    mentions: int
    papers: int

    @property
    def per_thousand(self) -> float:
        return 1000 * self.mentions / self.papers


class Excerpt(NamedTuple):
    paper: Paper
    before: str
    match: str
    after: str


@dataclass(frozen=True)
class Preview:
    rates: list[Rate]  # Newest first.
    excerpts: list[Excerpt]
    is_estimate: bool

    @property
    def overall(self) -> Rate:
        _, mentions, papers = zip(*self.rates, strict=True)
        return Rate(self.rates[-1].day, sum(mentions), sum(papers))

    @property
    def highest(self) -> float:
        return max(rate.per_thousand for rate in self.rates)


def preview_term(term: Term) -> Preview:
    """Preview a term from its stored counts, which it would open on, if it has them."""
    if term.counted_at is None:
        return preview_word(term.as_word())
    counts = term.counts.filter(papers__gt=0).order_by("-listing")[:LISTINGS]
    rates = [Rate(*row) for row in counts.values_list("listing", "mentions", "papers")]
    papers = select_papers(term=term).only(*_TEXT)[:EXCERPTS]
    return Preview(rates, _quote(Matcher([term.as_word()]), list(papers)), is_estimate=False)


def preview_word(word: Word) -> Preview:
    """Preview an unsaved word: the search index suggests papers, and the matcher checks them."""
    listings = Listing.objects.with_counts().filter(counted_papers__gt=0).order_by("-day")
    sizes = dict(listings.values_list("day", "counted_papers")[:LISTINGS])
    suggested = _suggest_papers(word, since=min(sizes, default=date.min))
    if len(suggested) == MAX_PAPERS_READ:  # The oldest day may have been read only in part.
        sizes = {day: size for day, size in sizes.items() if day > suggested[-1].listed_on}
    matcher, fields_of = Matcher([word]), current_taxonomy().fields_of
    found = [paper for paper in suggested if matcher.find(paper.prose, fields_of(paper.categories))]
    mentions = Counter(paper.listed_on for paper in found if paper.counted)
    rates = [Rate(day, mentions[day], size) for day, size in sizes.items()]
    return Preview(rates, _quote(matcher, found[:EXCERPTS]), is_estimate=True)


def _suggest_papers(word: Word, since: date) -> list[Paper]:
    papers = Paper.objects.order_by("-listed_on", "-pk")
    newest: list[int] = []
    for form in {tuple(tokenise(form)): form for form in word.forms}.values():
        phrase = form.replace('"', " ")
        ids = matching_ids(f'"{phrase}"', since=since, limit=MAX_PAPERS_READ)
        merged = papers.filter(pk__in=newest + ids)[:MAX_PAPERS_READ]
        newest = list(merged.values_list("pk", flat=True))
    return list(papers.filter(pk__in=newest).only("counted", "categories", *_TEXT))


def _quote(matcher: Matcher, papers: Sequence[Paper]) -> list[Excerpt]:
    excerpts = []
    for paper in papers:
        text = re.sub(r"\s*\n\s*", "\n", paper.prose).strip()
        if spans := matcher.spans(text):
            start, end, _ = spans[-1]  # The last is the likeliest to stand in a sentence.
            before, after = text[max(start - CONTEXT, 0) : start], text[end : end + CONTEXT]
            if start > CONTEXT:
                before = f"…{before.partition(' ')[2]}"
            if end + CONTEXT < len(text):
                after = f"{after.rpartition(' ')[0]}…"
            pieces = (piece.replace("\n", " … ") for piece in (before, text[start:end], after))
            excerpts.append(Excerpt(paper, *pieces))
    return excerpts
