"""The one shape of an API error."""

from ninja import Schema


class ErrorOut(Schema):
    code: str
    detail: str


class ApiError(Exception):
    """Raised by a route, never by domain code, to answer with an error."""

    def __init__(self, status: int, code: str, detail: str, **extra: object) -> None:
        super().__init__(detail)
        self.status, self.code, self.detail, self.extra = status, code, detail, extra
