"""Provide the library's tags for other pages: saving, selecting, notes and citations."""

from collections.abc import Iterable
from functools import cache
from itertools import chain
from typing import Any

from django import template
from django.http import HttpRequest
from django.middleware.csrf import get_token
from django.template import Context
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

from accounts.library.citations import Citation
from accounts.library.formats import FORMATS
from accounts.models import SavedPaper
from papers.models import Paper

register = template.Library()

SAVE_SLOT = mark_safe("<!-- Save -->")  # Text from arXiv is escaped, so it cannot spell this.


class SaveForms:
    """Render the Save forms of one page, with one query.

    They differ only in a paper's id and state, so each state is rendered once and the id filled in.
    """

    BLANK_ID = "ARXIV ID"  # No address holds a space, so this stands nowhere else in a form.

    def __init__(self, request: HttpRequest) -> None:
        self.save_url, self.path = reverse("save-paper"), request.get_full_path()
        self.saved_ids: set[int] = set()
        self.csrf_token = ""  # Asking for a token would set a visitor a cookie.
        if request.user.is_authenticated:
            self.saved_ids = request.user.read_saved_ids()
            self.csrf_token = get_token(request)
        self._blank = cache(self._render_blank)

    def render(self, paper: Paper) -> SafeString:
        blank = self._blank(paper.pk in self.saved_ids)
        return mark_safe(blank.replace(self.BLANK_ID, escape(paper.arxiv_id)))

    def _render_blank(self, is_saved: bool) -> str:
        context = {"page": self, "next": self.path, "arxiv_id": self.BLANK_ID, "is_saved": is_saved}
        return render_to_string("accounts/library/_save_form.html", context)


@register.simple_tag(takes_context=True)
def save_button(context: Context, paper: Paper) -> SafeString:
    return _forms_of(context["request"]).render(paper)


@register.simple_tag
def save_slot() -> SafeString:
    return SAVE_SLOT


@register.simple_block_tag(takes_context=True)
def fill_save_slots(context: Context, content: str, papers: Iterable[Paper]) -> SafeString:
    """Put the reader's Save buttons into a list that was rendered with a slot for each paper."""
    start, *rest = content.split(SAVE_SLOT)
    buttons = map(_forms_of(context["request"]).render, papers)
    return mark_safe("".join(chain([start], *zip(buttons, rest, strict=True))))


@register.inclusion_tag("accounts/library/_selection.html", takes_context=True)
def selection_form(
    context: Context, papers: Iterable[Paper], in_library: bool = False, tag: str = ""
) -> dict[str, object]:
    """Show the form for a list whose cards are `selectable`. The library's has more tools."""
    request = context["request"]
    return {
        "ids": [paper.arxiv_id for paper in papers],
        "next": request.get_full_path(),
        "signed_in": request.user.is_authenticated,
        "formats": FORMATS if in_library else None,
        "tag": tag,
    }


@register.simple_tag(takes_context=True)
def find_saved(context: Context, paper: Paper) -> SavedPaper | None:
    request = context["request"]
    if paper.pk not in _forms_of(request).saved_ids:
        return None
    return SavedPaper.objects.filter(user=request.user, paper=paper).first()


@register.simple_tag
def cite(paper: Paper) -> Citation:
    return Citation(paper)


def _forms_of(request: Any) -> SaveForms:
    if not hasattr(request, "save_forms"):
        request.save_forms = SaveForms(request)
    forms: SaveForms = request.save_forms
    return forms
