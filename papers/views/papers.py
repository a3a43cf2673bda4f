"""A paper's own page."""

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from papers.arxiv.ids import parse_id
from papers.catalogue.taxonomy import current_taxonomy
from papers.catalogue.vocabulary import current_vocabulary
from papers.display.bylines import load_authors
from papers.fetching.errors import ArxivError
from papers.fetching.lookup import fetch_paper
from papers.lib.rate_limits import RateLimit
from papers.models import Paper

LOOK_UPS = RateLimit("look-up", count=60, seconds=3600)


@require_safe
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
    """Only a signed-in reader may spend the site's few requests to arXiv."""
    if settings.DEMO:
        return _point_to_arxiv(request, arxiv_id, "The demo holds only invented papers.")
    if not request.user.is_authenticated:
        return _point_to_arxiv(request, arxiv_id, "We do not hold this paper yet.", invite=True)
    if LOOK_UPS.spend(request.user.pk):
        reason = f"You can have {LOOK_UPS.count} papers fetched an hour. Try this one again later."
        return _point_to_arxiv(request, arxiv_id, reason, status=429)
    try:
        found = fetch_paper(arxiv_id)
    except ArxivError as error:
        return _point_to_arxiv(request, arxiv_id, str(error))
    if found is None:
        return _point_to_arxiv(request, arxiv_id, "arXiv has no record of this id.")
    return _show(request, found)


def _point_to_arxiv(
    request: HttpRequest, arxiv_id: str, reason: str, *, invite: bool = False, status: int = 404
) -> HttpResponse:
    context = {"paper": Paper(arxiv_id=arxiv_id), "reason": reason, "invite": invite}
    return render(request, "papers/elsewhere.html", context, status=status)
