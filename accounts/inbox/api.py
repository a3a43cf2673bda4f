"""Serve the API of Today: unread papers, marking them read, and changes to saved papers."""

from datetime import datetime
from typing import Annotated, Any, Self

from django.db.models import Prefetch, QuerySet
from django.http import HttpRequest
from ninja import Field, Router, Schema
from ninja.pagination import paginate
from pydantic import ConfigDict, model_validator

from accounts.inbox import read_state
from accounts.inbox.changes import list_changes
from accounts.inbox.snapshots import ReaderInbox
from accounts.lib.api import caller, find_paper_ids
from accounts.recommending.api import SuggestionOut
from accounts.recommending.suggestions import Explained, load_titles
from papers.api.errors import ErrorOut
from papers.api.paging import Cursor, CursorPaging
from papers.api.schemas import PaperOut, for_api
from papers.models import Paper, PaperChange

MAX_PAPERS = 5000

router = Router(tags=["Today"])


class ReadIn(Schema):
    """Give one of the two."""

    model_config = ConfigDict(extra="forbid", json_schema_extra={"examples": [{"all": True}]})

    papers: list[Annotated[str, Field(max_length=200)]] | None = Field(
        None, max_length=MAX_PAPERS, description="arXiv ids."
    )
    all: bool = Field(False, description="Empty the inbox.")

    @model_validator(mode="after")
    def require_one(self) -> Self:
        if self.all == (self.papers is not None):
            raise ValueError("Give either `papers` or `all: true`")
        return self


class ReadOut(Schema):
    unread: int = Field(description="The number of papers left in the inbox.")


class UpdateOut(Schema):
    paper: PaperOut
    kind: PaperChange.Kind
    version: int = Field(description="The paper's version after the change.")
    noticed_at: datetime
    summary: str
    removed: str = Field(description="The sentences that a new version took out of the abstract.")
    added: str = Field(description="The sentences that it put in.")


class InboxPaging(CursorPaging):
    """Page along one snapshot, so that reading, saving or dismissing shifts no later page."""

    def paginate_queryset(
        self, queryset: Any, pagination: CursorPaging.Input, request: HttpRequest, **params: Any
    ) -> dict[str, Any]:
        reader: ReaderInbox = queryset
        cursor = Cursor(request, "snapshot")
        pk, start = cursor.read(pagination.cursor) or (None, 0)
        snapshot = reader.find_snapshot(pk) or reader.list_unread()
        if pk and pk != snapshot.pk:  # It has expired. Starting again may repeat, but skips none.
            start = 0
        places = enumerate(snapshot.unmuted[start:], start)
        unread = [(at, entry) for at, entry in places if entry.paper_id not in reader.read]
        entries = [entry for _, entry in unread[: pagination.limit]]
        papers = for_api(Paper.objects.visible()).in_bulk([entry.paper_id for entry in entries])
        saved = load_titles(entry.like_id for entry in entries)
        items = [
            Explained(papers[entry.paper_id], saved.get(entry.like_id), list(entry.reasons))
            for entry in entries
            if entry.paper_id in papers
        ]
        later = unread[pagination.limit :]
        return {"items": items, "next": cursor.link([snapshot.pk, later[0][0]]) if later else None}


@router.get("inbox", response=list[SuggestionOut])
@paginate(InboxPaging)
def list_unread_papers(request: HttpRequest) -> ReaderInbox:
    """Your unread papers, the best first. Listing them does not mark them read."""
    return ReaderInbox(caller(request))


@router.post("inbox/read", response={200: ReadOut, 404: ErrorOut})
def mark_papers_read(request: HttpRequest, data: ReadIn) -> ReadOut:
    """Mark some papers read, or all. If one id is unknown, none is marked."""
    user = caller(request)
    if data.papers is not None:
        read_state.mark_read(user, find_paper_ids(data.papers))
    elif (reader := ReaderInbox(user)).month:
        snapshot = reader.list_unread()
        reader.finish(snapshot, snapshot.entries)
    return ReadOut(unread=len(ReaderInbox(user).list_unread().unmuted))


@router.get("updates", response=list[UpdateOut])
@paginate(CursorPaging)
def list_updates(request: HttpRequest) -> QuerySet[PaperChange]:
    """What has happened to your saved papers since you saved them, the newest first."""
    papers = Prefetch("paper", for_api(Paper.objects.all()))
    return list_changes(caller(request)).prefetch_related(papers)
