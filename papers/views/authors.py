"""An author's page."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from papers.browsing import PAGE
from papers.models import Author, Paper


@require_safe
def author(request: HttpRequest, slug: str) -> HttpResponse:
    found = get_object_or_404(Author, slug=slug)
    papers = Paper.objects.visible().filter(pk__in=found.authorships.values("paper"))
    pages = Paginator(papers.for_cards().order_by("-listed_on", "-arxiv_id"), PAGE)
    context = {"author": found, "page": pages.get_page(request.GET.get("page"))}
    return render(request, "papers/author.html", context)
