"""Serve the API for a reader's digest settings and preview."""

from datetime import datetime
from typing import Annotated, Literal

from django.http import HttpRequest
from django.urls import reverse
from ninja import Field, Router, Schema
from pydantic import ConfigDict

from accounts.digests.previews import preview_digest
from accounts.digests.subscriptions import (
    change_subscription,
    describe_next_digest,
    find_subscription,
    unsubscribe_path,
)
from accounts.lib.api import caller
from accounts.models import Frequency, User
from papers.api.errors import ApiError, ErrorOut

router = Router(tags=["Digests"])

HOUR = "On the reader’s clock. Null: as soon as the listing is counted, or 8 if weekly."
WEEKDAY = "For a weekly digest. Monday is 0."


class LastDigestOut(Schema):
    created_at: datetime
    status: Literal["sending", "sent", "unknown"]
    papers: int


class DigestOut(Schema):
    frequency: Frequency
    hour: int | None = Field(description=HOUR)
    weekday: int = Field(description=WEEKDAY)
    time_zone: str
    last: LastDigestOut | None
    next_at: datetime | None = Field(description="Null unless a clock decides it.")
    reason: str = Field(description="When the next will go, or why none will.")


class PreviewOut(Schema):
    subject: str
    text: str
    html: str


class DigestIn(Schema):
    """What is left out stays as it is."""

    model_config = ConfigDict(extra="forbid")

    frequency: Frequency = Frequency.DAILY
    hour: Annotated[int, Field(ge=0, le=23, strict=True)] | None = Field(None, description=HOUR)
    weekday: int = Field(0, ge=0, le=6, strict=True, description=WEEKDAY)


@router.get("digest", response=DigestOut)
def read_digest_settings(request: HttpRequest) -> dict[str, object]:
    return _describe(caller(request))


@router.patch("digest", response=DigestOut)
def change_digest_settings(request: HttpRequest, changes: DigestIn) -> dict[str, object]:
    change_subscription(caller(request), **changes.model_dump(exclude_unset=True))
    return _describe(caller(request))


@router.get("digest/preview", response={200: PreviewOut, 404: ErrorOut})
def preview_next_digest(request: HttpRequest) -> PreviewOut:
    """What is waiting to be sent or, failing that, a sample. Nothing is sent."""
    mail = preview_digest(caller(request))
    if mail is None:
        raise ApiError(404, "not_found", "No recent paper matches your watchlist.")
    text, html = str(mail.body), mail.html
    if request.auth.read_only:  # type: ignore[attr-defined]  # The link would let it unsubscribe.
        secret, harmless = unsubscribe_path(caller(request)), reverse("digest-settings")
        text, html = text.replace(secret, harmless), html.replace(secret, harmless)
    return PreviewOut(subject=str(mail.subject), text=text, html=html)


def _describe(user: User) -> dict[str, object]:
    subscription = find_subscription(user)
    next_digest = describe_next_digest(user, subscription)
    return {
        "frequency": subscription.frequency,
        "hour": subscription.hour,
        "weekday": subscription.weekday,
        "time_zone": user.time_zone,
        "last": next_digest.last,
        "next_at": next_digest.next_at,
        "reason": next_digest.reason,
    }
