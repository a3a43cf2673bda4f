"""Edit a paper's tags and note, in place or on a page of their own."""

from collections.abc import Mapping

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.vary import vary_on_headers
from django_htmx.http import HttpResponseClientRedirect, trigger_client_event

from accounts.identity.pending_actions import go_back, survives_sign_in
from accounts.lib.views import private
from accounts.library import saving
from accounts.library.forms import AnnotationForm
from accounts.library.views.library import LIBRARY_CHANGED, find_paper_or_404
from accounts.models import User
from papers.models import Paper


@csrf_exempt  # `survives_sign_in` checks the token.
@vary_on_headers("HX-Request")
def annotate(request: HttpRequest, arxiv_id: str) -> HttpResponseBase:
    """Show or submit the form. A note sent after the session has ended waits for the sign-in."""
    view = _submit_form if request.method == "POST" else _open_form
    return view(request, arxiv_id=arxiv_id)


@private
def _open_form(request: HttpRequest, user: User, arxiv_id: str) -> HttpResponse:
    paper = find_paper_or_404(arxiv_id)
    saved = user.saved_papers.filter(paper=paper).first()
    initial = {"tags": ", ".join(saved.tag_names), "note": saved.note} if saved else {}
    form = AnnotationForm(initial=initial, auto_id=f"%s-{paper.pk}")
    return _render_form(request, user, paper, form, request.GET.get("next") or reverse("library"))


@survives_sign_in("annotate")
def _submit_form(request: HttpRequest, user: User, data: Mapping[str, str]) -> HttpResponse:
    """Save the paper with its tags and note, cancel, or remove the paper."""
    paper, in_place = find_paper_or_404(data["arxiv_id"]), "HX-Request" in request.headers
    next_url = data.get("next") or request.GET.get("next") or reverse("library")
    if "remove" in data:
        saving.remove_paper(user, paper)
        messages.success(request, f"“{paper.title_text}” is removed from your library.")
        response = go_back(request, {"next": next_url.partition("#")[0]})
        return HttpResponseClientRedirect(response["Location"]) if in_place else response

    if "cancel" not in data:
        form = AnnotationForm(data, auto_id=f"%s-{paper.pk}")
        if form.is_valid():
            try:
                saving.save_paper(user, paper, **form.cleaned_data)
            except ValidationError as error:
                form.add_error(None, error)
        if form.errors:
            return _render_form(request, user, paper, form, next_url)

    if not in_place:
        return go_back(request, {"next": next_url})
    saved = user.saved_papers.filter(paper=paper).first()
    context = {"paper": paper, "saved": saved, "next": next_url, "just_edited": True}
    response = render(request, "accounts/library/_annotation.html", context)
    return trigger_client_event(response, LIBRARY_CHANGED)


def _render_form(
    request: HttpRequest, user: User, paper: Paper, form: AnnotationForm, next_url: str
) -> HttpResponse:
    in_place = "HX-Request" in request.headers
    context = {
        "paper": paper,
        "saved": user.saved_papers.filter(paper=paper).exists(),
        "next": next_url,
        "form": form,
        "tags": saving.count_tags(user),
        "in_place": in_place,
    }
    name = "_annotation_form" if in_place else "annotate"
    return render(request, f"accounts/library/{name}.html", context)
