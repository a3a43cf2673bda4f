"""What private routes share."""

from django.http import HttpRequest
from ninja.errors import AuthenticationError

from accounts.models import User
from papers.api.errors import ErrorOut


def caller(request: HttpRequest) -> User:
    if not request.user.is_authenticated:
        raise AuthenticationError
    return request.user


def refusals(*statuses: int) -> dict[int, type[ErrorOut]]:
    """A private route's errors, for its `response`: these, and 401."""
    return dict.fromkeys([401, *statuses], ErrorOut)
