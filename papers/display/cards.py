"""Build the cards that show papers in a list.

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
from papers.display.coins import COINS_FIELDS, write_coins
from papers.models import Paper

CACHE_SECONDS = 24 * 3600
RENDERED_FIELDS = (
    *COINS_FIELDS,
    "primary_category",
    "categories",
    "withdrawn",
    "title_html",
    "abstracts",
)
AUTHORS_IN_CARD = 50  # The paper's own page has all of a large collaboration.
CLAMPED_FROM = 420  # Characters. Less fits in about the space that clamping would leave.


class SharedParts(NamedTuple):
    """The rendered parts of a card that are the same for every reader."""

    head: str
    abstract: str = ""
    folds: str = ""
    coins: str = ""


class Card(NamedTuple):
    paper: Paper
    note: str  # Why the paper is in this list.
    shared: SharedParts


class CardLoader:
    """Load the text and authors of some papers, but only if one of their cards is not cached.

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
    loader: CardLoader | None = None,
) -> list[Card]:
    """Build cards for a list. A paper filed in one of the categories `within` is labelled so."""
    taxonomy, notes = current_taxonomy(), notes or {}
    vocabulary = current_vocabulary() if highlights and not brief else None
    words = vocabulary.version if vocabulary else "brief" if brief else "plain"
    codes = {paper.pk: _choose_category(paper, within, taxonomy) for paper in papers}
    by_key = {
        f"card-parts:{p.arxiv_id}:{p.revision}:{codes[p.pk]}:{taxonomy.version}:{words}": p
        for p in papers
    }
    found = cache.get_many(by_key)
    if missing := {key: paper.pk for key, paper in by_key.items() if key not in found}:
        loader = loader or CardLoader(by_key[key] for key in missing)
        fresh = {
            key: render_shared_parts(
                loader.papers[pk],
                category=taxonomy.find(codes[pk]),
                authors=loader.authors[pk],
                byline=loader.authors[pk].byline,
                abstract=highlight_abstract(loader.papers[pk], vocabulary),
                brief=brief,
            )
            for key, pk in missing.items()
        }
        cache.set_many(fresh, CACHE_SECONDS)
        found |= fresh
    return [Card(paper, notes.get(paper.pk, ""), found[key]) for key, paper in by_key.items()]


def render_shared_parts(paper: Paper, *, brief: bool = False, **context: object) -> SharedParts:
    """Render the templates in `papers/card/`. A brief card has only a head."""
    context = {
        "paper": paper,
        "url": paper.get_absolute_url(),
        "title": mark_safe(paper.title_html),
        "is_long": len(paper.abstract_text) >= CLAMPED_FROM,
        **context,
    }
    parts = ["head"] if brief else ["head", "abstract", "folds"]
    html = {part: render_to_string(f"papers/card/_{part}.html", context) for part in parts}
    # The demo's ids may belong to real papers, which must not be cited.
    return SharedParts(**html, coins="" if settings.DEMO else write_coins(paper))


def highlight_abstract(paper: Paper, vocabulary: Vocabulary | None) -> SafeString:
    html = paper.abstract_html
    if vocabulary:
        fields = current_taxonomy().fields_of(paper.categories)
        html = vocabulary.highlighter.highlight(html, fields, mark_repeats=True)
    return mark_safe(html)


def _choose_category(paper: Paper, within: Collection[str], taxonomy: Taxonomy) -> str:
    codes = map(taxonomy.canonical, paper.categories)
    return next((code for code in codes if code in within), paper.primary_category_id)
