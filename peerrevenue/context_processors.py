"""Give every template the site's navigation, mode and fetching banner."""

from dataclasses import dataclass
from urllib.parse import urlencode

from django.conf import settings
from django.core.cache import cache
from django.http import HttpRequest

from papers.fetching.state import Activity, current_activity
from peerrevenue.demo.listings import due_days, is_furnished, next_day


@dataclass(frozen=True)
class Section:
    name: str
    url: str
    is_current: bool


def site(request: HttpRequest) -> dict[str, object]:
    user = request.user
    show_market = not (user.is_authenticated and user.just_the_papers)
    on_account_page = request.path.startswith("/accounts/")
    return {
        "activity": _recent_activity,  # Called only by a template that shows it.
        "demo": settings.DEMO,
        "demo_days_due": due_days,
        "demo_is_furnished": is_furnished,
        "demo_next_day": next_day,
        "sends_mail": settings.SENDS_MAIL,
        "signup_is_open": settings.SIGNUP != "closed",
        "site_is_public": settings.SITE_URL_IS_SET,
        "site_url": settings.SITE_URL,
        "show_market": show_market,
        "sections": _sections(request, show_market),
        "return_here": ""
        if on_account_page
        else f"?{urlencode({'next': request.get_full_path()})}",
    }


def _recent_activity() -> Activity | None:
    return cache.get_or_set("activity", current_activity, timeout=2)


def _sections(request: HttpRequest, show_market: bool) -> list[Section]:
    signed_in = request.user.is_authenticated
    papers = ["/papers/", "/abs/", "/authors/", "/search/", "/related/"]
    # Each with the paths that lie within it, its own first, and whether this reader sees it.
    sections = [
        ("Today", ["/", "/today/", "/for-you/", "/watchlist/"], signed_in),
        ("Papers", ["/papers/" if signed_in else "/", *papers], True),
        ("Trends", ["/trends/"], True),
        ("Market", ["/market/", "/words/", "/portfolio/", "/leaderboard/"], show_market),
        ("Library", ["/library/"], signed_in),
        ("Groups", ["/groups/"], bool(getattr(request.user, "reading_groups", None))),
    ]
    here = "/".join(request.path.split("/")[:2]).rstrip("/") + "/"
    return [Section(name, paths[0], here in paths) for name, paths, shown in sections if shown]
