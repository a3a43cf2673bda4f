"""Show a paper's own page, or queue the paper to be fetched."""

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.cache import add_never_cache_headers
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers

from papers.arxiv.ids import parse_id
from papers.catalogue.taxonomy import current_taxonomy
from papers.catalogue.vocabulary import current_vocabulary
from papers.display.bylines import load_authors
from papers.fetching.paper_requests import count_ahead, find_request, request_paper
from papers.lib.rate_limits import RateLimit
from papers.models import Paper

LOOK_UPS = RateLimit("look-up", count=60, seconds=3600)
RELOAD_SECONDS = 2


@require_safe
@vary_on_headers("HX-Target")
def paper(request: HttpRequest, arxiv_id: str) -> HttpResponse:
    parsed = parse_id(arxiv_id)
    if parsed is None:
        raise Http404(f"“{arxiv_id[:60]}” is not an arXiv id. One looks like 2608.01234.")
    if arxiv_id != parsed[0]:
        return redirect("paper", parsed[0])
    found = Paper.objects.filter(arxiv_id=arxiv_id).first()
    if found is None:
        return _look_up(request, arxiv_id)
    if found.hidden:
        return _point_to_arxiv(request, found.arxiv_id, "This paper is not shown here.")
    if request.headers.get("HX-Target") == "similar":
        return render(request, "papers/_similar.html", {"paper": found, "only_if_cached": False})
    return _show(request, found)


def _show(request: HttpRequest, found: Paper) -> HttpResponse:
    taxonomy, vocabulary = current_taxonomy(), current_vocabulary()
    slugs = sorted(vocabulary.matcher.find(found.prose, taxonomy.fields_of(found.categories)))
    context = {
        "paper": found,
        "authors": load_authors([found.pk])[found.pk],
        "categories": list(dict.fromkeys(map(taxonomy.find, found.categories))),
        "terms": [vocabulary.terms[slug] for slug in slugs],
    }
    return render(request, "papers/paper.html", context)


def _look_up(request: HttpRequest, arxiv_id: str) -> HttpResponse:
    """Queue the paper and show its progress. Only a signed-in reader may ask for one."""
    if settings.DEMO:
        return _point_to_arxiv(request, arxiv_id, "The demo holds only invented papers.")
    if not request.user.is_authenticated:
        return _point_to_arxiv(request, arxiv_id, "We do not hold this paper yet.", invite=True)
    wanted = find_request(arxiv_id)
    if wanted is None and LOOK_UPS.spend(request.user.pk):
        reason = f"You can have {LOOK_UPS.count} papers fetched an hour. Try this one again later."
        return _point_to_arxiv(request, arxiv_id, reason, status=429)
    wanted = wanted or request_paper(arxiv_id)
    if wanted.failure:
        return _point_to_arxiv(request, arxiv_id, wanted.failure)
    context = {"paper": Paper(arxiv_id=arxiv_id), "is_queued": True, "ahead": count_ahead(wanted)}
    response = render(request, "papers/elsewhere.html", context, status=202)
    response["Refresh"] = RELOAD_SECONDS
    add_never_cache_headers(response)
    return response


def _point_to_arxiv(
    request: HttpRequest, arxiv_id: str, reason: str, *, invite: bool = False, status: int = 404
) -> HttpResponse:
    context = {"paper": Paper(arxiv_id=arxiv_id), "reason": reason, "invite": invite}
    return render(request, "papers/elsewhere.html", context, status=status)
