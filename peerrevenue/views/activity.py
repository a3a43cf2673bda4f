"""Update the banner that shows the progress of a fetch, or of the demo's start."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from django_htmx.http import HttpResponseClientRefresh

from papers.models import Paper


@require_safe
@never_cache
def banner(request: HttpRequest) -> HttpResponse:
    if settings.DEMO:
        return render(request, "site/_demo.html", {"is_update": True})
    if "empty" in request.GET and Paper.objects.exists():
        return HttpResponseClientRefresh()  # The first papers are in, and nobody's place is lost.
    return render(
        request, "site/_activity.html", {"is_update": True, "awaits_papers": "empty" in request.GET}
    )
