"""A reader's private Atom feed."""

import re
from datetime import UTC, date, datetime, timedelta

from django.db.models import Max
from django.template.loader import get_template
from django.urls import reverse
from django.utils.feedgenerator import Atom1Feed

from accounts.models import PrivateFeed, User
from accounts.models.watches import invent_feed_key
from accounts.watching.grouping import group_papers
from accounts.watching.watchlists import load_watchlist
from accounts.watching.windows import Window
from papers import calendar
from papers.models import Authorship, Paper

DAYS = 7
MAX_ENTRIES = 1000
MAX_AUTHORS = 20

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def find_feed(user: User) -> PrivateFeed:
    return PrivateFeed.objects.get_or_create(user=user)[0]


def replace_feed(user: User) -> None:
    """Give the feed a new address. The old one stops working at once."""
    PrivateFeed.objects.update_or_create(user=user, defaults={"key": invent_feed_key()})


def write_feed(feed: PrivateFeed, site_url: str) -> Atom1Feed:
    atom = Atom1Feed(
        title="Peer Revenue: your papers",
        link=site_url + reverse("front"),
        description="",
        language="en",
        author_name="Peer Revenue",
        feed_url=site_url + feed.get_absolute_url(),
    )
    reasons = _choose_papers(feed.user)
    columns = ("arxiv_id", "listed_on", "arrived_at", "categories", "title_text", "abstract_text")
    papers = Paper.objects.only(*columns, "comments_text").in_bulk(reasons)
    authors = _list_authors(list(reasons))
    template = get_template("accounts/watching/feed_entry.html")
    for pk, why in reasons.items():
        paper = papers[pk]
        summary = template.render({"paper": paper, "authors": authors[pk], "why": why})
        atom.add_item(
            title=_NOT_IN_XML.sub("", paper.title_text),
            link=site_url + paper.get_absolute_url(),
            description=_NOT_IN_XML.sub("", summary),
            author_name=_NOT_IN_XML.sub("", authors[pk]) or None,
            unique_id=paper.abstract_url,
            pubdate=_listed_at(paper.listed_on),
            updateddate=paper.arrived_at or _listed_at(paper.listed_on),
            categories=paper.categories,
        )
    return atom


def _choose_papers(user: User) -> dict[int, str]:
    """Why each paper is there, by id: the newest day first, and in it the rarest watch."""
    last = Paper.objects.aggregate(day=Max("listed_on"))["day"]
    if last is None:
        return {}
    watchlist = load_watchlist(user)
    window = Window.of_days(last - timedelta(days=DAYS - 1), last, only=watchlist)
    entries = [
        (paper, group) for group in group_papers(window, watchlist) for paper in group.papers
    ]
    entries.sort(key=lambda entry: entry[0].listed_on, reverse=True)
    return {paper.pk: group.why(paper.pk) for paper, group in entries[:MAX_ENTRIES]}


def _list_authors(paper_ids: list[int]) -> dict[int, str]:
    names: dict[int, list[str]] = {pk: [] for pk in paper_ids}
    authorships = Authorship.objects.filter(paper__in=paper_ids, position__lte=MAX_AUTHORS)
    for paper_id, position, name in authorships.values_list("paper", "position", "name"):
        names[paper_id].append(name if position < MAX_AUTHORS else "et al.")
    return {pk: ", ".join(its) for pk, its in names.items()}


def _listed_at(day: date) -> datetime:
    return calendar.expected_at(day).astimezone(UTC)
