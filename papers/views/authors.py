"""An author's page."""

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from papers.catalogue.authors import MAX_TEAM, SUMMARISED_PAPERS, Profile, find_author
from papers.display.paging import PAGE
from papers.models import Paper


@require_safe
def author(request: HttpRequest, slug: str) -> HttpResponse:
    found = find_author(slug)
    if found is None:
        raise Http404("We hold no papers under that name. Try a search for the family name.")
    if found.slug != slug:
        return redirect(found)
    profile = Profile(found)
    page = Paginator(profile.paper_ids, PAGE).get_page(request.GET.get("page"))
    shown = Paper.objects.for_cards().filter(pk__in=page.object_list)
    papers = shown.order_by("-listed_on", "-arxiv_id")
    context = {
        "author": found,
        "profile": profile,
        "page": page,
        "papers": papers,
        "notes": {p.pk: f"Listed {p.listed_on.day} {p.listed_on:%B %Y}" for p in papers},
        "max_team": MAX_TEAM,
        "summarised": SUMMARISED_PAPERS,
    }
    return render(request, "papers/author.html", context)
