"""Define `Record`, which every parser returns and `ingest` stores."""

from dataclasses import dataclass
from datetime import date, datetime

from papers.models import DaySource


@dataclass(frozen=True, slots=True, kw_only=True)
class Record:
    """A paper as a source gives it, in raw TeX. A field that is `None` keeps its stored value."""

    arxiv_id: str
    version: int = 1
    title: str
    abstract: str
    authors: str
    categories: tuple[str, ...]
    listed_on: date
    day_source: DaySource
    comments: str | None = None
    doi: str | None = None
    journal_ref: str | None = None
    licence: str | None = None
    submitted_at: datetime | None = None
    revised_at: datetime | None = None
    withdrawn: bool | None = None
    # A feed re-joins the authors and may lag, so its text never replaces that of the same version.
    second_hand: bool = False
