"""Validate records, and define the errors for an unusable reply and for one odd record."""

import re
from dataclasses import replace

from papers.arxiv.ids import parse_id
from papers.arxiv.records import Record

# In characters. arXiv allows an abstract 1,920; a list of 3,000 authors with their affiliations
# runs to about 150,000.
LIMITS = {
    "title": 2_000,
    "abstract": 20_000,
    "authors": 500_000,
    "comments": 10_000,
    "doi": 2_000,
    "journal_ref": 5_000,
    "licence": 500,
}
MAX_CATEGORIES = 50
MAX_VERSION = 9_999
# Many more odd records than this at once mean that the format has changed.
FEW_ODD = 5

# Characters that XML forbids, raw or as references. One of them would spoil a whole reply.
_NOT_XML = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]"
    r"|&#0{0,8}(?:[0-8]|1[124-9]|2[0-9]|3[01]);"
    r"|&#x0{0,8}(?:[0-8bcefBCEF]|1[0-9a-fA-F]);"
)


class BadReplyError(ValueError):
    """A reply is cut off, is an error, or is not what was asked for. It is never an empty day."""


class OddRecordError(ValueError):
    """One record cannot be taken as it is. `salvage` is what could be shown of it meanwhile."""

    def __init__(self, reason: str, arxiv_id: str = "", salvage: Record | None = None) -> None:
        super().__init__(reason)
        self.reason = reason
        self.arxiv_id = arxiv_id
        self.salvage = salvage


def require_id(identifier: str, fallback: str = "") -> tuple[str, int | None]:
    """Return a record's id and version. Raise `OddRecordError` if neither text has one."""
    if identity := parse_id(identifier) or parse_id(fallback):
        return identity
    raise OddRecordError(f"it has no arXiv id ({identifier[:80]!r})")


def check_record(record: Record) -> Record:
    """Return a record that is fit to store, or raise `OddRecordError`."""
    for name, limit in LIMITS.items():
        if len(getattr(record, name) or "") > limit:
            label = name.replace("_", " ")
            raise OddRecordError(f"its {label} field is over {limit:,} characters", record.arxiv_id)
    if not record.categories:
        raise OddRecordError("it has no arXiv category", record.arxiv_id)
    if len(record.categories) > MAX_CATEGORIES:
        raise OddRecordError(f"it has over {MAX_CATEGORIES} categories", record.arxiv_id)
    if not 1 <= record.version <= MAX_VERSION:
        raise OddRecordError(f"its version is not from 1 to {MAX_VERSION:,}", record.arxiv_id)
    if not record.title.strip():
        untitled = replace(record, title=f"arXiv:{record.arxiv_id}", second_hand=True)
        raise OddRecordError("it has no title", record.arxiv_id, salvage=untitled)
    return record


def mend_xml(body: bytes) -> bytes:
    """Replace the stray bytes and control characters that an XML parser would stop at."""
    return _NOT_XML.sub(" ", body.decode(errors="replace")).encode()
