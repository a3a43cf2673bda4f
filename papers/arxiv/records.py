"""A paper as a source describes it: what every parser yields, and what `ingest` takes."""

from dataclasses import dataclass
from datetime import date, datetime

from papers.models import DaySource


@dataclass(frozen=True, slots=True, kw_only=True)
class Record:
    """Text is raw TeX. `None` means that the source does not say, so what we hold stands."""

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
