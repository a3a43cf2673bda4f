"""Read arXiv ids: `2601.00001` since April 2007, and `hep-th/9901001` before."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import date, datetime
from urllib.parse import unquote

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

# The archives that gave out old-form ids.
_ARCHIVE = r"""acc-phys | adap-org | alg-geom | ao-sci | astro-ph | atom-ph | bayes-an | chao-dyn
    | chem-ph | cmp-lg | comp-gas | cond-mat | cs | dg-ga | funct-an | gr-qc | hep-(?:ex|lat|ph|th)
    | math-ph | math | mtrl-th | nlin | nucl-(?:ex|th) | patt-sol | physics | plasm-ph | q-alg
    | q-bio | quant-ph | solv-int | supr-con"""
_ID_IN_TEXT = re.compile(
    rf"""
    (?: (?<!\d) (?P<month> {_MONTH} ) \. (?P<number> \d{{4,5}} )
      | (?<![a-z]) (?P<archive> {_ARCHIVE} ) (?:\.[a-z-]{{2,20}})? / (?:papers/\d{{4}}/)?
        (?P<digits> {_MONTH} \d{{3}} )
    )
    (?! \d | \.\d )
    """,
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
# NASA ADS writes 2026arXiv260100001L, and DBLP writes corr/abs-2601-00001.
_RESPELT = re.compile(r"(?:\d{4}arXiv|corr/abs-)(\d{4})[.-]?(\d{4,5})(?!\d)")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060\ufeff]")
_NOT_IN_A_LINK = re.compile(r"[^\w./:~%?=&#@+-]", re.ASCII)
_NAMES_ARXIV = re.compile(r"arxiv|ar5iv|alphaxiv|(?:^|/)(?:abs|papers?|overview)/$")
_MAX_LINK_LENGTH = 200


def find_ids(text: str) -> list[str]:
    """Return the distinct arXiv ids in any text: a list, a citation, or links to any site.

    A number that is part of something else, such as a journal's DOI, is not taken for an id.
    """
    text = _INVISIBLE.sub("", unicodedata.normalize("NFKC", unquote(text)))
    if whole := parse_id(text) if len(text.split()) == 1 else None:
        return [whole[0]]
    text = _RESPELT.sub(r" arXiv:\1.\2", text)
    ids = (
        f"{match['archive'].lower()}/{match['digits']}" if match["archive"] else match[0]
        for match in _ID_IN_TEXT.finditer(text)
        if _is_reference(match)
    )
    return list(dict.fromkeys(ids))


def _is_reference(match: re.Match[str]) -> bool:
    """Judge what looks like an id by the link or word that leads up to it."""
    before = match.string[max(0, match.start() - _MAX_LINK_LENGTH) : match.start()].lower()
    lead = _NOT_IN_A_LINK.split(before.replace(": ", ":"))[-1].rpartition("://")[2]
    if "vixra" in lead:  # Another archive, whose ids and addresses look the same.
        return False
    if re.search(r"\d{4}.*[?#]", lead):  # The query or fragment of a link to another paper.
        return False
    if _NAMES_ARXIV.search(lead):
        return True
    if "/" in lead or re.search(r"(?:[a-z]|\d[.-])$", lead):
        return False
    # Nothing says that it is an id, so it must be one that arXiv could have given out.
    month, number = match["month"], match["number"]
    return not month or (month >= "0704" and len(number) == (5 if month >= "1501" else 4))


def parse_id(text: str) -> tuple[str, int | None] | None:
    """Return the id and version, if the text is just an id, an arxiv.org address or arXiv's DOI."""
    match = _ID.fullmatch(text.strip())
    if not match:
        return None
    arxiv_id = match["new"] or f"{match['archive'].lower()}/{match['digits']}"
    return arxiv_id, int(match["version"]) if match["version"] else None


def is_new_form(arxiv_id: str) -> bool:
    """Tell whether an id has the new form. These sort as strings in the order of their issue."""
    return "/" not in arxiv_id


def id_month(arxiv_id: str) -> date:
    """Return the first day of the month that an id names."""
    digits = arxiv_id.rpartition("/")[2]
    year = int(digits[:2])
    century = 1900 if year > 90 and not is_new_form(arxiv_id) else 2000
    return date(century + year, int(digits[2:4]), 1)


def estimate_day(arxiv_id: str, submitted: datetime | None = None) -> date:
    """Return the earliest day on which a paper can have been listed.

    Its id names the month of its listing's cut-off, which moderation may have put off.
    """
    by_id = calendar.earliest_listing_day(calendar.eastern(id_month(arxiv_id), datetime.min.time()))
    return max(by_id, calendar.earliest_listing_day(submitted)) if submitted else by_id


def count_gaps(ids: Iterable[str], after: str = "") -> int:
    """Count the ids missing from a run of new-form ids that should start just above `after`.

    Numbers start again each month. Without `after`, the run starts at its own lowest id.
    """
    missing, previous = 0, after
    for arxiv_id in sorted(set(ids)):
        if previous:
            same_month = previous[:4] == arxiv_id[:4]
            missing += int(arxiv_id[5:]) - (int(previous[5:]) if same_month else 0) - 1
        previous = arxiv_id
    return missing
