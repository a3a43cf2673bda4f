"""arXiv ids: `2601.00001` since April 2007, and `hep-th/9901001` before."""

import re
from collections.abc import Iterable
from datetime import date, datetime

from papers.arxiv import calendar

_MONTH = r"\d\d(?:0[1-9]|1[0-2])"
_ID = re.compile(
    rf"""
    (?: (?:https?://)? (?:[a-z]+\.)? arxiv\.org/ (?:abs|pdf|html|src|format)/
      | (?: (?:https?://)? (?:dx\.)? doi\.org/ | doi:\s* )? 10\.48550/arxiv\.
      | oai:arxiv\.org:
    )?
    (?: arxiv:\s* )?
    (?: (?P<new> {_MONTH} \.\d{{4,5}} )
      | (?P<archive> [a-z]{{1,8}} (?:-[a-z]{{2,4}})? ) (?:\.[a-z-]{{2,20}})? /
        (?P<digits> {_MONTH} \d{{3}} )
    )
    (?: v (?P<version> [1-9]\d{{0,3}} ) )?
    (?:\.pdf)? /? (?:[?\#].*)?
    """,
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)


def parse_id(text: str) -> tuple[str, int | None] | None:
    """The id and version in an id of any form, an arxiv.org address or an arXiv DOI."""
    match = _ID.fullmatch(text.strip())
    if not match:
        return None
    arxiv_id = match["new"] or f"{match['archive'].lower()}/{match['digits']}"
    return arxiv_id, int(match["version"]) if match["version"] else None


def is_new_form(arxiv_id: str) -> bool:
    """New-form ids are given out in order, and as strings they sort in that order."""
    return "/" not in arxiv_id


def id_month(arxiv_id: str) -> date:
    """The first day of the month that an id names."""
    digits = arxiv_id.rpartition("/")[2]
    year = int(digits[:2])
    century = 1900 if year > 90 and not is_new_form(arxiv_id) else 2000
    return date(century + year, int(digits[2:4]), 1)


def estimate_day(arxiv_id: str, submitted: datetime | None = None) -> date:
    """The earliest day on which a paper can have been listed.

    Its id names the month of its listing's cut-off, which moderation may have put off.
    """
    by_id = calendar.earliest_listing_day(calendar.eastern(id_month(arxiv_id), datetime.min.time()))
    return max(by_id, calendar.earliest_listing_day(submitted)) if submitted else by_id


def count_gaps(ids: Iterable[str], after: str = "") -> int:
    """How many ids are missing from a run of new-form ids that should start just above `after`.

    Numbers start again each month. Without `after`, the run starts at its own lowest id.
    """
    missing, previous = 0, after
    for arxiv_id in sorted(set(ids)):
        if previous:
            same_month = previous[:4] == arxiv_id[:4]
            missing += int(arxiv_id[5:]) - (int(previous[5:]) if same_month else 0) - 1
        previous = arxiv_id
    return missing
