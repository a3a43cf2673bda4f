"""Parse papers in JSON: those of arXiv's bulk snapshot, and plainer ones with `announced`."""

import re
from collections.abc import Mapping
from datetime import date, datetime

from papers.arxiv.checks import OddRecordError, check_record, require_id
from papers.arxiv.dates import parse_moment
from papers.arxiv.ids import estimate_day
from papers.arxiv.records import Record
from papers.models import DaySource

# JSON can spell characters that no database will store.
_UNSTORABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff]")
_VERSION = re.compile(r"v?([0-9]{1,9})")


def parse_object(value: object) -> Record:
    """Read one paper. Raise `OddRecordError` if it is unfit."""
    if not isinstance(value, dict):
        raise OddRecordError("it is not a JSON object")
    fields = {key.strip().lower(): item for key, item in value.items()}
    arxiv_id, version = require_id(_text(fields, "id") or "")
    try:
        return check_record(_make_record(fields, arxiv_id, version))
    except OddRecordError as error:
        raise OddRecordError(error.reason, arxiv_id) from None


def _make_record(fields: Mapping[str, object], arxiv_id: str, version: int | None) -> Record:
    abstract = _text(fields, "abstract")
    if abstract is None:
        raise OddRecordError("it has no abstract")
    versions = _versions(fields)
    submitted = _created(versions[0]) if versions else None
    announced = _announced(fields)
    estimate = estimate_day(arxiv_id, submitted)
    if touched := parse_moment(_text(fields, "update_date") or ""):
        estimate = min(estimate, touched.date())
    return Record(
        arxiv_id=arxiv_id,
        version=_number(versions[-1] if versions else fields) or version or len(versions) or 1,
        title=_text(fields, "title") or "",
        abstract=abstract,
        authors=_text(fields, "authors", joiner=", ") or "",
        categories=tuple(re.findall(r"[^\s,;]+", _text(fields, "categories", joiner=" ") or "")),
        listed_on=announced or estimate,
        day_source=DaySource.OBSERVED if announced else DaySource.ESTIMATED,
        comments=_text(fields, "comments"),
        doi=_text(fields, "doi"),
        journal_ref=_text(fields, "journal-ref"),
        licence=_text(fields, "license"),
        submitted_at=submitted,
        revised_at=_created(versions[-1]) if len(versions) > 1 else None,
    )


def _text(fields: Mapping[str, object], name: str, joiner: str = "") -> str | None:
    """Return a text field. With a `joiner`, accept a list of texts too."""
    value = fields.get(name)
    if joiner and isinstance(value, list) and all(isinstance(item, str) for item in value):
        value = joiner.join(filter(None, map(str.strip, value)))
    if value is None:
        return None
    if not isinstance(value, str):
        expected = "text, or a list of texts" if joiner else "text in quotes"
        raise OddRecordError(f"its {name} field must be {expected}")
    return _UNSTORABLE.sub(" ", value).strip()


def _announced(fields: Mapping[str, object]) -> date | None:
    if not (text := _text(fields, "announced")):
        return None
    # arXiv announces at 20:00 in New York, which in UTC is already the listing day.
    if not (moment := parse_moment(text.replace("/", "-"))):
        raise OddRecordError(f"its announced day, {text[:40]!r}, is not a date like 2026-08-14")
    return moment.date()


def _versions(fields: Mapping[str, object]) -> list[Mapping[str, object]]:
    versions = fields.get("versions") or []
    if not isinstance(versions, list):
        raise OddRecordError("its versions field must be a list")
    # Early snapshots have bare labels: ["v1", "v2"].
    return [item if isinstance(item, dict) else {"version": item} for item in versions]


def _number(version: Mapping[str, object]) -> int | None:
    label = version.get("version")
    match = _VERSION.fullmatch(str(label)) if isinstance(label, str | int) else None
    return int(match[1]) if match else None


def _created(version: Mapping[str, object]) -> datetime | None:
    return parse_moment(_text(version, "created") or "")
