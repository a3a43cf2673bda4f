"""Read JSON lines, indented objects or one array, and yield values with their line numbers."""

import json
import re
from collections.abc import Iterable, Iterator

from papers.importing.problems import BadFileError, CutOffError, Refusal

# In characters. A record with 3,000 authors, parsed and not, runs to about 300,000.
MAX_RECORD = 2_000_000
# A line of this length is no record gone wrong, so there is no use in looking for its end.
MAX_SKIPPED = 50_000_000

_REMARKS = ("#", "//", "```")
_DECODER = json.JSONDecoder(strict=False)
_NOT_LINES = re.compile(r"""\s*(\[ | \{[ \t]*\n\s*")""", re.VERBOSE)
_BETWEEN_VALUES = re.compile(r"[\s,\[\]\ufeff]*")


def read_values(head: str, chunks: Iterator[str]) -> Iterator[tuple[int, object] | Refusal]:
    """Yield each value with the number of its first line."""
    return _read_run(chunks) if _NOT_LINES.match(head) else _read_lines(chunks)


def _read_lines(chunks: Iterable[str]) -> Iterator[tuple[int, object] | Refusal]:
    for number, line in enumerate(_split_lines(chunks), 1):
        if line is None:
            yield Refusal(number, f"it is over {MAX_RECORD:,} characters long")
        # Files that were joined keep a byte-order mark each.
        elif text := line.lstrip("\ufeff").strip().removesuffix(",").removesuffix("\x1a"):
            if text.startswith(_REMARKS):
                continue
            try:
                yield number, _DECODER.decode(text)
            except (ValueError, RecursionError) as error:
                if not line.endswith("\n") and text.startswith("{") and _ends_early(error):
                    raise CutOffError(f"in line {number}") from error
                yield Refusal(number, _describe(error))


def _split_lines(chunks: Iterable[str]) -> Iterator[str | None]:
    """Yield lines with their ends, and None for each that is too long to hold."""
    line, length = "", 0
    for chunk in chunks:
        *ends, start = chunk.split("\n")
        for end in ends:
            yield f"{line}{end}\n" if length + len(end) <= MAX_RECORD else None
            line, length = "", 0
        length += len(start)
        if length > MAX_SKIPPED:
            raise BadFileError(f"it has a line of over {MAX_SKIPPED:,} characters")
        line = line + start if length <= MAX_RECORD else ""
    yield line if length <= MAX_RECORD else None


def _read_run(chunks: Iterable[str]) -> Iterator[tuple[int, object]]:
    """Read values that span lines. One bad value ends the file, since no line is a safe restart."""
    text, line, open_arrays = "", 1, 0
    failure: Exception = ValueError()
    for chunk in chunks:
        text, at = text + chunk, 0
        while gap := _BETWEEN_VALUES.match(text, at):
            line += gap[0].count("\n")
            open_arrays += gap[0].count("[") - gap[0].count("]")
            at = gap.end()
            try:
                value, end = _DECODER.raw_decode(text, at)
            except (ValueError, RecursionError) as error:
                failure = error
                break
            yield line, value
            line += text.count("\n", at, end)
            at = end
        text = text[at:]
        if not _ends_early(failure):
            raise BadFileError(f"the record at line {line} is unreadable: {_describe(failure)}")
        if len(text) > MAX_RECORD:
            raise BadFileError(f"the record at line {line} is over {MAX_RECORD:,} characters long")
    if text or open_arrays > 0:
        raise CutOffError(f"at line {line}")


def _ends_early(error: Exception) -> bool:
    """Tell whether more text could mend the error. A cut can fall inside `false` or an escape."""
    return isinstance(error, json.JSONDecodeError) and (
        error.msg.startswith("Unterminated") or len(error.doc) - error.pos <= len(r"\u0000")
    )


def _describe(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"it is not JSON ({error.msg.removesuffix(' at').lower()} at column {error.colno})"
    return "it is nested too deeply, or has a number that is too long"
