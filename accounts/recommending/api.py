"""Serve the API of "For you" and "Not interested", where a paper goes by its arXiv id."""

from datetime import datetime
from functools import partial

from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Field, Query, Router, Schema, Status
from ninja.pagination import paginate

from accounts.lib.api import caller, refusing_invalid
from accounts.library.finding import find_tag_or_404
from accounts.models import Dismissal
from accounts.recommending import dismissals
from accounts.recommending.suggestions import MAX_DAYS, Explained, suggest_papers
from papers.api.errors import ErrorOut
from papers.api.paging import CursorPaging
from papers.api.papers import find_paper
from papers.api.ranked import Ranked, RankedPaging
from papers.api.schemas import PaperOut, for_api
from papers.models import Paper

router = Router(tags=["For you"])


class ForYouFilters(Schema):
    tag: str = Field("", max_length=300, description="Go by this tag's papers alone.")
    days: int = Field(MAX_DAYS, ge=1, le=MAX_DAYS, description="1 is the latest listing.")


class SuggestionOut(Schema):
    paper: PaperOut
    like: str | None = Field(description="The id of the saved paper that it is closest to.")
    why: str

    @staticmethod
    def resolve_like(explained: Explained) -> str | None:
        return explained.like.arxiv_id if explained.like else None


class DismissalOut(Schema):
    id: str = Field(alias="paper.arxiv_id")
    title_text: str = Field(alias="paper.title_text")
    created_at: datetime


@router.get("for-you", response={200: list[SuggestionOut], 404: ErrorOut})
@paginate(RankedPaging)
def list_suggestions(request: HttpRequest, filters: Query[ForYouFilters]) -> Ranked:
    """Up to 200 recent papers, the best first."""
    user = caller(request)
    tag = find_tag_or_404(user, filters.tag) if filters.tag.strip() else ""
    found = suggest_papers(user, tag=tag, days=filters.days)
    return Ranked(found.paper_ids, partial(found.explain, papers=for_api(Paper.objects.all())))


@router.get("not-interested", response=list[DismissalOut])
@paginate(CursorPaging)
def list_dismissed_papers(request: HttpRequest) -> QuerySet[Dismissal]:
    return dismissals.list_dismissals(caller(request)).select_related("paper")


@router.put(
    "not-interested/{arxiv:id}",
    response={200: DismissalOut, 201: DismissalOut},
)
def dismiss_paper(request: HttpRequest, id: str) -> Status[Dismissal]:  # noqa: A002
    """Take a paper out of Today and For you, and rank those like it lower."""
    with refusing_invalid():
        dismissal, is_new = dismissals.dismiss_paper(caller(request), find_paper(id))
    return Status(201 if is_new else 200, dismissal)


@router.delete("not-interested/{arxiv:id}", response={204: None})
def restore_paper(request: HttpRequest, id: str) -> Status[None]:  # noqa: A002
    dismissals.restore_paper(caller(request), find_paper(id))
    return Status(204, None)
