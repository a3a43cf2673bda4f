"""Provide the library's tags for other pages: the Save button, a paper's note and its citation."""

from django import template
from django.http import HttpRequest
from django.middleware.csrf import get_token
from django.template import Context
from django.urls import reverse

from accounts.library.citations import Citation
from accounts.models import SavedPaper
from papers.models import Paper

register = template.Library()


class SaveForms:
    """What all the Save forms of a page share, so that the page makes one query for them."""

    def __init__(self, request: HttpRequest) -> None:
        self.save_url, self.path = reverse("save-paper"), request.get_full_path()
        self.saved_ids: set[int] = set()
        self.csrf_token = ""  # Asking for a token would set a visitor a cookie.
        if request.user.is_authenticated:
            self.saved_ids = set(request.user.saved_papers.values_list("paper", flat=True))
            self.csrf_token = get_token(request)


@register.inclusion_tag("accounts/library/_save_form.html", takes_context=True)
def save_button(context: Context, paper: Paper) -> dict[str, object]:
    request = context["request"]
    if not hasattr(request, "save_forms"):
        request.save_forms = SaveForms(request)
    page = request.save_forms
    return {"page": page, "arxiv_id": paper.arxiv_id, "is_saved": paper.pk in page.saved_ids}


@register.simple_tag(takes_context=True)
def find_saved(context: Context, paper: Paper) -> SavedPaper | None:
    user = context["request"].user
    return SavedPaper.objects.filter(user=user, paper=paper).first() if user.pk else None


@register.simple_tag
def cite(paper: Paper) -> Citation:
    return Citation(paper)
