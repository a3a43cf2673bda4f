"""Serve a group's agenda and archive, where a paper goes by its arXiv id."""

from datetime import date, datetime

from django.db.models import Prefetch, QuerySet
from django.http import HttpRequest
from ninja import Field, Query, Router, Schema, Status
from ninja.pagination import paginate
from pydantic import ConfigDict

from accounts.groups import agenda
from accounts.groups.access import editing, find_member, find_suggestion
from accounts.groups.archive import search_archive
from accounts.lib.api import caller, refusing_invalid
from accounts.library.finding import find_paper
from accounts.models import Comment, Suggestion
from accounts.models.groups import MAX_REASON_LENGTH
from papers.api.errors import ApiError
from papers.api.paging import CursorPaging
from papers.api.schemas import PaperOut, for_api
from papers.models import Paper

router = Router()

# An id may hold a slash, so the routes that go on past it must come before those that end with it.
PAPER = "groups/{group_id}/papers/{path:arxiv_id}"


class GroupPaperIn(Schema):
    model_config = ConfigDict(extra="forbid")

    reason: str = Field("", max_length=MAX_REASON_LENGTH, description="A line of why.")


class GroupPaperOut(Schema):
    paper: PaperOut
    votes: int = Field(alias="vote_count")
    reason: str
    suggested_by: str | None = Field(None, alias="suggested_by.handle")
    suggested_at: datetime = Field(alias="created_at")
    presenter: str | None = Field(None, alias="presenter.handle")
    discussed_on: date | None


class ArchiveFilters(Schema):
    q: str = Field("", max_length=300, description="Also looks in reasons and comments.")


class CommentIn(Schema):
    model_config = ConfigDict(extra="forbid")

    text: str = Field(max_length=agenda.MAX_COMMENT_LENGTH, description="It may hold TeX.")


class CommentOut(Schema):
    author: str = Field(alias="author.handle")
    text: str
    created_at: datetime


@router.get("groups/{group_id}/papers", response=list[GroupPaperOut])
@paginate(CursorPaging)
def list_agenda(request: HttpRequest, group_id: int) -> QuerySet[Suggestion]:
    """List the undiscussed papers, most votes first."""
    return _with_papers(find_member(caller(request), group_id).group.suggestions.agenda())


@router.get("groups/{group_id}/archive", response=list[GroupPaperOut])
@paginate(CursorPaging)
def list_archive(
    request: HttpRequest, group_id: int, filters: Query[ArchiveFilters]
) -> QuerySet[Suggestion]:
    """List the discussed papers, the latest meeting first."""
    with refusing_invalid():
        return _with_papers(search_archive(find_member(caller(request), group_id).group, filters.q))


@router.put(f"{PAPER}/vote", response=GroupPaperOut)
def vote(request: HttpRequest, group_id: int, arxiv_id: str) -> Suggestion:
    with editing(caller(request), group_id) as member:
        agenda.set_vote(member, find_suggestion(member, arxiv_id), wanted=True)
        return find_suggestion(member, arxiv_id)


@router.delete(f"{PAPER}/vote", response={204: None})
def take_vote_back(request: HttpRequest, group_id: int, arxiv_id: str) -> Status[None]:
    with editing(caller(request), group_id) as member:
        agenda.set_vote(member, find_suggestion(member, arxiv_id), wanted=False)
    return Status(204, None)


@router.get(f"{PAPER}/comments", response=list[CommentOut])
@paginate(CursorPaging)
def list_comments(request: HttpRequest, group_id: int, arxiv_id: str) -> QuerySet[Comment]:
    suggestion = find_suggestion(find_member(caller(request), group_id), arxiv_id)
    return suggestion.comments.select_related("author").order_by("id")


@router.post(f"{PAPER}/comments", response={201: CommentOut})
def add_comment(
    request: HttpRequest, group_id: int, arxiv_id: str, body: CommentIn
) -> Status[Comment]:
    with refusing_invalid(), editing(caller(request), group_id) as member:
        return Status(201, agenda.add_comment(member, find_suggestion(member, arxiv_id), body.text))


@router.put(PAPER, response={200: GroupPaperOut, 201: GroupPaperOut})
def suggest_paper(
    request: HttpRequest, group_id: int, arxiv_id: str, body: GroupPaperIn | None = None
) -> Status[Suggestion]:
    """Put a paper on the agenda. It starts with no votes."""
    with refusing_invalid(), editing(caller(request), group_id) as member:
        paper = find_paper(arxiv_id)
        if paper is None:
            raise ApiError(404, "not_found", "This site does not hold that paper.")
        is_new = agenda.suggest(member, paper, body.reason if body else "")
        return Status(201 if is_new else 200, find_suggestion(member, arxiv_id))


@router.delete(PAPER, response={204: None})
def remove_group_paper(request: HttpRequest, group_id: int, arxiv_id: str) -> Status[None]:
    """Remove a paper, with its votes and comments. Its suggester may, and so may the owner."""
    with editing(caller(request), group_id) as member:
        agenda.remove_paper(member, find_suggestion(member, arxiv_id).paper)
    return Status(204, None)


def _with_papers(suggestions: QuerySet[Suggestion]) -> QuerySet[Suggestion]:
    return suggestions.prefetch_related(Prefetch("paper", for_api(Paper.objects.all())))
