"""Show the library, and save, tag and export its papers."""

from collections.abc import Mapping
from typing import Any

from django.contrib import messages
from django.core.exceptions import BadRequest, ValidationError
from django.core.paginator import Paginator
from django.db.models import Prefetch
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.template.loader import get_template, render_to_string
from django.urls import reverse
from django.utils.text import slugify
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRedirect, trigger_client_event

from accounts.identity.pending_actions import go_back, survives_sign_in
from accounts.lib.tags import spell_tag
from accounts.lib.views import private
from accounts.library import saving
from accounts.library.bibtex import write_bibtex
from accounts.library.citations import Citation, cite_saved
from accounts.library.finding import count_categories, find_paper, find_saved
from accounts.library.formats import FORMATS, download_citations
from accounts.library.forms import FilterForm
from accounts.models import User
from accounts.models.library import SavedPaperQuerySet
from papers.models import Paper
from papers.views.queries import read_query

PAGE_SIZE = 50
LIBRARY_CHANGED = "library-changed"  # The event on which the tag list loads itself again.


@require_safe
@private
def library(request: HttpRequest, user: User) -> HttpResponse:
    filters, found = _filter_library(request, user)
    for_cards = Prefetch("paper", Paper.objects.for_cards())
    page = Paginator(found.prefetch_related(for_cards, "tags"), PAGE_SIZE).get_page(
        request.GET.get("page")
    )
    annotation, here = get_template("accounts/library/_annotation.html"), request.get_full_path()
    context = {
        "filters": filters,
        "is_filtered": any(value for name, value in filters.items() if name != "order"),
        "page": page,
        "papers": [saved.paper for saved in page],
        "notes": {
            saved.paper_id: annotation.render(
                {"saved": saved, "paper": saved.paper, "next": f"{here}#{saved.paper.arxiv_id}"}
            )
            for saved in page
        },
        "total": user.saved_papers.visible().count(),
        "tags": saving.count_tags(user),
        "categories": count_categories(user),
        "formats": FORMATS,
    }
    return render(request, "accounts/library/library.html", context)


@survives_sign_in("accounts.views.library.save")
def save(request: HttpRequest, user: User, data: Mapping[str, str]) -> HttpResponse:
    in_place, is_saved = "HX-Request" in request.headers, "remove" not in data
    paper = find_paper_or_404(data.get("save" if is_saved else "remove", ""))
    if is_saved:
        try:
            saving.save_paper(user, paper)
        except ValidationError as error:
            raise BadRequest(error.message) from None
    elif not saving.remove_paper(user, paper, unless_annotated=True):
        # One stray tap must not destroy what the reader wrote.
        messages.warning(request, "Removing this paper will delete your tags and note too.")
        url = reverse("annotate", args=[paper.arxiv_id], query={"next": data.get("next", "")})
        return HttpResponseClientRedirect(url) if in_place else redirect(url)
    if in_place:
        button = {"arxiv_id": paper.arxiv_id, "is_saved": is_saved}
        response = HttpResponse(render_to_string("accounts/library/_save_button.html", button))
        return trigger_client_event(response, LIBRARY_CHANGED)
    return go_back(request, data)


@require_POST
@private
def rename_tag(request: HttpRequest, user: User) -> HttpResponse:
    old = spell_tag(user, saving.clean_text(request.POST.get("tag", "")))
    try:
        new = saving.rename_tag(user, old, request.POST.get("name", ""))
    except ValidationError as error:
        messages.error(request, error.message)
        new = old
    return redirect(reverse("library", query={"tag": new} if new else None))


@require_safe
@private
def export(request: HttpRequest, user: User, extension: str) -> HttpResponseBase:
    """Download the papers that the library's page shows under the same filters."""
    filters, found = _filter_library(request, user)
    return download_citations(cite_saved(found), slugify(filters["tag"]) or "library", extension)


@require_safe
def cite(request: HttpRequest, arxiv_id: str, extension: str) -> HttpResponseBase:
    paper = find_paper_or_404(arxiv_id)
    if extension == "bib":  # One entry is for copying, so the browser should show it.
        return HttpResponse(write_bibtex([Citation(paper)]), "text/plain; charset=utf-8")
    return download_citations([Citation(paper)], paper.arxiv_id.replace("/", "-"), extension)


def find_paper_or_404(arxiv_id: str) -> Paper:
    if paper := find_paper(arxiv_id):
        return paper
    raise Http404("We do not hold that paper.")


def _filter_library(request: HttpRequest, user: User) -> tuple[dict[str, Any], SavedPaperQuerySet]:
    filters = read_query(FilterForm(request.GET))
    if filters["tag"]:
        filters["tag"] = spell_tag(user, filters["tag"])
    try:
        return filters, find_saved(user, **filters)
    except ValidationError as error:
        raise BadRequest(error.message) from None
