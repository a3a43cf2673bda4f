"""Read a list or a CSV table of words, as editors and spreadsheets save them. Needs no database."""

import csv
import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from io import BytesIO, StringIO
from itertools import islice
from json import detect_encoding
from typing import NamedTuple

from django.core.exceptions import ValidationError

from papers.catalogue.term_validation import Definition, identify, tidy, validate_word
from papers.importing.problems import BadFileError, Refusal
from papers.importing.streams import read_bytes
from papers.lib.decoding import decode
from papers.models.categories import Group

MAX_BYTES = 5_000_000
MAX_ROWS = 20_000
MAX_TITLE_ROWS = 20

DELIMITERS = ",;\t|"
COLUMNS = {
    "word": ("word", "words", "term", "terms", "keyword", "keywords"),
    "forms": ("forms", "form", "other forms", "variants"),
    "except": ("except", "exception", "exceptions"),
    "field": ("field",),
    "only_in": ("only in", "onlyin"),
    "case_sensitive": ("case sensitive", "casesensitive"),
}
YES = {"yes", "y", "true", "t", "1", "x", "on", "wahr", "vrai", "verdadero"}
NO = {"no", "n", "false", "f", "0", "off", "falsch", "faux", "falso"}

_HEADINGS = {heading: column for column, headings in COLUMNS.items() for heading in headings}
_FIELDS = {label.casefold(): code for code, label in Group.choices}
_SAVE_AS = "save it as “CSV UTF-8” first"
_NOT_TEXT = {
    rb"PK\x03\x04": f"an Excel (.xlsx) or OpenDocument workbook, or a zip archive; {_SAVE_AS}",
    rb"\xd0\xcf\x11\xe0": f"an old Excel (.xls) workbook; {_SAVE_AS}",
    rb"\{\\rtf": "rich text (.rtf); save it as plain text first",
}
_MARKUP = re.compile(r'\s*(<[?!a-zA-Z]|\{\s*"|\[\s*[{"])')
_SEP_LINE = re.compile(r'"?sep=(.)"?[,;\t ]*(?=\n|$)', re.IGNORECASE)
_COMMENT = re.compile(r"```|#(?![A-Z/0]+[?!]$|N/A$)")
_BULLET = re.compile(r"^(?:[-*•–]|\d{1,5}[.)])\s+")
_IN_CELL = re.compile(r"[|;,\n\t]")
_NOTHING = {"-", "–", "—", "n/a", "null"}


class _Line(NamedTuple):
    number: int
    cells: list[str]


@dataclass(frozen=True)
class WordRow:
    """One word of a file. `states_case` tells a case_sensitive of "no" from an empty cell."""

    line: int
    word: Definition
    states_case: bool = False


@dataclass
class WordFile:
    """A file's words and refused rows. `notes` are the guesses made, for a curator to check."""

    rows: list[WordRow] = field(default_factory=list)
    refusals: list[Refusal] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def read_words(data: bytes) -> WordFile:
    """Parse a file of words. Raise `BadFileError` if none of it can be read."""
    file = WordFile()
    text = _decode(data, file.notes)
    delimiters = DELIMITERS
    if stated := _SEP_LINE.match(text):
        text, delimiters = text[stated.end() :], stated[1]
    delimiter, header = _find_header(text, delimiters)
    lines = list(islice(_split(text, delimiter), MAX_ROWS + MAX_TITLE_ROWS + 1))
    columns = ["word"]
    if header:
        columns = _name_columns(header, file.notes)
        if lines[0].number < header.number:
            file.notes.append(f"What stands above the header in line {header.number} was skipped.")
        lines = [
            line for line in lines if line.number > header.number and line.cells != header.cells
        ]
    if len(lines) > MAX_ROWS:
        raise BadFileError(f"it has over {MAX_ROWS:,} rows")
    if not lines:
        raise BadFileError("it has no words in it")
    if not header and sum(map(_has_several_cells, lines)) * 2 > len(lines):
        raise BadFileError(
            "it has several columns but no header; start it with a row such as "
            "word,forms,except, or put one word on each line"
        )
    _read_rows(lines, columns, file)
    return file


def _decode(data: bytes, notes: list[str]) -> str:
    for signature, kind in _NOT_TEXT.items():
        if re.match(signature, data):
            raise BadFileError(f"it is {kind}")
    content = bytearray()
    for chunk in read_bytes(BytesIO(data)):
        content += chunk
        if max(len(content), len(data)) > MAX_BYTES:
            raise BadFileError(f"it is over {MAX_BYTES // 10**6} MB")
    encoding = detect_encoding(content)
    try:
        content.decode(encoding)
    except UnicodeDecodeError:
        if not encoding.startswith("utf-8"):
            raise BadFileError(f"it is cut off, or is damaged {encoding.upper()}") from None
        notes.append(
            f"It is not UTF-8, so it was read as Windows-1252. If that is wrong, {_SAVE_AS}."
        )
    text = re.sub(r"\r+\n?", "\n", decode(bytes(content))).replace("\ufeff", "").rstrip("\0\x1a")
    if "\0" in text:
        raise BadFileError("it is not text")
    if _MARKUP.match(text):
        raise BadFileError("it is XML, HTML or JSON, not a list of words or a CSV file")
    return text


