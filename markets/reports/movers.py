"""Pick the words whose moves make the headlines, on the market page and in the ticker."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from django.core.cache import cache
from django.db.models import Case, Count, F, Q, When
from django.db.models.functions import Abs

from markets.models import Stock
from markets.models.stocks import StockQuerySet
from papers.catalogue.taxonomy import Subject
from papers.lib.responses import digest
from papers.models import CacheVersion, Filing, Mention

SHOWN = 5
# One paper can move a rarer word by a fifth. That is noise, and would lead every list of movers.
MIN_INDEX = 1
# A word belongs to a category if this many of the category's latest papers use it.
MIN_USES, LATEST_PAPERS = 5, 300
USED_SECONDS = 3600


@dataclass(frozen=True)
class Movers:
    up: list[Stock]
    down: list[Stock]
    traded: list[Stock]


def pick_movers(fields: Collection[str] = ()) -> Movers:
    """Return the biggest risers, fallers and volumes in these fields, or in all."""
    stocks = _open_stocks().in_fields(fields)
    common = stocks.filter(Q(by_index__gte=MIN_INDEX))
    return Movers(
        up=list(common.filter(Q(by_listing__gt=1)).order_by(F("by_listing").desc(), "pk")[:SHOWN]),
        down=list(common.filter(Q(by_listing__lt=1)).order_by(F("by_listing").asc(), "pk")[:SHOWN]),
        traded=list(
            stocks.filter(Q(by_volume__gt=0)).order_by(F("by_volume").desc(), "pk")[:SHOWN]
        ),
    )


def top_movers(count: int, subjects: Sequence[Subject] = ()) -> list[Stock]:
    """Return the words that have moved most, up or down, since just before the latest listing.

    The words that these subjects' papers use lead, and then the rest of their fields. Among
    those that have not moved, as none has on a young site, the commonest come first.
    """
    stocks = _open_stocks().filter(Q(by_index__gte=MIN_INDEX))
    in_field = Q(term__field__in={subject.group for subject in subjects})
    nearness = Case(
        When(in_field & Q(term__in=_find_used_terms(subjects)), then=0),
        When(in_field, then=1),
        default=2,
    )
    move = Abs(F("by_listing") - 1)
    # With no subjects it is a bare number, which PostgreSQL would take for a column's position.
    first = [nearness] if subjects else []
    return list(stocks.order_by(*first, move.desc(), F("by_index").desc(), "pk")[:count])


def _open_stocks() -> StockQuerySet:
    return Stock.objects.filter(status=Stock.Status.OPEN).select_related("term").sortable()


def _find_used_terms(subjects: Sequence[Subject]) -> list[int]:
    """Return the ids of the words that these categories use. An archive has all its field's."""
    categories = [subject.code for subject in subjects if not subject.is_archive]
    if not categories:
        return []
    key = f"used-words:{CacheVersion.objects.recall(CacheVersion.CONTENT)}:{digest(categories)}"
    return cache.get_or_set(key, lambda: _count_used_terms(categories), USED_SECONDS) or []


def _count_used_terms(categories: list[str]) -> list[int]:
    latest = Filing.objects.filter(category__in=categories).order_by("-listed_on", "-paper_id")
    mentions = Mention.objects.filter(paper__in=latest.values("paper")[:LATEST_PAPERS])
    uses = mentions.values("term").annotate(papers=Count("paper")).filter(papers__gte=MIN_USES)
    return list(uses.values_list("term", flat=True))
