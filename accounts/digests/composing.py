"""Writing a digest as a message."""

from collections.abc import Sequence
from urllib.parse import urlencode

from django.conf import settings
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.safestring import mark_safe

from accounts.digests.choosing import Reader
from accounts.digests.entries import Entries, one_line, unindent, wrap
from accounts.digests.fitting import Section, fit_sections
from accounts.digests.moves import Move
from accounts.digests.subscriptions import unsubscribe_path
from accounts.mail.message import Mail
from accounts.models import Frequency
from accounts.watching.grouping import Group
from accounts.watching.paper_index import Listed
from papers.arxiv.calendar import spell_day

# In bytes, for the whole message. Gmail clips at about 102,000, and relays add headers.
MAX_SIZE = 98_000
# About what all but the papers takes. A mail that turns out too large is fitted again.
FRAME_SIZE = 6000
MOVE_SIZE = 600
MOST_MOVES = 25
TITLES_IN_SUBJECT = 2


def compose_digest(
    reader: Reader,
    groups: Sequence[Group],
    moves: Sequence[Move],
    entries: Entries,
    *,
    preview: str = "",
) -> Mail:
    """`preview` is a line to put above a digest that is only being shown."""
    room = MAX_SIZE - FRAME_SIZE - MOVE_SIZE * len(moves[:MOST_MOVES])
    while True:
        sections = fit_sections(groups, entries, room)
        mail = _write(reader, groups, sections, moves, preview)
        excess = len(mail.encoded) - MAX_SIZE
        if excess <= 0 or not sections:
            return mail
        room -= min(excess, room // 4) + 1000


def _write(
    reader: Reader,
    groups: Sequence[Group],
    sections: Sequence[Section],
    moves: Sequence[Move],
    preview: str,
) -> Mail:
    papers = [paper for group in groups for paper in group.papers]
    count = f"{len(papers):,} new paper{'s' * (len(papers) != 1)}"
    days = _spell_days(papers)
    subject = f"{count} · {_name_groups(groups)} · {days}"
    unsubscribe_url = settings.SITE_URL + unsubscribe_path(reader.user)
    context = {
        "site_url": settings.SITE_URL,
        "demo": settings.DEMO,
        "preview": preview,
        "count": count,
        "days": days,
        "is_weekly": reader.subscription.frequency == Frequency.WEEKLY,
        "sections": [_describe(section) for section in sections],
        "unshown": len(papers) - sum(len(section.group.papers) for section in sections),
        "unshown_url": _link_to_front(until=max(paper.listed_on for paper in papers)),
        "moves": moves[:MOST_MOVES],
        "more_moves": len(moves[MOST_MOVES:]),
        "unsubscribe_url": unsubscribe_url,
    }
    html = unindent(render_to_string("accounts/digest/mail.html", context))
    return Mail(
        subject=subject,
        body=render_to_string("accounts/digest/mail.txt", context),
        to=[reader.user.email],
        alternatives=[(html, "text/html")],
        headers={
            "List-Unsubscribe": f"<{unsubscribe_url}>",
            "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
        },
    )


def _describe(section: Section) -> dict[str, object]:
    group = section.group
    days = {paper.listed_on for paper in group.papers[len(section.pieces) :]}
    # The front page can single out a watch only within one day.
    only = {"watch": group.watch.pk} if len(days) == 1 else {}
    return {
        "title": wrap(one_line(group.title)),
        "count": len(group.papers),
        "html": mark_safe("".join(piece.html for piece in section.pieces)),
        "text": "".join(piece.text for piece in section.pieces).strip(),
        "rest": section.rest,
        "rest_url": _link_to_front(until=max(days), **only) if days else "",
    }


def _link_to_front(**query: object) -> str:
    """By way of signing in, since a stranger's front page is another page."""
    front = f"{reverse('front')}?{urlencode(query)}"
    return settings.SITE_URL + reverse("account_login", query={"next": front})


def _name_groups(groups: Sequence[Group]) -> str:
    names = ", ".join(one_line(group.title, 40) for group in groups[:TITLES_IN_SUBJECT])
    return f"{names} and more" if groups[TITLES_IN_SUBJECT:] else names


def _spell_days(papers: Sequence[Listed]) -> str:
    days = {paper.listed_on for paper in papers}
    return " to ".join(spell_day(day) for day in sorted({min(days), max(days)}))
