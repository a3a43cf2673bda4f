"""Define the errors of fetching. Each message is worded for an operator or a reader."""


class ArxivError(Exception):
    """A request failed. `status` is the reply's HTTP status, if that was the fault."""

    def __init__(self, message: str, *, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class UnreachableError(ArxivError):
    """There was no connection at all."""


class ForbiddenError(ArxivError):
    """arXiv answered 403, and takes further requests for an attack."""


class WrongClockError(ArxivError):
    """This machine's clock is far from arXiv's, so nothing may be decided by it."""


class TemporaryError(ArxivError):
    """A failure that is worth another try after `wait` seconds."""

    def __init__(self, message: str, wait: float = 0, *, status: int | None = None) -> None:
        super().__init__(message, status=status)
        self.wait = wait


class ConnectTimeoutError(TemporaryError, UnreachableError):
    """No connection was made in time."""


class StoppedError(Exception):
    """The process was asked to stop, or another has taken over its work."""
