"""Serve the API for the counts behind a trend."""

from datetime import date

from django.core.exceptions import ValidationError
from django.http import HttpRequest
from ninja import Field, Query, Router, Schema
from ninja.pagination import paginate

from papers.api.errors import ApiError
from papers.api.paging import CursorPaging
from papers.search import MAX_LENGTH
from papers.trends.counts import History, Point, Step, gather
from papers.trends.topics import read_field, read_topics

router = Router(tags=["Trends"], auth=None)


class TrendIn(Schema):
    q: str = Field(
        min_length=1,
        max_length=MAX_LENGTH,
        description="Plain words are one phrase, in the title or abstract, whatever the plural, "
        "hyphen or case. With quotes, a field or an operator it is a search.",
        examples=["kv cache"],
    )
    category: str = Field(
        "", max_length=MAX_LENGTH, description="Codes such as `cs.LG`. Cross-lists count."
    )
    by: Step = Step.WEEK


class PointOut(Schema):
    start: date = Field(description="The listing’s day, the week’s Monday or the month’s first.")
    papers: int = Field(description="All the new papers in the category.")
    mentions: int = Field(description="Those that match.")


@router.get("trends", response=list[PointOut])
@paginate(CursorPaging)
def list_trend(request: HttpRequest, asked: Query[TrendIn]) -> list[Point]:
    """How many papers mention a phrase or match a search, oldest first."""
    try:
        topics, field = read_topics(asked.q), read_field(asked.category)
    except ValidationError as error:
        raise ApiError(422, "invalid", error.messages[0]) from None
    if len(topics) != 1:
        raise ApiError(422, "invalid", "q: ask for one phrase or search, with no comma.")
    return gather(History().count(topics[0], field), asked.by)
