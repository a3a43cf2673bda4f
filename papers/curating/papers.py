"""What curators do to papers."""

from collections.abc import Sequence

from django.db import transaction

from papers.models import Paper
from papers.storing.ingest import BATCH, retypeset

MAX_PAPERS = BATCH


@transaction.atomic
def amend_papers(paper_ids: Sequence[int], **changes: str | bool) -> None:
    """Feature, hide or correct up to `MAX_PAPERS`, writing nothing else that was read earlier."""
    Paper.objects.filter(pk__in=paper_ids).update(**changes)
    # The new revision renews cached cards, and makes a fetch that read the old row start again.
    retypeset(paper_ids)
