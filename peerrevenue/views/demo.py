"""Publish the demo's next invented listing when its button is pressed."""

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from accounts.identity.pending_actions import go_back
from papers.arxiv.calendar import spell_day
from peerrevenue.demo import listings


@require_POST
def publish_next(request: HttpRequest) -> HttpResponse:
    if not settings.DEMO:
        raise Http404("Only the demo can invent a listing.")
    if not request.user.is_staff:
        raise PermissionDenied("Sign in with the login that the demo printed.")
    if len(listings.due_days()) > 1:
        messages.warning(request, "The demo is still inventing its past. Try again in a moment.")
        return go_back(request, request.POST.dict())
    day = listings.next_day()
    if request.POST.get("day", day.isoformat()) != day.isoformat():
        messages.info(request, "That listing is already out.")
        return go_back(request, request.POST.dict())
    listings.publish(day)
    messages.success(request, f"The listing of {spell_day(day)} is out, and prices have moved.")
    return go_back(request, request.POST.dict())
