"""Define the result of one of `doctor`'s checks."""

from enum import StrEnum
from typing import NamedTuple


class Level(StrEnum):
    OK = "ok"
    NOTE = "note"  # Worth knowing, but normal on some sites or on some days.
    FAIL = "FAIL"


class Result(NamedTuple):
    level: Level
    subject: str
    text: str
