"""Read a CSV file, whose columns are known by their headers."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from accounts.library.parsers.entries import (
    Reference,
    build_reference,
    keep_readers_notes,
    make_label,
    note_to_text,
)
from accounts.library.parsers.lists import read_loose_text
from markets.display.spreadsheets import undo_defuse
from papers.arxiv.ids import find_ids

SEPARATORS = ",;\t|"
MAX_LINES_ABOVE_HEADER = 30
MAX_HEADER_LENGTH = 10_000

# What a column holds, by its header in small letters and without spaces or signs.
_HEADERS = {
    "id": "id arxiv arxivid eprint identifier accessionnumber",
    "place": """url urls link links arxivurl arxivlink pdf pdfurl doi extra archiveid number
        archivelocation journal publicationtitle volume linkattachments""",
    "title": "title documenttitle articletitle papertitle",
    "author": "author authors",
    "tags": "tag tags manualtags keywords labels groups",
    "note": "note notes researchnotes annotation",
    "saved": "saved",
    "prose": "abstract abstractnote summary comment comments",
}
_ROLES = {header: role for role, headers in _HEADERS.items() for header in headers.split()}
# Zotero joins an entry's notes with "; ".
_BETWEEN_NOTES = re.compile(r"(?<=</p>); |(?<=</div>); |; (?=<p>|<div )")

csv.field_size_limit(2**30)  # A note of Zotero's may hold a whole image.


class Header(NamedTuple):
    line: int
    separator: str
    roles: list[str]


def find_header(text: str) -> Header | None:
    """Return the line near the top that names the most known columns, if it names two."""
    lines = text.split("\n", MAX_LINES_ABOVE_HEADER + 1)[: MAX_LINES_ABOVE_HEADER + 1]
    headers = [
        Header(number, separator, _read_roles(line[:MAX_HEADER_LENGTH], separator))
        for number, line in enumerate(lines, start=1)
        for separator in SEPARATORS
        if not find_ids(line[:MAX_HEADER_LENGTH])
    ]
    usable = [header for header in headers if {"id", "place", "title"} & set(header.roles)]
    best = max(usable, key=_count_known, default=None)
    return best if best and _count_known(best) > 1 else None


def read_table(text: str, header: Header) -> Iterator[Reference]:
    *above, body = f"{text}\n".split("\n", header.line)
    yield from read_loose_text("\n".join(above[:-1]), 1)
    rows = csv.reader(
        io.StringIO(body), delimiter=header.separator, skipinitialspace=True, strict=True
    )
    while True:
        number = header.line + rows.line_num + 1
        try:
            row = next(rows)
        except StopIteration:
            return
        except csv.Error:
            lines = f"lines {number} to {header.line + rows.line_num}"
            problem = f"A quotation mark is missing or out of place, so {lines} are not read."
            yield Reference(make_label(number, "A row of the table"), problem=problem)
        else:
            is_header_again = list(map(_find_role, row)) == header.roles
            if any(map(str.isalnum, "".join(row))) and not is_header_again:
                yield _read_row(row, header.roles, number)


def _read_roles(line: str, separator: str) -> list[str]:
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    return list(map(_find_role, cells))


def _find_role(header: str) -> str:
    return _ROLES.get(re.sub(r"[\W_]", "", header[:50]).lower(), "")


def _count_known(header: Header) -> int:
    return sum(map(bool, header.roles))


def _read_row(row: list[str], roles: list[str], number: int) -> Reference:
    cells = defaultdict(list)
    for role, cell in zip([*roles, *[""] * len(row)], row, strict=False):
        if cell := undo_defuse(cell).strip():
            cells[role].append(cell)
    tags, notes = cells["tags"], cells["note"]
    if "saved" not in roles:  # Only our own export has that column, and it needs no cleaning.
        tags = [re.sub(r"[;\n]", ",", cell) for cell in tags]
        pieces = (piece for note in notes for piece in _BETWEEN_NOTES.split(note))
        notes = keep_readers_notes(map(note_to_text, pieces))
    # Under a header that we do not know, only a cell with nothing else in it can name the paper.
    lone_words = [cell for cell in cells[""] if " " not in cell]
    if {"id", "place"}.isdisjoint(roles):
        cells["id"] = [arxiv_id for word in lone_words for arxiv_id in find_ids(word)]
    return build_reference(
        number,
        title="".join(cells["title"][:1]),
        fallback_label=" ".join(row),
        authors=cells["author"],
        ids=cells["id"],
        places=sorted(cells["place"], key=lambda cell: " " in cell) + lone_words,
        tags=tags,
        notes=notes,
    )
