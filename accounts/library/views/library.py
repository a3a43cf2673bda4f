"""The library's page, and saving, annotating and exporting papers."""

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
from django.views.decorators.vary import vary_on_headers
from django_htmx.http import HttpResponseClientRedirect

from accounts.identity.pending_actions import go_back, survives_sign_in
from accounts.lib.views import download, private
from accounts.library import saving
from accounts.library.citations import Citation, cite_saved
from accounts.library.finding import count_categories, find_paper, find_saved
from accounts.library.formats import FORMATS
from accounts.library.forms import AnnotationForm, FilterForm
from accounts.models import User
from accounts.models.library import SavedPaperQuerySet
from papers.models import Paper
from papers.views.queries import read_query

PAGE_SIZE = 50


@require_safe
@private
def library(request: HttpRequest, user: User) -> HttpResponse:
    filters, found = _filter(request, user)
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
        return HttpResponse(render_to_string("accounts/library/_save_button.html", button))
    return go_back(request, data)


@vary_on_headers("HX-Request")
@private
def annotate(request: HttpRequest, user: User, arxiv_id: str) -> HttpResponse:
    """Edit a paper's tags and note, which saves it too, or remove it with them."""
    paper, in_place = find_paper_or_404(arxiv_id), "HX-Request" in request.headers
    back = {"next": request.GET.get("next") or reverse("library")}
    if "remove" in request.POST:
        saving.remove_paper(user, paper)
        messages.success(request, f"“{paper.title_text}” is removed from your library.")
        response = go_back(request, {"next": back["next"].partition("#")[0]})
        return HttpResponseClientRedirect(response["Location"]) if in_place else response

    saved = user.saved_papers.filter(paper=paper).first()
    initial = {"tags": ", ".join(saved.tag_names), "note": saved.note} if saved else {}
    form = AnnotationForm(request.POST or None, initial=initial, auto_id=f"%s-{paper.pk}")
    is_done = "cancel" in request.POST
    if not is_done and form.is_valid():
        try:
            saved, _ = saving.save_paper(user, paper, **form.cleaned_data)
            is_done = True
        except ValidationError as error:
            form.add_error(None, error)

    context: dict[str, Any] = {"paper": paper, "saved": saved, **back}
    if is_done and in_place:
        context["just_edited"] = True
        return render(request, "accounts/library/_annotation.html", context)
    if is_done:
        return go_back(request, back)
    context |= {"form": form, "tags": saving.count_tags(user), "in_place": in_place}
    name = "_annotation_form" if in_place else "annotate"
    return render(request, f"accounts/library/{name}.html", context)


@require_POST
@private
def rename_tag(request: HttpRequest, user: User) -> HttpResponse:
    old = saving.spell_tag(user, saving.clean_text(request.POST.get("tag", "")))
    try:
        new = saving.rename_tag(user, old, request.POST.get("name", ""))
    except ValidationError as error:
        messages.error(request, error.message)
        new = old
    return redirect(reverse("library", query={"tag": new} if new else None))


@require_safe
@private
def export(request: HttpRequest, user: User, extension: str) -> HttpResponseBase:
    """The papers that the library's page shows under the same filters."""
    filters, found = _filter(request, user)
    name, chosen = slugify(filters["tag"]) or "library", FORMATS[extension]
    return download(chosen.write(cite_saved(found)), f"{name}.{extension}", chosen.media_type)


@require_safe
def cite(request: HttpRequest, arxiv_id: str, extension: str) -> HttpResponseBase:
    paper, chosen = find_paper_or_404(arxiv_id), FORMATS[extension]
    text = "".join(chosen.write([Citation(paper)]))
    if extension == "bib":  # One entry is for copying, so the browser should show it.
        return HttpResponse(text, "text/plain; charset=utf-8")
    return download([text], f"{paper.arxiv_id.replace('/', '-')}.{extension}", chosen.media_type)


def find_paper_or_404(arxiv_id: str) -> Paper:
    if paper := find_paper(arxiv_id):
        return paper
    raise Http404("We do not hold that paper.")


def _filter(request: HttpRequest, user: User) -> tuple[dict[str, Any], SavedPaperQuerySet]:
    filters = read_query(FilterForm(request.GET))
    if filters["tag"]:
        filters["tag"] = saving.spell_tag(user, filters["tag"])
    try:
        return filters, find_saved(user, **filters)
    except ValidationError as error:
        raise BadRequest(error.message) from None
