"""Provide helpers for API routes that need a token: the caller, their rows and 422s."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

from django.core.exceptions import ValidationError
from django.db.models import Model, QuerySet
from django.http import HttpRequest
from ninja.errors import AuthenticationError

from accounts.models import User
from papers.api.errors import ApiError

Thing = TypeVar("Thing", bound=Model)


def caller(request: HttpRequest) -> User:
    if not request.user.is_authenticated:
        raise AuthenticationError
    return request.user


def find_own(things: QuerySet[Thing], pk: int, name: str) -> Thing:
    if thing := things.filter(pk=pk).first():
        return thing
    raise ApiError(404, "not_found", f"You have no such {name}.")


@contextmanager
def refusing_invalid() -> Iterator[None]:
    """Answer a `ValidationError` with a 422."""
    try:
        yield
    except ValidationError as error:
        raise ApiError(422, "invalid", " ".join(error.messages)) from None
