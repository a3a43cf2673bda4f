"""The ways in which arXiv cannot be had. Each message is a sentence for an operator or reader."""


class ArxivError(Exception):
    """A request failed."""


class UnreachableError(ArxivError):
    """There was no connection at all."""


class ForbiddenError(ArxivError):
    """arXiv answered 403, and takes further requests for an attack."""


class PassingError(ArxivError):
    """A failure that is worth another try after `wait` seconds."""

    def __init__(self, message: str, wait: float = 0) -> None:
        super().__init__(message)
        self.wait = wait


class StoppedError(Exception):
    """The process was asked to stop, or another has taken over its work."""
