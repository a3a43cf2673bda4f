"""Serve the account's API. A token can neither make tokens nor change address or password."""

from datetime import date, datetime
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Field, Router, Schema, Status
from ninja.pagination import paginate
from pydantic import ConfigDict, StrictBool

from accounts.identity.users import update_profile
from accounts.lib.api import caller, find_own, refusing_invalid
from accounts.models import ApiToken, User
from accounts.profile.export import export_account
from papers.api.paging import CursorPaging

router = Router(tags=["Account"])


class ProfileOut(Schema):
    email: str
    handle: str
    time_zone: str
    just_the_papers: bool
    date_joined: datetime


class ProfileIn(Schema):
    """What is left out stays as it is."""

    model_config = ConfigDict(extra="forbid")

    handle: str | None = Field(None, min_length=3, max_length=30)
    time_zone: str | None = Field(None, min_length=1, max_length=64, examples=["Europe/Oslo"])
    just_the_papers: StrictBool | None = None


class TokenOut(Schema):
    id: int
    name: str
    ending: str
    read_only: bool
    created_at: datetime
    active_on: date


@router.get("me", response=ProfileOut)
def read_profile(request: HttpRequest) -> User:
    return caller(request)


@router.patch("me", response=ProfileOut)
def change_profile(request: HttpRequest, changes: ProfileIn) -> User:
    with refusing_invalid():
        return update_profile(caller(request), **changes.model_dump(exclude_none=True))


@router.get("me/export", response=dict[str, Any])
def export_all_data(request: HttpRequest) -> dict[str, Any]:
    return export_account(caller(request))


@router.get("tokens", response=list[TokenOut])
@paginate(CursorPaging)
def list_tokens(request: HttpRequest) -> QuerySet[ApiToken]:
    return caller(request).api_tokens.order_by("-id")


@router.delete("tokens/{token_id}", response={204: None})
def revoke_token(request: HttpRequest, token_id: int) -> Status[None]:
    find_own(caller(request).api_tokens.all(), token_id, "token").delete()
    return Status(204, None)
