"""Build a reader's private Atom feed, and replace its address."""

from collections.abc import Iterator
from datetime import UTC, timedelta

from django.conf import settings
from django.db.models import Max
from django.template.loader import get_template

from accounts.models import PrivateFeed, User
from accounts.models.watches import invent_feed_key
from accounts.watching.grouping import group_papers
from accounts.watching.paper_index import PaperIndex
from accounts.watching.watchlists import load_watchlist
from papers.arxiv import calendar
from papers.display.atom import Entry, first_authors
from papers.models import Paper

DAYS = 7
MAX_ENTRIES = 1000
MAX_AUTHORS = 20


def find_feed(user: User) -> PrivateFeed:
    return PrivateFeed.objects.get_or_create(user=user)[0]


def replace_feed(user: User) -> None:
    """Give the feed a new address. The old one stops working at once."""
    PrivateFeed.objects.update_or_create(user=user, defaults={"key": invent_feed_key()})


def load_entries(user: User) -> Iterator[Entry]:
    reasons = _choose_papers(user)
    columns = ("arxiv_id", "listed_on", "arrived_at", "categories", "title_text", "abstracts")
    papers = Paper.objects.only(*columns, "comments_text").in_bulk(reasons)
    names = first_authors(list(reasons), MAX_AUTHORS + 1)
    template = get_template("accounts/watching/feed_entry.html")
    for pk, why in reasons.items():
        paper, authors = papers[pk], _join_names(names[pk])
        listed_at = calendar.expected_at(paper.listed_on).astimezone(UTC)
        context = {"paper": paper, "authors": authors, "why": why, "demo": settings.DEMO}
        yield Entry(
            paper,
            title=paper.title_text,
            authors=[authors] if authors else [],
            published=listed_at,
            updated=paper.arrived_at or listed_at,
            summary=template.render(context),
            summary_type="html",
            unique_id="" if settings.DEMO else paper.abstract_url,
        )


def _choose_papers(user: User) -> dict[int, str]:
    """Map the feed's paper ids to their reasons, newest day first, then rarest watch."""
    last = Paper.objects.aggregate(day=Max("listed_on"))["day"]
    if last is None:
        return {}
    watchlist = load_watchlist(user)
    index = PaperIndex.of_days(last - timedelta(days=DAYS - 1), last, only=watchlist)
    entries = [(paper, group) for group in group_papers(index, watchlist) for paper in group.papers]
    entries.sort(key=lambda entry: entry[0].listed_on, reverse=True)
    return {paper.pk: group.why(paper.pk) for paper, group in entries[:MAX_ENTRIES]}


def _join_names(names: list[str]) -> str:
    return ", ".join(names if len(names) <= MAX_AUTHORS else [*names[:MAX_AUTHORS], "et al."])
