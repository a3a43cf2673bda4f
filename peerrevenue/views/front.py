"""The front page."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from accounts.watching.views.fields import offer_fields
from accounts.watching.views.your_papers import your_papers
from accounts.watching.watchlists import load_watchlist
from papers.views.listings import listing


@require_safe
def front_page(request: HttpRequest) -> HttpResponse:
    user = request.user
    if not user.is_authenticated:
        return listing(request)
    watchlist = load_watchlist(user)
    if not watchlist.watches:
        return offer_fields(request, watchlist)
    return your_papers(request, user, watchlist)
