"""Serve the API for the state of fetching."""

from datetime import datetime

from django.http import HttpRequest
from django.views.decorators.cache import cache_control
from ninja import Field, Router, Schema
from ninja.decorators import decorate_view

from papers.fetching.state import current_activity
from papers.views.listings import next_listing_at

router = Router(tags=["Papers"], auth=None)


class StatusOut(Schema):
    fetching: bool
    progress: str = Field(description="Empty unless a fetch is running.")
    error: str = Field(description="Why the last attempt failed, if it did.")
    next_attempt_at: datetime | None
    next_listing_at: datetime | None = Field(description="Null on a site that does not fetch.")


@router.get("status", response=StatusOut)
@decorate_view(cache_control(public=True, no_cache=True))
def get_status(request: HttpRequest) -> StatusOut:
    activity = current_activity()
    return StatusOut(
        fetching=activity.running,
        progress=activity.progress,
        error=activity.error,
        next_attempt_at=activity.next_attempt,
        next_listing_at=next_listing_at(),
    )
