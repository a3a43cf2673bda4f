"""Provide helpers for API routes: the caller, their rows, papers by id, and 422s."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

from django.core.exceptions import ValidationError
from django.db.models import Model, QuerySet
from django.http import HttpRequest
from ninja.errors import AuthenticationError

from accounts.models import User
from papers.api.errors import ApiError
from papers.arxiv.ids import parse_id
from papers.models import Paper

Thing = TypeVar("Thing", bound=Model)


def caller(request: HttpRequest) -> User:
    if not request.user.is_authenticated:
        raise AuthenticationError
    return request.user


def find_own(things: QuerySet[Thing], pk: int, name: str) -> Thing:
    if thing := things.filter(pk=pk).first():
        return thing
    raise ApiError(404, "not_found", f"You have no such {name}.")


def find_paper_ids(references: list[str]) -> list[int]:
    """Return the primary keys of the papers that some arXiv ids name. An unknown one is a 404."""
    arxiv_ids = {text: parsed[0] if (parsed := parse_id(text)) else "" for text in references}
    papers = Paper.objects.visible().filter(arxiv_id__in=set(arxiv_ids.values()))
    found = dict(papers.values_list("arxiv_id", "pk"))
    for text, arxiv_id in arxiv_ids.items():
        if arxiv_id not in found:
            raise ApiError(404, "not_found", f"papers: we do not hold “{text}”.")
    return list(found.values())


@contextmanager
def refusing_invalid() -> Iterator[None]:
    """Answer a `ValidationError` with a 422."""
    try:
        yield
    except ValidationError as error:
        raise ApiError(422, "invalid", " ".join(error.messages)) from None
