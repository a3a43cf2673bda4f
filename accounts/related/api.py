"""Serve related work to anyone. With a token, the reader's saved papers are left out."""

from typing import Annotated

from django.http import HttpRequest
from ninja import Field, Router, Schema
from ninja.errors import AuthenticationError
from pydantic import ConfigDict, StringConstraints

from accounts.identity.api_auth import TokenAuth
from accounts.lib.api import find_paper_ids
from papers.api.errors import ApiError, ErrorOut
from papers.api.schemas import PaperOut, for_api
from papers.models import Paper
from papers.similarity.neighbours import load_in_order
from papers.similarity.related import MAX_RELATED, MAX_SOURCES, Topic

MAX_TEXT = 20_000

router = Router(tags=["Papers"], auth=None)


class RelatedIn(Schema):
    model_config = ConfigDict(extra="forbid")

    text: str = Field(
        "",
        max_length=MAX_TEXT,
        description="An abstract or a paragraph. Its first 5,000 characters are used.",
    )
    papers: list[Annotated[str, StringConstraints(max_length=200)]] = Field(
        [], max_length=MAX_SOURCES, description="arXiv ids, in place of `text`."
    )
    limit: int = Field(20, ge=1, le=MAX_RELATED)


class RelatedPaperOut(PaperOut):
    shares: list[str] = Field(description="The most telling words that it has in common.")


class RelatedOut(Schema):
    items: list[RelatedPaperOut]
    next: None = None


@router.post("related", response={200: RelatedOut, 401: ErrorOut, 404: ErrorOut})
def find_related_papers(request: HttpRequest, body: RelatedIn) -> dict[str, list[Paper]]:
    """Papers of any date, the most related first. With a token, those you saved are left out."""
    if bool(body.text.strip()) == bool(body.papers):
        raise ApiError(422, "invalid", "Give either `text` or `papers`.")
    sources = find_paper_ids(body.papers)
    topic = Topic.of_papers(sources) if sources else Topic.of_text(body.text)
    ranked = topic.rank(body.limit, without=_list_saved(request))
    papers, shared = load_in_order(ranked, for_api(Paper.objects.all())), topic.find_shared(ranked)
    for paper in papers:
        paper.shares = shared[paper.pk]  # type: ignore[attr-defined]
    return {"items": papers}


def _list_saved(request: HttpRequest) -> list[int]:
    token = None
    if "Authorization" in request.headers and not (token := TokenAuth(only_reads=True)(request)):
        raise AuthenticationError
    request.auth = token  # type: ignore[attr-defined]  # So that no cache keeps the reply.
    return list(token.user.saved_papers.values_list("paper", flat=True)) if token else []
