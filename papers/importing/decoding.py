"""From a stream of bytes to chunks of text, without seeking, so that a pipe does as well."""

import codecs
import re
import zlib
from collections.abc import Iterable, Iterator
from functools import partial
from io import IncrementalNewlineDecoder
from itertools import chain
from typing import IO, AnyStr

from papers.importing.problems import BadFileError, CutOffError

CHUNK = 2**16
HEAD = 1024
GZIP = b"\x1f\x8b"

# UTF-32's marks come first, since one of them starts like UTF-16's.
MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
OTHER_FILES = {
    rb"PK\x03\x04": "a zip archive; unpack it first",
    rb"BZh\d1AY": "compressed with bzip2; unpack it first",
    rb"\xfd7zXZ": "compressed with xz; unpack it first",
    rb"\x28\xb5\x2f\xfd": "compressed with zstd; unpack it first",
    rb".{257}ustar[\0 ]": "a tar archive; unpack it first",
    rb"\x1f\x8b": "gzipped twice; unpack it first",
    rb"%PDF-": "a PDF",
    rb"PAR1[^ -~\s]": "a Parquet file; save it as JSON lines",
}
_DECLARED = re.compile(
    rb"""\s*<\?xml[^>]*encoding=["'](?:iso-8859-1|latin-?1|windows-1252)["']""", re.I
)


def read_bytes(stream: IO[bytes]) -> Iterator[bytes]:
    """The stream's content, unpacked if it is gzipped."""
    head, chunks = peek(iter(partial(stream.read, CHUNK), b""), b"")
    return _gunzip(chunks) if head.startswith(GZIP) else chunks


def read_text(stream: IO[bytes]) -> Iterator[str]:
    """The stream's text, with every kind of line end as a line feed."""
    head, chunks = peek(read_bytes(stream), b"")
    encoding = detect_encoding(head)
    errors = "windows-1252" if encoding.startswith("utf-8") else "replace"
    decoder = IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(errors), True)
    yield from map(decoder.decode, chunks)
    yield decoder.decode(b"", final=True)


def detect_encoding(head: bytes) -> str:
    """Raise `BadFileError` if these first bytes are not text at all."""
    for signature, kind in OTHER_FILES.items():
        if re.match(signature, head, re.DOTALL):
            raise BadFileError(f"it is {kind}")
    for mark, encoding in MARKS.items():
        if head.startswith(mark):
            return encoding
    if re.match(rb"([^\0]\0){2}", head):
        return "utf-16-le"
    if re.match(rb"(\0[^\0]){2}", head):
        return "utf-16-be"
    return "cp1252" if _DECLARED.match(head) else "utf-8"


def peek(chunks: Iterator[AnyStr], empty: AnyStr) -> tuple[AnyStr, Iterator[AnyStr]]:
    """The start of some chunks, and all of them again. A fault is raised in its turn."""
    head = empty
    try:
        while len(head) < HEAD and (chunk := next(chunks, None)) is not None:
            head += chunk
    except BadFileError as error:
        if not head:
            raise
        return head, _then_raise(head, error)
    return head, chain([head], chunks)


def _then_raise(chunk: AnyStr, error: BadFileError) -> Iterator[AnyStr]:
    yield chunk
    raise error


def _gunzip(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Unlike `gzip.open`, this needs no file, and gives all that precedes a cut."""
    member = zlib.decompressobj(wbits=31)
    try:
        for data in chunks:
            while data:
                if member.eof:
                    if not (data := data.lstrip(b"\0")):
                        break
                    member = zlib.decompressobj(wbits=31)
                yield member.decompress(data, CHUNK)
                data = member.unused_data if member.eof else member.unconsumed_tail
        yield member.flush()
    except zlib.error as error:
        raise BadFileError("its gzip data is damaged") from error
    if not member.eof:
        raise CutOffError("in the middle of its gzip data")


def _read_as_windows(error: UnicodeError) -> tuple[str, int]:
    """Bytes that are not UTF-8 nearly always come from an editor on Windows."""
    if not isinstance(error, UnicodeDecodeError):
        raise error
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("windows-1252", _read_as_windows)
