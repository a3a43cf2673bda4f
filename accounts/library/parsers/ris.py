"""Read an RIS file, as Zotero, Mendeley, EndNote and this site write it."""

import re
from collections.abc import Iterator
from itertools import pairwise

from rispy import RisParser

from accounts.library.parsers.entries import (
    Reference,
    build_reference,
    find_id_lines,
    keep_readers_notes,
    note_to_text,
    split_keywords,
)
from accounts.library.parsers.lists import read_loose_text

RECORD = re.compile(r"^[ \t]*TY[ \t]{1,3}-[ \t]", re.MULTILINE | re.IGNORECASE)
OUR_NAME = "Peer Revenue"  # In DP, the field for the catalogue that a record came from.

_END = re.compile(r"^[ \t]*ER[ \t]{1,3}-[ \t]*$", re.MULTILINE | re.IGNORECASE)
_FIELD = re.compile(r"[ \t]*([A-Z][A-Z0-9](?= -)|[A-Za-z][A-Za-z0-9](?=  |\t))\s{1,3}-(?:\s|$)(.*)")
_PLACES = (
    "DO", "UR", "L1", "L2", "LK", "JO", "JF", "JA", "T2", "VL", "IS", "SP", "SN", "M1", "M2", "M3",
)  # fmt: skip
_TAGS = ("TY", "TI", "T1", "AU", "A1", "AN", "DP", "KW", "N1", "RN", *_PLACES)


class _Parser(RisParser):  # type: ignore[misc]
    """Takes any spacing and letter case of a tag, and marks the lines that continue a value."""

    def parse_line(self, line: str) -> tuple[str | None, str]:
        field = _FIELD.match(line)
        return (field[1].upper(), field[2].strip()) if field else (None, f"\n{line}")


def read_ris(text: str) -> Iterator[Reference]:
    """Yield a reference for each record. One that lacks its end does not swallow the next."""
    parser = _Parser(mapping={tag: tag for tag in _TAGS}, list_tags=_TAGS, skip_unknown_tags=True)
    starts = [match.start() for match in RECORD.finditer(text)]
    yield from read_loose_text(text[: starts[0]], 1)
    number = text.count("\n", 0, starts[0]) + 1
    for start, stop in pairwise([*starts, len(text)]):
        body, *after = _END.split(text[start:stop], maxsplit=1)
        # rispy looks for "TY" at the very start of a line.
        for record in parser.parse(f"TY{body.lstrip()[2:]}\nER  - "):
            yield _read_record(record, number)
        yield from read_loose_text("".join(after), number + body.count("\n"))
        number += text.count("\n", start, stop)


def _read_record(record: dict[str, list[str]], number: int) -> Reference:
    def values(*tags: str) -> list[str]:
        lines = "\0".join(line for tag in tags for line in record.get(tag, []))
        return [value.strip() for value in lines.replace("\0\n", "\n").split("\0") if value]

    tags, notes = values("KW"), [note_to_text(note) for note in values("N1", "RN")]
    places = [*values(*_PLACES), *find_id_lines(notes)]
    if values("DP") != [OUR_NAME]:
        tags, notes = split_keywords("\n".join(tags)), keep_readers_notes(notes)
    if "UNPB" in record["TY"]:  # Our first release gave the journal as a note.
        notes = [note for note in notes if not note.startswith("Published as ")]
    return build_reference(
        number,
        title="".join(values("TI", "T1")[:1]),
        fallback_label=" ".join(places) or "Untitled",
        authors=values("AU", "A1"),
        ids=values("AN"),
        places=places,
        tags=tags,
        notes=notes,
    )
