"""Mark papers "Not interested", and list those that are."""

from django.contrib import messages
from django.core.exceptions import BadRequest, ValidationError
from django.core.paginator import Paginator
from django.db.models import Prefetch
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import redirect, render
from django.template.loader import get_template
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from accounts.identity.pending_actions import go_back
from accounts.lib.views import private
from accounts.library.views.library import find_paper_or_404
from accounts.models import User
from accounts.recommending.dismissals import dismiss_paper, list_dismissals, restore_paper
from papers.models import Paper

PAGE_SIZE = 15


@require_safe
@private
def for_you(request: HttpRequest, user: User) -> HttpResponse:
    """Lead from For you's address to what took its place: Today, or a tag's related work."""
    if tag := request.GET.get("tag"):
        return redirect(reverse("related", query={"tag": tag}))
    return redirect("front")


@require_safe
@private
def dismissed(request: HttpRequest, user: User) -> HttpResponse:
    dismissals = list_dismissals(user).prefetch_related(
        Prefetch("paper", Paper.objects.for_cards())
    )
    page = Paginator(dismissals, PAGE_SIZE).get_page(request.GET.get("page"))
    papers = [dismissal.paper for dismissal in page]
    button = get_template("accounts/recommending/_dismiss.html")
    shared = {
        "csrf_token": get_token(request),
        "next": request.get_full_path(),
        "dismiss_url": reverse("dismiss"),
        "is_dismissed": True,
    }
    notes = {paper.pk: button.render({"arxiv_id": paper.arxiv_id, **shared}) for paper in papers}
    context = {"page": page, "papers": papers, "notes": notes}
    return render(request, "accounts/recommending/dismissed.html", context)


@require_POST
@private
def dismiss(request: HttpRequest, user: User) -> HttpResponse:
    """Dismiss or restore a paper. The form names which, so a second press undoes nothing."""
    is_dismissed = "undo" not in request.POST
    paper = find_paper_or_404(request.POST.get("dismiss" if is_dismissed else "undo", ""))
    if is_dismissed:
        try:
            dismiss_paper(user, paper)
        except ValidationError as error:
            raise BadRequest(error.message) from None
    else:
        restore_paper(user, paper)
    context = {
        "arxiv_id": paper.arxiv_id,
        "is_dismissed": is_dismissed,
        "dismiss_url": request.path,
        "next": request.POST.get("next", "").partition("#")[0],
    }
    if "HX-Request" in request.headers:
        return render(request, "accounts/recommending/_dismiss.html", context)
    if is_dismissed:
        messages.info(
            request, f"“{paper.title_text}” is marked. You can undo that under “Not interested”."
        )
    return go_back(request, request.POST.dict())
