"""Choose the categories and periods that a reader can narrow a search to."""

from collections.abc import Sequence
from datetime import date, timedelta

from django.db.models import Count, Max

from papers.catalogue.taxonomy import Subject, current_taxonomy
from papers.models import Filing, Paper

MAX_CATEGORIES = 6
PERIODS = {"Past week": 7, "Past month": 31, "Past year": 365}


def list_categories(paper_ids: Sequence[int]) -> list[Subject]:
    """List the categories that most of some papers are filed in."""
    counts = (
        Filing.objects.filter(paper__in=paper_ids).values_list("category").annotate(n=Count("*"))
    )
    commonest = counts.order_by("-n", "category")[:MAX_CATEGORIES]
    taxonomy = current_taxonomy()
    return [subject for code, _ in commonest if (subject := taxonomy.find(code))]


def list_periods() -> dict[str, date]:
    """Map each period's name to its first day. They end with the newest paper, not with today."""
    last = Paper.objects.aggregate(last=Max("listed_on"))["last"]
    return {name: last - timedelta(days - 1) for name, days in PERIODS.items()} if last else {}