def _split(text: str, delimiter: str) -> Iterator[_Line]:
    """Yield the rows that are neither empty nor comments, each with its line number."""
    # A comment is no row, so a stray quotation mark in it must not open a cell.
    text = re.sub(r"^# .*", "", text, flags=re.MULTILINE) if '"' in text else text
    # If a quoted cell is left open, it swallows this last line.
    reader = csv.reader(StringIO(f"{text}\n\x1a"), delimiter=delimiter, skipinitialspace=True)
    number = 1
    try:
        for cells in reader:
            if cells == ["\x1a"]:
                return
            if cells and cells[-1].endswith("\n\x1a"):
                raise BadFileError(
                    f"it is cut off, or a quotation mark in line {number} is not closed"
                )
            cells = [cell.strip() for cell in cells]
            if any(map(tidy, cells)) and not _is_comment(cells):
                yield _Line(number, cells)
            number = reader.line_num + 1
    except csv.Error as error:
        raise BadFileError(f"line {number} cannot be read ({error})") from error


def _is_comment(cells: Sequence[str]) -> bool:
    """Tell a comment from a header whose first column, of row numbers, is named "#"."""
    return bool(_COMMENT.match(cells[0])) and (cells[0] != "#" or not any(cells[1:]))


def _find_header(text: str, delimiters: str) -> tuple[str, _Line | None]:
    """Return the delimiter that finds most known columns in an early row, and that row."""
    best: tuple[str, _Line | None] = (delimiters[0], None)
    most = 0
    for delimiter in delimiters:
        for place, line in enumerate(_first_lines(text, delimiter)):
            columns = {_column(cell) for cell in line.cells} - {""}
            # In a plain list, "word" may be just one of the words. A title stands apart.
            is_heading = (
                place == 0 or sum(map(bool, line.cells)) > 1 or _follows_gap(text, line, place)
            )
            if "word" in columns and is_heading and len(columns) > most:
                best, most = (delimiter, line), len(columns)
            elif "word" not in columns and len(columns) > 1 and not most:
                raise BadFileError(f"its header, in line {line.number}, has no column named word")
    return best


def _first_lines(text: str, delimiter: str) -> list[_Line]:
    """Return the first rows. Errors are ignored, since the delimiter may be the wrong one."""
    lines: list[_Line] = []
    with suppress(BadFileError):
        lines.extend(islice(_split(text, delimiter), MAX_TITLE_ROWS))
    return lines


def _follows_gap(text: str, line: _Line, place: int) -> bool:
    return place <= 3 and not text.split("\n", line.number)[line.number - 2].strip(
        DELIMITERS + ' "'
    )


def _column(heading: str) -> str:
    return _HEADINGS.get(" ".join(re.findall(r"[a-z]+", heading.lower().partition("(")[0])), "")


def _name_columns(header: _Line, notes: list[str]) -> list[str]:
    """Return each column's standard name: "?" if it is unknown, and "" if it has no heading."""
    columns = [_column(cell) or ("?" if cell else "") for cell in header.cells]
    for column in ("word", "field", "case_sensitive"):
        if columns.count(column) > 1:
            raise BadFileError(f"its header, in line {header.number}, has two columns for {column}")
    if unknown := [cell[:40] for cell in header.cells if cell and not _column(cell)]:
        notes.append(f"These columns were ignored: {', '.join(map(repr, unknown[:20]))}.")
    return columns


def _has_several_cells(line: _Line) -> bool:
    return sum(bool(part.strip()) for cell in line.cells for part in _IN_CELL.split(cell)) > 1


def _read_rows(lines: Sequence[_Line], columns: Sequence[str], file: WordFile) -> None:
    first_rows: dict[str, WordRow] = {}
    for line in lines:
        try:
            row = _read_row(line, columns)
        except ValidationError as error:
            file.refusals.append(Refusal(line.number, " ".join(error.messages)))
            continue
        first = first_rows.setdefault(identify(row.word.name), row)
        if first is row or replace(row.word, name=first.word.name) == first.word:
            file.rows.append(row)
        else:
            reason = f"Line {first.line} defines this word differently. Merge the two rows."
            file.refusals.append(Refusal(line.number, reason, row.word.name))


def _read_row(line: _Line, columns: Sequence[str]) -> WordRow:
    def read(column: str) -> list[str]:
        cells = (cell for name, cell in zip(columns, line.cells, strict=False) if name == column)
        parts = (tidy(part) for cell in cells for part in _IN_CELL.split(_unwrap(cell)))
        return [part for part in parts if part and part.lower() not in _NOTHING]

    if len(columns) == 1:
        line = _Line(line.number, [",".join(line.cells)])
    if any(line.cells[len(columns) :]):
        raise ValidationError("It has more cells than the header. Put | between a word's forms.")
    names = read("word")
    if len(names) > 1:
        shown = ", ".join(names)[:60]
        raise ValidationError(
            f"{shown!r} is several words. Give each its own line, or use a forms column."
        )
    answer = _label(read("case_sensitive"))
    if answer and answer not in YES | NO:
        raise ValidationError(f"case_sensitive must be yes, no or empty, not {answer[:40]!r}.")
    group = _label(read("field"))
    word = validate_word(
        _BULLET.sub("", names[0]) if names else "",
        read("forms"),
        read("except"),
        case_sensitive=answer in YES,
        field=_FIELDS.get(group, group),
        only_in=[_FIELDS.get(label := _label([part]), label) for part in read("only_in")],
    )
    return WordRow(line.number, word, states_case=bool(answer))


def _label(parts: Sequence[str]) -> str:
    return unicodedata.normalize("NFKC", " ".join(parts)).casefold().removesuffix(".")


def _unwrap(cell: str) -> str:
    """Remove the quoting that keeps a spreadsheet from converting a cell, such as ="text"."""
    wrapped = re.fullmatch(r"""="(.*)"|'(.*)'|'([-+=@].*)""", cell, re.DOTALL)
    return "".join(filter(None, wrapped.groups())) if wrapped else cell
