"""Provide the template tags for papers' cards, abstracts and listing days."""

from collections.abc import Collection, Iterable, Mapping
from datetime import date

from django import template
from django.conf import settings
from django.template import Context
from django.utils import timezone
from django.utils.safestring import SafeString

from papers.arxiv.calendar import spell_day
from papers.catalogue.vocabulary import current_vocabulary
from papers.display.cards import CardLoader, build_cards, highlight_abstract
from papers.models import Paper

register = template.Library()


@register.inclusion_tag("papers/_cards.html", takes_context=True)
def paper_cards(
    context: Context,
    papers: Iterable[Paper],
    within: Collection[str] = (),
    notes: Mapping[int, str] | None = None,
    brief: bool = False,
    loader: CardLoader | None = None,
    selectable: bool = False,
    save_later: bool = False,
) -> dict[str, object]:
    """Show papers, best loaded with `for_cards()`. `notes` says, by paper id, why one is there.

    With `save_later` the list can be cached, and `{% fill_save_slots %}` adds the Save buttons.
    """
    highlights = bool(context.get("show_market"))
    cards = build_cards(
        list(papers), within=within, notes=notes, highlights=highlights, brief=brief, loader=loader
    )
    return {
        "cards": cards,
        "brief": brief,
        "selectable": selectable,
        "save_later": save_later,
        "demo": settings.DEMO,
        "request": context.get("request"),
    }


@register.filter
def listing_day(day: date | None) -> str:
    """Spell a day as in "Friday 14 August", with the year only when it is not this one."""
    if not day:
        return ""
    return spell_day(day) if day.year == timezone.now().year else f"{spell_day(day)} {day.year}"


@register.simple_tag(takes_context=True)
def abstract(context: Context, paper: Paper) -> SafeString:
    return highlight_abstract(paper, current_vocabulary() if context.get("show_market") else None)
