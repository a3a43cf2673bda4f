"""Offer a new reader three ways to say what they like, so that their first picks are good."""

from datetime import timedelta
from itertools import chain, zip_longest

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_http_methods

from accounts.lib.views import private
from accounts.library.forms import ImportForm
from accounts.library.saving import Addition, add_papers
from accounts.models import Kind, User
from accounts.watching.authors import find_spellings, papers_by
from accounts.watching.grouping import group_papers
from accounts.watching.month import current_month
from accounts.watching.paper_index import PaperIndex
from accounts.watching.targets import WatchError, find_target
from accounts.watching.watchlists import load_watchlist
from papers.arxiv.ids import parse_id
from papers.models import Paper
from papers.similarity.neighbours import load_in_order

SAMPLES = 20
SAMPLE_SPAN = timedelta(days=7)
MOST_OWN = 50
TITLES = ("arxiv_id", "title_html", "listed_on", "primary_category")


@require_http_methods(["GET", "HEAD", "POST"])
@private
def welcome(request: HttpRequest, user: User) -> HttpResponse:
    if request.method == "POST":
        _save_ticked(request, user)
        return redirect("front")
    name = request.GET.get("name", "").strip()
    context = {"name": name, "samples": _choose_samples(user), "import_form": ImportForm()}
    try:
        context["own"] = _find_own_papers(name) if name else []
    except WatchError as error:
        context["error"] = str(error)
    return render(request, "accounts/inbox/welcome.html", context)


def _save_ticked(request: HttpRequest, user: User) -> None:
    ticked = [found[0] for text in request.POST.getlist("paper") if (found := parse_id(text))]
    papers = Paper.objects.visible().filter(arxiv_id__in=ticked).values_list("pk", flat=True)
    outcomes = add_papers(user, [Addition(pk) for pk in papers])
    if refusal := next((outcome.remark for outcome in outcomes if not outcome.is_saved), ""):
        messages.warning(request, refusal)
    elif count := len(outcomes):
        messages.success(request, f"Saved {count} paper{pluralize(count)} to your library.")


def _find_own_papers(name: str) -> list[Paper]:
    """Find papers under the name as typed or, if there are none, under its other spellings."""
    spellings = find_spellings(find_target(Kind.AUTHOR, name))
    exact = [spelling for spelling in spellings if spelling.is_exact]
    return list(papers_by(exact or spellings).only(*TITLES)[:MOST_OWN])


def _choose_samples(user: User) -> list[Paper]:
    """Take the past week's papers from each watch in turn, the oldest first to spare Today's."""
    if (month := current_month()) is None:
        return []
    watchlist = load_watchlist(user)
    index = PaperIndex.of_days(month.last - SAMPLE_SPAN, month.last, only=watchlist)
    by_watch = [sorted(g.papers, key=lambda p: p.listed_on) for g in group_papers(index, watchlist)]
    in_turn = [paper.pk for paper in chain(*zip_longest(*by_watch)) if paper]
    return load_in_order(in_turn[:SAMPLES], Paper.objects.only(*TITLES))
