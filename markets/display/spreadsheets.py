"""Write CSV downloads that a spreadsheet opens as data and never runs."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal

from django.http import HttpResponse
from django.utils.http import content_disposition_header

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]")


def csv_response(name: str, head: Sequence[str], rows: Iterable[Sequence[object]]) -> HttpResponse:
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(head)
    writer.writerows(map(_cell, row) for row in rows)
    text = out.getvalue()
    # Excel misreads accents without a byte-order mark, and many scripts trip over one.
    body = text.encode("ascii" if text.isascii() else "utf-8-sig")
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(body, "text/csv; charset=utf-8", headers=headers)


def _cell(value: object) -> object:
    if isinstance(value, Decimal):
        return f"{value:f}"
    return defuse(value) if isinstance(value, str) else value


def defuse(text: str) -> str:
    """Put an apostrophe before a cell that a spreadsheet would run as a formula."""
    # A cell's own apostrophes get one more, so that `undo_defuse` can tell them from ours.
    return f"'{text}" if _FORMULA.match(text.lstrip("'")) else text


def undo_defuse(text: str) -> str:
    return text.removeprefix("'") if _FORMULA.match(text.lstrip("'")) else text
