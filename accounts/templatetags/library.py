"""Provide the library's tags for other pages: saving, selecting, notes and citations."""

from collections.abc import Iterable

from django import template
from django.http import HttpRequest
from django.middleware.csrf import get_token
from django.template import Context
from django.urls import reverse

from accounts.library.citations import Citation
from accounts.library.formats import FORMATS
from accounts.models import SavedPaper
from papers.models import Paper

register = template.Library()


class SaveForms:
    """Holds what all the Save forms of a page share, so that they need only one query."""

    def __init__(self, request: HttpRequest) -> None:
        self.save_url, self.path = reverse("save-paper"), request.get_full_path()
        self.saved_ids: set[int] = set()
        self.csrf_token = ""  # Asking for a token would set a visitor a cookie.
        if request.user.is_authenticated:
            self.saved_ids = set(request.user.saved_papers.values_list("paper", flat=True))
            self.csrf_token = get_token(request)


@register.inclusion_tag("accounts/library/_save_form.html", takes_context=True)
def save_button(context: Context, paper: Paper, next_url: str = "") -> dict[str, object]:
    request = context["request"]
    if not hasattr(request, "save_forms"):
        request.save_forms = SaveForms(request)
    page = request.save_forms
    return {
        "page": page,
        "next": next_url or page.path,
        "arxiv_id": paper.arxiv_id,
        "is_saved": paper.pk in page.saved_ids,
    }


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
    user = context["request"].user
    return SavedPaper.objects.filter(user=user, paper=paper).first() if user.pk else None


@register.simple_tag
def cite(paper: Paper) -> Citation:
    return Citation(paper)
