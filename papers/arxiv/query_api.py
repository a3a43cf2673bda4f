"""Parse replies of arXiv's query API. They are Atom too, but give no listing day."""

from xml.etree.ElementTree import Element

from papers.arxiv.checks import BadReplyError, check_record, require_id
from papers.arxiv.dates import parse_moment
from papers.arxiv.ids import estimate_day
from papers.arxiv.records import Record
from papers.arxiv.saved_feeds import ARXIV, ATOM, text_of
from papers.models import DaySource

OPENSEARCH = "{http://a9.com/-/spec/opensearch/1.1/}"


def parse_result(entry: Element) -> Record:
    """Read one `<entry>`. Raise `BadReplyError` if it is the API's way of reporting an error."""
    identifier = text_of(entry, f"{ATOM}id")
    if "/api/errors" in identifier:
        raise BadReplyError(f"it is an error reply ({text_of(entry, f'{ATOM}summary')[:200]!r})")
    arxiv_id, stated = require_id(identifier)
    version = stated or 1
    submitted = parse_moment(text_of(entry, f"{ATOM}published"))
    categories = [*entry.iterfind(f"{ARXIV}primary_category"), *entry.iterfind(f"{ATOM}category")]
    record = Record(
        arxiv_id=arxiv_id,
        version=version,
        title=text_of(entry, f"{ATOM}title"),
        abstract=text_of(entry, f"{ATOM}summary"),
        authors=", ".join(map(_author, entry.iterfind(f"{ATOM}author"))),
        categories=tuple(dict.fromkeys(category.get("term", "") for category in categories)),
        listed_on=estimate_day(arxiv_id, submitted),
        day_source=DaySource.ESTIMATED,
        comments=text_of(entry, f"{ARXIV}comment"),
        doi=text_of(entry, f"{ARXIV}doi"),
        journal_ref=text_of(entry, f"{ARXIV}journal_ref"),
        submitted_at=submitted,
        revised_at=parse_moment(text_of(entry, f"{ATOM}updated")) if version > 1 else None,
        second_hand=True,
    )
    return check_record(record)


def _author(author: Element) -> str:
    places = [place.text for place in author.iterfind(f"{ARXIV}affiliation") if place.text]
    name = text_of(author, f"{ATOM}name")
    return f"{name} ({', '.join(places)})" if places else name
