"""Write a digest as a message: changes, top picks, contents, titles, and then the market."""

from collections.abc import Sequence
from datetime import date

from django.conf import settings
from django.template.defaultfilters import pluralize
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.safestring import mark_safe

from accounts.digests.choosing import Reader
from accounts.digests.contents import Contents
from accounts.digests.entries import TEXT_WIDTH, Entries, Piece, one_line, unindent, wrap
from accounts.digests.fitting import Section, fit_picks, fit_sections
from accounts.digests.moves import MarketPart
from accounts.digests.subscriptions import unsubscribe_path
from accounts.mail.message import Mail
from accounts.models import Frequency, Suggestion
from papers.arxiv.calendar import spell_day
from papers.models import PaperChange
from papers.typesetting import typeset_line

# In bytes, for the whole message. Gmail clips at about 102,000, and relays add headers.
MAX_SIZE = 98_000
# About what all but the papers takes. A mail that turns out too large is fitted again.
FRAME_SIZE = 6000
CHANGE_SIZE = 500
MOST_CHANGES = 10
SUBJECT_TITLE = 200
PREVIEW_KEY = "preview"


def compose_digest(
    reader: Reader,
    contents: Contents,
    market: MarketPart,
    entries: Entries,
    *,
    key: str = PREVIEW_KEY,
    preview: str = "",
) -> Mail:
    """Write a digest. `key` is its record's. `preview` is a line to put above an unsent one."""
    changes = [_describe_change(change) for change in contents.changes[:MOST_CHANGES]]
    suggestions = [_describe_suggestion(each) for each in contents.suggestions]
    room = MAX_SIZE - FRAME_SIZE - market.size
    room -= sum(CHANGE_SIZE + 2 * len("".join(item.values())) for item in changes + suggestions)
    while True:
        picks = fit_picks(contents.picks, entries, room)
        left = room - sum(piece.size for piece in picks)
        sections = fit_sections(contents.groups, entries, left)
        parts = {
            "subject": _write_subject(contents, entries),
            "changes": changes,
            "more_changes": len(contents.changes[MOST_CHANGES:]),
            "suggestions": suggestions,
            "picks": _join(picks),
            **_describe_sections(contents, sections, key),
        }
        mail = _write(reader, contents, parts, market, preview)
        excess = len(mail.encoded) - MAX_SIZE
        if excess <= 0 or room <= 0:
            return mail
        room -= min(excess, room // 4) + 1000


def _write(
    reader: Reader,
    contents: Contents,
    parts: dict[str, object],
    market: MarketPart,
    preview: str,
) -> Mail:
    unsubscribe_url = settings.SITE_URL + unsubscribe_path(reader.user)
    context = {
        **parts,
        "site_url": settings.SITE_URL,
        "today_url": settings.SITE_URL + reverse("account_login", query={"next": reverse("front")}),
        "demo": settings.DEMO,
        "preview": preview,
        "count": _count(contents),
        "days": _spell_days(contents.days),
        "is_weekly": reader.subscription.frequency == Frequency.WEEKLY,
        "market": market,
        "unsubscribe_url": unsubscribe_url,
    }
    html = unindent(render_to_string("accounts/digest/mail.html", context))
    return Mail(
        subject=str(parts["subject"]),
        body=render_to_string("accounts/digest/mail.txt", context),
        to=[reader.user.email],
        alternatives=[(html, "text/html")],
        headers={
            "List-Unsubscribe": f"<{unsubscribe_url}>",
            "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
        },
    )


def _write_subject(contents: Contents, entries: Entries) -> str:
    """Name the best paper or, in a digest that has only changes, the latest to change."""
    if not contents.picks:
        latest = one_line(contents.changes[0].paper.title_text, SUBJECT_TITLE)
        return f"{latest} · {_count(contents)}"
    best = one_line(entries.find_title(next(iter(contents.picks))), SUBJECT_TITLE)
    return f"{best} · {_count(contents)} · {_spell_days(contents.days)}"


def _count(contents: Contents) -> str:
    if papers := len(contents.paper_ids):
        return f"{papers:,} new paper{pluralize(papers)}"
    return f"{len(contents.changes):,} change{pluralize(contents.changes)} to your saved papers"


def _describe_change(change: PaperChange) -> dict[str, str]:
    prose = {
        "title": change.paper.title_text or "Untitled",
        "summary": change.summary,
        "removed": change.removed,
        "added": change.added,
    }
    url = settings.SITE_URL + change.paper.get_absolute_url()
    return {"url": url} | {name: wrap(one_line(text), TEXT_WIDTH) for name, text in prose.items()}


def _describe_suggestion(suggestion: Suggestion) -> dict[str, str]:
    source = f"{suggestion.group} · from {suggestion.suggested_by or 'a former member'}"
    prose = {
        "title": suggestion.paper.title_text or "Untitled",
        "source": source,
        "reason": typeset_line(suggestion.reason).text,
    }
    url = settings.SITE_URL + suggestion.get_absolute_url()
    return {"url": url} | {name: wrap(one_line(text), TEXT_WIDTH) for name, text in prose.items()}


def _describe_sections(
    contents: Contents, sections: Sequence[Section], key: str
) -> dict[str, object]:
    """Describe each section, with a link to just the papers that it leaves out."""

    def link(start: int, stop: int) -> str:
        query = {"start": start, "stop": stop}
        return settings.SITE_URL + reverse("digest-papers", args=[key], query=query)

    described, stop, total = [], len(contents.picks), len(contents.paper_ids)
    for section in sections:
        stop += len(section.group.papers)
        described.append(
            {
                "title": wrap(one_line(section.group.title)),
                "count": len(section.group.papers),
                "rest": section.rest,
                "rest_url": link(stop - section.rest, stop) if section.rest else "",
                **_join(section.pieces),
            }
        )
    return {"sections": described, "unshown": total - stop, "unshown_url": link(stop, total)}


def _join(pieces: Sequence[Piece]) -> dict[str, str]:
    return {
        "html": mark_safe("".join(piece.html for piece in pieces)),
        "text": "".join(piece.text for piece in pieces).strip(),
    }


def _spell_days(days: set[date]) -> str:
    return " to ".join(map(spell_day, sorted({min(days), max(days)}))) if days else ""
