"""Cards that show why their papers match a search."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from django.db.models import Q, QuerySet
from django.utils.html import escape, format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe

from papers.cards import AUTHORS_IN_BYLINE, Card, build_cards
from papers.models import Authorship, Paper
from papers.search.marking import Marker
from papers.search.query import Query

NAMES_IN_NOTE = 3


def papers_for_results() -> QuerySet[Paper]:
    papers = Paper.objects.for_cards()
    return papers.only(*papers.query.deferred_loading[0], "comments_html")


def build_result_cards(papers: Sequence[Paper], query: Query, *, highlights: bool) -> list[Card]:
    marker = Marker(query)
    names = _find_further_authors(papers, marker)
    cards = []
    for card in build_cards(papers, highlights=highlights):
        abstract = marker.mark(card.parts.abstract)
        comments = marker.mark(card.paper.comments_html)
        reasons = [
            ("Authors include", mark_safe(", ".join(names[card.paper.pk][:NAMES_IN_NOTE]))),
            ("Comments", comments.excerpt() if comments.hits else ""),
        ]
        note = format_html_join("", "<p>{}: {}</p>", (pair for pair in reasons if pair[1]))
        # The stylesheet shows the excerpt in place of an abstract that is clamped.
        shown = format_html('<p class="excerpt">{}</p>{}', abstract.excerpt(), abstract.html)
        parts = card.parts._replace(head=marker.mark(card.parts.head).html, abstract=shown)
        cards.append(replace(card, parts=parts, note=note))
    return cards


def _find_further_authors(papers: Sequence[Paper], marker: Marker) -> dict[int, list[SafeString]]:
    """Names that match but are not in the byline. The database sifts a collaboration first."""
    likely = Q(pk__in=[])
    for token in {max(run, key=len) for run, _ in marker.runs}:
        if len(token) > 1:
            likely |= Q(author__slug__startswith=token) | Q(author__slug__contains=f"-{token}")
    further = Authorship.objects.filter(likely, paper__in=papers, position__gte=AUTHORS_IN_BYLINE)
    names = defaultdict(list)
    for paper_id, name in further.values_list("paper", "name"):
        if (marked := marker.mark(escape(name))).hits:
            names[paper_id].append(marked.html)
    return names
