"""A paper as it appears in a list.

Most of a card is the same for everyone, and is cached until the paper or the vocabulary changes.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from django.conf import settings
from django.core.cache import cache
from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe

from papers.catalogue.taxonomy import Taxonomy, current_taxonomy
from papers.catalogue.vocabulary import Vocabulary, current_vocabulary
from papers.display.bylines import Authors, load_authors
from papers.models import Paper

CACHE_SECONDS = 24 * 3600
RENDERED_FIELDS = (
    "arxiv_id",
    "primary_category",
    "withdrawn",
    "title_html",
    "abstract_html",
    "abstract_text",
)
AUTHORS_IN_CARD = 50  # The paper's own page has all of a large collaboration.
CLAMPED_FROM = 420  # Characters. Less fits in about the space that clamping would leave.
GAP = "<!--gap-->"  # No typeset or escaped text can hold this.


class Card(NamedTuple):
    """The note goes after the `head`, and the Save button after the `body`."""

    paper: Paper
    note: str
    head: SafeString
    body: SafeString
    foot: SafeString


class Texts:
    """What the cards of some papers are made from, read only if one of them is not cached.

    A page of many lists shares one, so that its queries do not grow with their number.
    """

    def __init__(self, papers: Iterable[Paper]) -> None:
        self._ids = [paper.pk for paper in papers]

    @cached_property
    def papers(self) -> dict[int, Paper]:
        return Paper.objects.only(*RENDERED_FIELDS).in_bulk(self._ids)

    @cached_property
    def authors(self) -> dict[int, Authors]:
        return load_authors(self._ids, first=AUTHORS_IN_CARD)


def build_cards(
    papers: Sequence[Paper],
    *,
    within: Collection[str] = (),
    notes: Mapping[int, str] | None = None,
    highlights: bool = True,
    brief: bool = False,
    texts: Texts | None = None,
) -> list[Card]:
    """Cards for a list that is about the categories `within`, if it is about any."""
    taxonomy, notes = current_taxonomy(), notes or {}
    vocabulary = current_vocabulary() if highlights and not brief else None
    words = vocabulary.version if vocabulary else "brief" if brief else "plain"
    codes = {paper.pk: _choose_category(paper, within, taxonomy) for paper in papers}
    by_key = {
        f"card:{p.arxiv_id}:{p.revision}:{codes[p.pk]}:{taxonomy.version}:{words}": p
        for p in papers
    }
    found = cache.get_many(by_key)
    if missing := {key: paper.pk for key, paper in by_key.items() if key not in found}:
        texts = texts or Texts(by_key[key] for key in missing)
        fresh = {
            key: render_card(
                texts.papers[pk],
                category=taxonomy.find(codes[pk]),
                authors=texts.authors[pk],
                byline=texts.authors[pk].byline,
                abstract=highlight_abstract(texts.papers[pk], vocabulary),
                brief=brief,
            )
            for key, pk in missing.items()
        }
        cache.set_many(fresh, CACHE_SECONDS)
        found |= fresh
    return [make_card(paper, notes.get(paper.pk, ""), found[key]) for key, paper in by_key.items()]


def render_card(paper: Paper, **context: object) -> str:
    defaults = {
        "paper": paper,
        "url": paper.get_absolute_url(),
        "title": mark_safe(paper.title_html),
        "is_long": len(paper.abstract_text) >= CLAMPED_FROM,
        "demo": settings.DEMO,
    }
    return render_to_string("papers/card.html", defaults | context)


def make_card(paper: Paper, note: str, html: str) -> Card:
    return Card(paper, note, *map(SafeString, html.split(GAP)))


def highlight_abstract(paper: Paper, vocabulary: Vocabulary | None) -> SafeString:
    html = paper.abstract_html
    return mark_safe(vocabulary.matcher.highlight(html) if vocabulary else html)


def _choose_category(paper: Paper, within: Collection[str], taxonomy: Taxonomy) -> str:
    codes = map(taxonomy.canonical, paper.categories)
    return next((code for code in codes if code in within), paper.primary_category_id)
