"""Serve the API that lists, adds and removes watches and mutes."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Field, Router, Schema, Status
from ninja.pagination import paginate
from pydantic import ConfigDict

from accounts.lib.api import caller, find_own
from accounts.models import Kind, Mute, Rule, Watch
from accounts.models.watches import MAX_VALUE_LENGTH
from accounts.watching.changes import LimitError, add_mute, add_watch, adjust_watch
from accounts.watching.targets import UnknownWordError, WatchError, find_target
from papers.api.errors import ApiError, ErrorOut
from papers.api.paging import CursorPaging

router = Router(tags=["Watches"])


class RuleIn(Schema):
    model_config = ConfigDict(extra="forbid")

    kind: Kind
    value: str = Field(
        min_length=1,
        max_length=MAX_VALUE_LENGTH,
        description="A category’s or an archive’s code or name, a word, any name, a query, "
        "or for `related` one of your tags.",
        examples=["cs.DC"],
    )


class OptionsIn(Schema):
    model_config = ConfigDict(extra="forbid")

    scope: str | None = Field(
        None,
        max_length=MAX_VALUE_LENGTH,
        description="`all`, `mine` (the categories that you watch) or codes, as in `cs.DC+math`. "
        "A word starts with `mine`, and the rest with `all`.",
    )
    initials: bool | None = Field(
        None,
        description="For an author: match compatible initials. "
        "A name that is given with initials starts with this on.",
    )
    coauthor: str | None = Field(
        None,
        max_length=MAX_VALUE_LENGTH,
        description="For an author: only papers that also bear this name. Blank for any.",
    )


class WatchIn(OptionsIn, RuleIn):
    pass


class RuleOut(Schema):
    id: int
    kind: Kind
    value: str = Field(description="A code, a word’s slug, an author’s name, or a query.")
    name: str
    created_at: datetime

    @staticmethod
    def resolve_value(rule: Rule) -> str:
        return rule.name if rule.kind == Kind.AUTHOR else rule.value


class WatchOut(RuleOut):
    scope: str
    initials: bool
    coauthor: str


@contextmanager
def _explaining_refusals() -> Iterator[None]:
    try:
        yield
    except LimitError as error:
        raise ApiError(409, "limit", str(error)) from error
    except UnknownWordError as error:
        raise ApiError(422, "unknown_word", str(error)) from error
    except WatchError as error:
        raise ApiError(422, "invalid", str(error)) from error


@router.get("watches", response=list[WatchOut])
@paginate(CursorPaging)
def list_watches(request: HttpRequest) -> QuerySet[Watch]:
    return caller(request).watches.order_by("id")


@router.post("watches", response={200: WatchOut, 201: WatchOut, 409: ErrorOut})
def create_watch(request: HttpRequest, body: WatchIn) -> Status[Watch]:
    """Answers 200 with the same watch if you have it already."""
    with _explaining_refusals():
        target = find_target(body.kind, body.value)
        watch, is_new = add_watch(
            caller(request), target, **body.model_dump(exclude={"kind", "value"})
        )
    return Status(201 if is_new else 200, watch)


@router.patch("watches/{watch_id}", response=WatchOut)
def change_watch(request: HttpRequest, watch_id: int, body: OptionsIn) -> Watch:
    watch = find_own(caller(request).watches.all(), watch_id, "watch")
    with _explaining_refusals():
        adjust_watch(watch, **body.model_dump())
    return watch


@router.delete("watches/{watch_id}", response={204: None})
def delete_watch(request: HttpRequest, watch_id: int) -> Status[None]:
    find_own(caller(request).watches.all(), watch_id, "watch").delete()
    return Status(204, None)


@router.get("mutes", response=list[RuleOut])
@paginate(CursorPaging)
def list_mutes(request: HttpRequest) -> QuerySet[Mute]:
    return caller(request).mutes.order_by("id")


@router.post("mutes", response={200: RuleOut, 201: RuleOut, 409: ErrorOut})
def create_mute(request: HttpRequest, body: RuleIn) -> Status[Mute]:
    """Muting a category hides only its cross-lists. Any other mute replaces a watch on the same."""
    with _explaining_refusals():
        mute, is_new = add_mute(caller(request), find_target(body.kind, body.value))
    return Status(201 if is_new else 200, mute)


@router.delete("mutes/{mute_id}", response={204: None})
def delete_mute(request: HttpRequest, mute_id: int) -> Status[None]:
    find_own(caller(request).mutes.all(), mute_id, "mute").delete()
    return Status(204, None)
