"""Define the API's error response, and the exceptions that routes raise to send one."""

from ninja import Field, Schema


class ErrorOut(Schema):
    code: str = Field(description="For a program to act on.")
    detail: str = Field(description="For a person to read. Its wording may change.")


class ApiError(Exception):
    """Raised by a route, never by domain code, to answer with an error."""

    def __init__(self, status: int, code: str, detail: str, **extra: object) -> None:
        super().__init__(detail)
        self.status, self.code, self.detail, self.extra = status, code, detail, extra


class RateLimitedError(ApiError):
    def __init__(self, rule: str, wait: int) -> None:
        super().__init__(429, "rate_limited", f"{rule} Try again in {wait} s.")
        self.wait = wait
