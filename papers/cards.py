"""A paper as it appears in a list.

Most of a card is the same for everyone, and is cached until the paper or the vocabulary changes.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.core.cache import cache
from django.template.loader import get_template
from django.utils.safestring import SafeString, mark_safe

from papers.bylines import Authors, load_authors
from papers.models import Paper
from papers.taxonomy import Subject, current_taxonomy
from papers.vocabulary import Vocabulary, current_vocabulary

CACHE_SECONDS = 24 * 3600
RENDERED_FIELDS = ("arxiv_id", "withdrawn", "title_html", "abstract_html", "abstract_text")
AUTHORS_IN_CARD = 50  # The paper's own page has all of a large collaboration.
CLAMPED_FROM = 420  # Characters. Less fits in about the space that clamping would leave.


class Parts(NamedTuple):
    head: SafeString
    abstract: SafeString
    disclosures: SafeString


@dataclass(frozen=True)
class Card:
    paper: Paper
    parts: Parts
    category: Subject | None
    cross_listed_from: str
    note: str


def build_cards(
    papers: Sequence[Paper],
    *,
    within: Collection[str] = (),
    notes: Mapping[int, str] | None = None,
    highlights: bool = True,
) -> list[Card]:
    """Cards for a list that is about the categories `within`, if it is about any."""
    taxonomy = current_taxonomy()
    parts = _load_parts(papers, current_vocabulary() if highlights else None)
    cards = []
    for paper in papers:
        primary = paper.primary_category_id
        code = next((c for c in map(taxonomy.canonical, paper.categories) if c in within), primary)
        source = "" if code == primary else primary
        note = (notes or {}).get(paper.pk, "")
        cards.append(Card(paper, parts[paper.pk], taxonomy.find(code), source, note))
    return cards


def highlight_abstract(paper: Paper, vocabulary: Vocabulary | None) -> SafeString:
    html = paper.abstract_html
    return mark_safe(vocabulary.matcher.highlight(html) if vocabulary else html)


def _load_parts(papers: Sequence[Paper], vocabulary: Vocabulary | None) -> dict[int, Parts]:
    words = vocabulary.version if vocabulary else "plain"
    keys = {paper.pk: f"card:{paper.arxiv_id}:{paper.revision}:{words}" for paper in papers}
    found = cache.get_many(keys.values())
    if missing := [pk for pk, key in keys.items() if key not in found]:
        authors = load_authors(missing, first=AUTHORS_IN_CARD)
        whole = Paper.objects.filter(pk__in=missing).only(*RENDERED_FIELDS)
        rendered = {keys[p.pk]: _render(p, authors[p.pk], vocabulary) for p in whole}
        cache.set_many(rendered, CACHE_SECONDS)
        found |= rendered
    return {pk: found[key] for pk, key in keys.items()}


def _render(paper: Paper, authors: Authors, vocabulary: Vocabulary | None) -> Parts:
    context = {
        "paper": paper,
        "abstract": highlight_abstract(paper, vocabulary),
        "is_long": len(paper.abstract_text) >= CLAMPED_FROM,
        "authors": authors,
    }
    templates = (get_template(f"papers/card/{part}.html") for part in Parts._fields)
    return Parts(*(mark_safe(template.render(context)) for template in templates))
