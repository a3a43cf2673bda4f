"""Provide the template tag that shows featured papers."""

from collections.abc import Collection

from django import template

from papers.models import Paper

register = template.Library()

MAX_SHOWN = 3


@register.inclusion_tag("papers/_featured.html")
def featured_papers(within: Collection[str] = ()) -> dict[str, object]:
    """Show the newest papers that curators have featured, in these categories or in any."""
    papers = Paper.objects.visible().filter(featured=True).only("arxiv_id", "title_html")
    if within:
        papers = papers.filed_in(within)
    return {"papers": papers.order_by("-listed_on", "-pk")[:MAX_SHOWN]}
