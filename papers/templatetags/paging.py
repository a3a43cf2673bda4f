"""Provide the `pager` tag, which links a page of a Django paginator to its neighbours."""

from typing import Any

from django import template
from django.core.paginator import Page
from django.template import Context

register = template.Library()


@register.inclusion_tag("site/_pager.html", takes_context=True)
def pager(
    context: Context, page: Page[Any], parameter: str = "page", **labels: str
) -> dict[str, str]:
    """Link to the previous and next page, keeping the rest of the query string.

    `labels` may set the partial's `pager_name`, `previous_label`, `next_label` and `anchor`.
    """

    def link_to(number: int) -> str:
        query = context["request"].GET.copy()
        query[parameter] = number
        return f"?{query.urlencode()}"

    return labels | {
        "previous_url": link_to(page.previous_page_number()) if page.has_previous() else "",
        "next_url": link_to(page.next_page_number()) if page.has_next() else "",
    }
