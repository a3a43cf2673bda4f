"""Feature, hide and correct papers for a curator."""

from collections.abc import Sequence

from django.db import transaction

from papers.models import Paper
from papers.storing.ingest import BATCH, retypeset

MAX_PAPERS = BATCH


@transaction.atomic
def amend_papers(paper_ids: Sequence[int], **changes: str | bool) -> None:
    """Set these fields alone on up to `MAX_PAPERS`, to feature, hide or correct them."""
    Paper.objects.filter(pk__in=paper_ids).update(**changes)
    # The new revision renews cached cards, and makes a fetch that read the old row start again.
    retypeset(paper_ids)
