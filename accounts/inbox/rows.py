"""Render the papers of Today's sections, each with its reasons and its buttons.

A row is rendered once for all the readers who see it alike. It has gaps for the two things that
differ, the CSRF token and the page's address, which are filled in for each page.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from django.conf import settings
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.html import escape
from django.utils.safestring import mark_safe

from accounts.inbox.entries import Entry
from accounts.inbox.sections import PICKS, Section
from accounts.inbox.snapshots import ReaderInbox
from accounts.recommending.suggestions import load_titles
from papers.catalogue.taxonomy import current_taxonomy
from papers.display.cards import SharedParts, build_cards
from papers.models import Paper

KEPT = 2000
# No text can forge a gap, since its angle brackets are escaped.
TOKEN_GAP, ADDRESS_GAP = mark_safe("<csrf-token>"), mark_safe("<page-address>")


class Row(NamedTuple):
    """All that a row's HTML depends on."""

    arxiv_id: str
    pdf_url: str
    shared: SharedParts
    reasons: tuple[str, ...]
    category_reason: str  # Said of a pick that has no better reason.
    like_id: str  # The saved paper that it is like, if that is to be said.
    like_title: str
    is_brief: bool
    is_read: bool
    is_saved: bool
    is_dismissed: bool
    group_names: str | None  # Of the reader's groups that have it, or None if they are in no group.


def render_rows(
    reader: ReaderInbox, sections: Sequence[Section], *, token: str, address: str, titles_only: bool
) -> None:
    """Give each section the HTML of the papers that it shows, in a fixed number of queries."""
    shown = [entry for section in sections for entry in section.shown]
    papers = Paper.objects.visible().for_cards().in_bulk([entry.paper_id for entry in shown])
    saved = load_titles(entry.like_id for entry in shown if entry.is_pick)
    cards = build_cards(
        list(papers.values()),
        within=reader.watchlist.own_categories(current_taxonomy()),
        highlights=not reader.user.just_the_papers,
    )
    parts = {card.paper.pk: card.shared for card in cards}

    def describe(entry: Entry, section: Section) -> Row:
        paper, like = papers[entry.paper_id], saved.get(entry.like_id) if entry.is_pick else None
        return Row(
            arxiv_id=paper.arxiv_id,
            pdf_url="" if settings.DEMO else paper.pdf_url,
            shared=parts[paper.pk],
            reasons=_choose_reasons(entry, section),
            category_reason=next(iter(entry.reasons), "") if section.key == PICKS else "",
            like_id=like.arxiv_id if like else "",
            like_title=like.title_html if like else "",
            is_brief=titles_only or section.key != PICKS,
            is_read=paper.pk in reader.read,
            is_saved=paper.pk in reader.saved,
            is_dismissed=paper.pk in reader.dismissed,
            group_names=reader.user.name_groups_with(paper.pk),
        )

    for section in sections:
        html = "".join(_render(describe(e, section)) for e in section.shown if e.paper_id in papers)
        section.html = mark_safe(
            html.replace(TOKEN_GAP, token).replace(ADDRESS_GAP, escape(address))
        )


@lru_cache(maxsize=KEPT)
def _render(row: Row) -> str:
    gaps = {"csrf_token": TOKEN_GAP, "next": ADDRESS_GAP}
    forms = {"page": {"save_url": reverse("save-paper"), **gaps}, "dismiss_url": reverse("dismiss")}
    return render_to_string("accounts/inbox/_row.html", row._asdict() | gaps | forms)


def _choose_reasons(entry: Entry, section: Section) -> tuple[str, ...]:
    """Leave out what the card's category or the section's heading says already."""
    obvious = ("In ", f"Mentions {section.title}")
    return tuple(reason for reason in entry.reasons if not reason.startswith(obvious))
