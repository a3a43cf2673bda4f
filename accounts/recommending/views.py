"""For you, and "Not interested"."""

from django.contrib import messages
from django.core.exceptions import BadRequest, ValidationError
from django.core.paginator import Paginator
from django.db.models import Prefetch
from django.http import Http404, HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import render
from django.template.loader import get_template
from django.views.decorators.http import require_POST, require_safe

from accounts.identity.pending_actions import go_back
from accounts.lib.views import private
from accounts.library.saving import clean_text, count_tags, spell_tag
from accounts.library.views.library import find_paper_or_404
from accounts.models import User
from accounts.recommending.dismissals import dismiss_paper, list_dismissals, restore_paper
from accounts.recommending.suggestions import MAX_DAYS, suggest_papers
from papers.models import Paper

PAGE_SIZE = 15


@require_safe
@private
def for_you(request: HttpRequest, user: User) -> HttpResponse:
    tag = find_tag_or_404(user, request.GET.get("tag", ""))
    only_latest = request.GET.get("days") == "1"
    suggestions = suggest_papers(user, tag=tag, days=1 if only_latest else MAX_DAYS)
    page = Paginator(suggestions.paper_ids, PAGE_SIZE).get_page(request.GET.get("page"))
    explained = suggestions.explain(list(page), Paper.objects.for_cards())
    why = get_template("accounts/recommending/_why.html")
    shared = {"csrf_token": get_token(request), "next": request.get_full_path()}
    context = {
        "tags": count_tags(user),
        "tag": tag,
        "only_latest": only_latest,
        "suggestions": suggestions,
        "page": page,
        "papers": [each.paper for each in explained],
        "notes": {
            e.paper.pk: why.render({"explained": e, "paper": e.paper, **shared}) for e in explained
        },
        "dismissals": list_dismissals(user).count(),
    }
    return render(request, "accounts/recommending/for_you.html", context)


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
        "is_dismissed": True,
    }
    notes = {paper.pk: button.render({"paper": paper, **shared}) for paper in papers}
    context = {"page": page, "papers": papers, "notes": notes}
    return render(request, "accounts/recommending/dismissed.html", context)


@require_POST
@private
def dismiss(request: HttpRequest, user: User) -> HttpResponse:
    """The form names the state that it asks for, so a second press undoes nothing."""
    is_dismissed = "undo" not in request.POST
    paper = find_paper_or_404(request.POST.get("dismiss" if is_dismissed else "undo", ""))
    if is_dismissed:
        try:
            dismiss_paper(user, paper)
        except ValidationError as error:
            raise BadRequest(error.message) from None
    else:
        restore_paper(user, paper)
    context = {"paper": paper, "is_dismissed": is_dismissed, "next": request.POST.get("next", "")}
    if "HX-Request" in request.headers:
        return render(request, "accounts/recommending/_dismiss.html", context)
    if is_dismissed:
        messages.info(
            request, f"“{paper.title_text}” is marked. You can undo that under “Not interested”."
        )
    return go_back(request, request.POST.dict())


def find_tag_or_404(user: User, text: str) -> str:
    """The tag as this reader's library spells it, or "" if none is asked for."""
    name = clean_text(text)
    tag = name and spell_tag(user, name)
    if tag and not user.saved_papers.tagged(tag).exists():
        raise Http404(f"No paper in your library has the tag “{name[:60]}”.")
    return tag
