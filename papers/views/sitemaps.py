"""Serve robots.txt and the sitemaps."""

from django.conf import settings
from django.db.models import Max
from django.http import Http404, HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.urls import reverse
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from papers.catalogue.taxonomy import current_taxonomy
from papers.catalogue.vocabulary import current_vocabulary
from papers.models import Paper

# A sitemap is a range of primary keys, so that the last costs no more than the first.
PAPERS_A_SITEMAP = 5000

cached = cache_control(public=True, max_age=3600)


@require_safe
@cached
def robots(request: HttpRequest) -> HttpResponse:
    context = {"demo": settings.DEMO, "site_url": settings.SITE_URL}
    text = render_to_string("papers/robots.txt", context)
    return HttpResponse(text, content_type="text/plain; charset=utf-8")


@require_safe
@cached
def index(request: HttpRequest) -> HttpResponse:
    parts = [reverse("sitemap-papers", args=[number + 1]) for number in range(_count_parts())]
    paths = [reverse("sitemap-pages"), *parts]
    return _render_xml("papers/sitemap_index.xml", paths=paths)


@require_safe
@cached
def pages(request: HttpRequest) -> HttpResponse:
    taxonomy = current_taxonomy()
    subjects = [s for group in taxonomy.groups() for s in taxonomy.subjects_in(group.group)]
    paths = [
        "/",
        reverse("all-papers"),
        *(subject.url for subject in subjects),
        *(term.get_absolute_url() for term in current_vocabulary().terms.values()),
    ]
    return _render_xml("papers/sitemap.xml", pages=dict.fromkeys(paths).items())


@require_safe
@cached
def papers(request: HttpRequest, number: int) -> HttpResponse:
    if not 1 <= number <= _count_parts():
        raise Http404("There is no such sitemap.")
    last = number * PAPERS_A_SITEMAP
    rows = Paper.objects.visible().filter(pk__range=(last - PAPERS_A_SITEMAP + 1, last))
    changed_on = {
        reverse("paper", args=[arxiv_id]): str(max(day, revised.date()) if revised else day)
        for arxiv_id, day, revised in rows.values_list("arxiv_id", "listed_on", "revised_at")
    }
    return _render_xml("papers/sitemap.xml", pages=changed_on.items())


def _count_parts() -> int:
    highest: int = Paper.objects.aggregate(highest=Max("pk", default=0))["highest"]
    return -(-highest // PAPERS_A_SITEMAP)


def _render_xml(template: str, **context: object) -> HttpResponse:
    xml = render_to_string(template, {"site_url": settings.SITE_URL, **context})
    return HttpResponse(xml, content_type="application/xml; charset=utf-8")
