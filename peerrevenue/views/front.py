"""Choose the front page: all of arXiv for a visitor, and Today for a reader."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from accounts.inbox.snapshots import ReaderInbox
from accounts.inbox.views.today import today
from accounts.watching.views.fields import offer_fields
from papers.views.listings import listing


@require_safe
def front_page(request: HttpRequest) -> HttpResponse:
    if not request.user.is_authenticated:
        return listing(request)
    reader = ReaderInbox(request.user)
    if not (reader.watchlist.watches or reader.saved or request.user.reading_groups):
        return offer_fields(request, reader.watchlist)
    return today(request, reader)
