"""Describe why a file, or one record in it, cannot be imported."""

from dataclasses import dataclass


class BadFileError(ValueError):
    """The file cannot be read, or no further. The message completes "FILE: …"."""


class CutOffError(BadFileError):
    def __init__(self, where: str) -> None:
        super().__init__(f"it is cut off {where}")


@dataclass(frozen=True, slots=True)
class Refusal:
    """One record or row that was left out. `subject` is its arXiv id or its word, if known."""

    line: int
    reason: str
    subject: str = ""

    def __str__(self) -> str:
        subject = f" ({self.subject})" if self.subject else ""
        return f"line {self.line}{subject}: {self.reason}"
