"""Build cards that show why their papers match a search.

They differ with every query. To stay cheap they leave out the traded words, which would compete
with the marks anyway, and every author who is not shown.
"""

from collections import defaultdict
from collections.abc import Sequence

from django.db.models import Q, QuerySet
from django.template.loader import render_to_string
from django.utils.html import escape
from django.utils.safestring import SafeString

from papers.catalogue.taxonomy import Taxonomy, current_taxonomy
from papers.display.bylines import AUTHORS_IN_BYLINE, Authors, load_authors
from papers.display.cards import (
    CLAMPED_FROM,
    RENDERED_FIELDS,
    Card,
    SharedParts,
    render_shared_parts,
)
from papers.models import Authorship, Paper
from papers.search.marking import Marker

NOTED_FIELDS = ("listed_on", "day_source", "comments_html")
NAMES_IN_NOTE = 3
NAMES_SOUGHT = 6


def papers_for_results() -> QuerySet[Paper]:
    return Paper.objects.only(*RENDERED_FIELDS, *NOTED_FIELDS)


def build_result_cards(papers: Sequence[Paper], marker: Marker) -> list[Card]:
    taxonomy = current_taxonomy()
    authors = load_authors([paper.pk for paper in papers], first=AUTHORS_IN_BYLINE)
    further_names = _find_further_names(Authorship.objects.filter(paper__in=papers), marker)
    return [
        Card(
            paper,
            _render_note(paper, further_names[paper.pk], marker),
            _render(paper, authors[paper.pk], marker, taxonomy),
        )
        for paper in papers
    ]


def _render(paper: Paper, authors: Authors, marker: Marker, taxonomy: Taxonomy) -> SharedParts:
    abstract = marker.mark(paper.abstract_html)
    return render_shared_parts(
        paper,
        category=taxonomy.find(paper.primary_category_id),
        title=marker.mark(paper.title_html).html,
        byline=marker.mark(authors.byline).html,
        abstract=abstract.html,
        # The stylesheet shows the excerpt until the abstract is opened.
        excerpt=abstract.excerpt() if len(paper.abstract_text) >= CLAMPED_FROM else "",
    )


def _render_note(paper: Paper, names: list[SafeString], marker: Marker) -> SafeString:
    comments = marker.mark(paper.comments_html)
    context = {
        "paper": paper,
        "names": names[:NAMES_IN_NOTE],
        "comments": comments.excerpt() if comments.hits else "",
    }
    return render_to_string("papers/card/_search_note.html", context)


def _find_further_names(
    authorships: QuerySet[Authorship], marker: Marker
) -> dict[int, list[SafeString]]:
    """Find the matching authors who are not in the byline, filtering in the database first."""
    likely = Q(pk__in=[])
    tokens = {max(run, key=len) for run, _ in marker.runs}
    for token in sorted(tokens, key=len, reverse=True)[:NAMES_SOUGHT]:
        if len(token) > 1:
            likely |= Q(author__slug__contains=token)
    further = authorships.filter(likely, position__gte=AUTHORS_IN_BYLINE)
    names = defaultdict(list)
    for paper_id, name in further.values_list("paper", "name"):
        if (marked := marker.mark(escape(name))).hits:
            names[paper_id].append(marked.html)
    return names
