"""Serve a reader's Atom feed to whoever has its address, and revoke that address."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_POST, require_safe

from accounts.lib.views import private
from accounts.models import PrivateFeed, User
from accounts.watching.feeds import load_entries, replace_feed
from accounts.watching.watchlists import list_watched_taggings, load_watchlist
from papers.display.atom import feed_response
from papers.display.paging import listing_versions
from papers.lib.responses import cached_response


@require_safe
@cache_control(private=True, no_cache=True)
def private_feed(request: HttpRequest, key: str) -> HttpResponse:
    feed = PrivateFeed.objects.select_related("user").filter(key=key, user__is_active=True).first()
    if feed is None:
        raise Http404("No feed has this address. Your watchlist shows the current one.")
    site_url, path = request.build_absolute_uri("/").rstrip("/"), feed.get_absolute_url()

    def build() -> HttpResponse:
        entries, title = load_entries(feed.user), "Peer Revenue: your papers"
        return feed_response(
            entries, site_url=site_url, title=title, page=reverse("front"), path=path
        )

    watchlist = load_watchlist(feed.user)
    names = [rule.name for rule in watchlist.rules]
    rules = watchlist.fingerprint, names, list_watched_taggings(feed.user, watchlist)
    response = cached_response(request, (site_url, path, rules, listing_versions()), build)
    response["X-Robots-Tag"] = "noindex"
    return response


@require_POST
@private
def revoke_feed(request: HttpRequest, user: User) -> HttpResponse:
    replace_feed(user)
    messages.success(request, "Your feed has a new address, and the old one no longer works.")
    return redirect("watchlist")
