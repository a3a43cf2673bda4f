"""Show an author's page, which a reader can narrow by field or by co-author."""

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from papers.catalogue.authors import MAX_TEAM, SUMMARISED_PAPERS, Narrowing, Profile, find_author
from papers.catalogue.taxonomy import current_taxonomy
from papers.display.paging import PAGE
from papers.display.view_choice import wants_titles
from papers.models import Paper


@require_safe
def author(request: HttpRequest, slug: str) -> HttpResponse:
    found = find_author(slug)
    if found is None:
        raise Http404("We hold no papers under that name. Try a search for the family name.")
    if found.slug != slug:
        return redirect(reverse("author", args=[found.slug], query=request.GET))
    narrowing = read_narrowing(request.GET)
    profile = Profile(found, narrowing)
    page = Paginator(profile.paper_ids, PAGE).get_page(request.GET.get("page"))
    shown = Paper.objects.for_cards().filter(pk__in=page.object_list)
    papers = shown.order_by("-listed_on", "-arxiv_id")
    context = {
        "author": found,
        "profile": profile,
        "narrowing": narrowing,
        "feed_url": reverse("author-feed", args=[slug], query=narrowing.query),
        "titles_only": wants_titles(request),
        "page": page,
        "papers": papers,
        "notes": {p.pk: f"Listed {p.listed_on.day} {p.listed_on:%B %Y}" for p in papers},
        "max_team": MAX_TEAM,
        "summarised": SUMMARISED_PAPERS,
    }
    return render(request, "papers/author.html", context)


def read_narrowing(query: QueryDict) -> Narrowing:
    """Read `category` and `with` from an address, or raise a 404 that names the unknown one."""
    subject = coauthor = None
    if (code := query.get("category")) and not (subject := current_taxonomy().find(code)):
        raise Http404(f"arXiv has no archive or category “{code[:60]}”.")
    if (name := query.get("with")) and not (coauthor := find_author(name)):
        raise Http404(f"We hold no papers under the name “{name[:60]}”.")
    return Narrowing(subject, coauthor)
