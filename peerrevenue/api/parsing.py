"""Parse API requests, and refuse text that a database cannot store."""

import json
import re
from typing import Any

from django.http import HttpRequest
from django.utils.datastructures import MultiValueDict
from ninja.parser import Parser

from papers.api.errors import ApiError

MAX_DEPTH = 20

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


class StrictParser(Parser):
    def parse_body(self, request: HttpRequest) -> dict[str, Any]:
        try:
            body = json.loads(request.body)
        except json.JSONDecodeError as error:
            raise _unreadable(f"is not JSON. {error}") from None
        except UnicodeDecodeError:
            raise _unreadable("is not UTF-8") from None
        except ValueError:
            raise _unreadable("holds a number of thousands of digits") from None
        except RecursionError:
            raise _too_deep() from None
        if not isinstance(body, dict):
            raise _unreadable("must be a JSON object")
        _check_text(body)
        return body

    def parse_querydict(
        self, data: MultiValueDict[str, str], list_fields: list[str], request: HttpRequest
    ) -> dict[str, Any]:
        """Read the query string. A blank parameter, as in `?day=`, counts as not given."""
        given = {name: [replace_nul(v) for v in values if v] for name, values in data.lists()}
        return {
            name: values if name in list_fields else values[-1]
            for name, values in given.items()
            if values
        }


def replace_nul(text: str) -> str:
    """Treat a NUL in an address as Django treats a byte that is not UTF-8."""
    return text.replace("\0", "\N{REPLACEMENT CHARACTER}")


def _check_text(value: object, field: str = "body", depth: int = 0) -> None:
    if depth > MAX_DEPTH:
        raise _too_deep()
    if isinstance(value, str) and _UNSTORABLE.search(value):
        detail = f"{field}: send plain text, with no unprintable NUL or lone surrogate."
        raise ApiError(422, "invalid", detail)
    if isinstance(value, list):
        for item in value:
            _check_text(item, field, depth + 1)
    if isinstance(value, dict):
        for name, item in value.items():
            _check_text(name, field, depth + 1)
            _check_text(item, name[:100], depth + 1)


def _too_deep() -> ApiError:
    return _unreadable(f"is nested more than {MAX_DEPTH} deep")


def _unreadable(reason: str) -> ApiError:
    return ApiError(400, "bad_request", f"The body {reason}.")
