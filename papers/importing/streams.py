"""Read a file or a pipe in chunks, unpack gzip, and refuse files that are not text."""

import re
import zlib
from collections.abc import Iterator
from gzip import BadGzipFile, GzipFile
from io import BufferedReader, IncrementalNewlineDecoder
from itertools import chain
from json import detect_encoding
from typing import IO, Any

from papers.importing.problems import BadFileError, CutOffError
from papers.lib.decoding import decode_chunks

CHUNK = 2**16

_NOT_TEXT = {
    rb"PK\x03\x04": "a zip archive; unpack it first",
    rb"BZh\d1AY": "compressed with bzip2; unpack it first",
    rb"\xfd7zXZ": "compressed with xz; unpack it first",
    rb"\x28\xb5\x2f\xfd": "compressed with zstd; unpack it first",
    rb".{257}ustar[\0 ]": "a tar archive; unpack it first",
    rb"\x1f\x8b": "gzipped twice; unpack it first",
    rb"%PDF-": "a PDF",
    rb"PAR1[^ -~\s]": "a Parquet file; save it as JSON lines",
}
# As in a browser, Latin-1 means Windows-1252.
_XML_ENCODING = re.compile(
    rb"""\s*<\?xml[^>]*encoding=["'](?:iso-8859-1|latin-?1|(iso-8859-[2-9]|windows-125[0-8]))["']""",
    re.IGNORECASE,
)


def read_text(stream: IO[bytes]) -> Iterator[str]:
    """Yield a stream's text, with every kind of line end as a line feed."""
    chunks = read_bytes(stream)
    head = next(chunks, b"")
    declared = _XML_ENCODING.match(head)
    encoding = (declared[1] or b"cp1252").decode() if declared else detect_encoding(head)
    newlines = IncrementalNewlineDecoder(None, translate=True)
    yield from map(newlines.decode, decode_chunks(chain([head], chunks), encoding))
    yield newlines.decode("", final=True)


def read_bytes(stream: Any) -> Iterator[bytes]:
    """Yield a stream's content, unpacked if it is gzipped, up to the last byte before a cut."""
    file = BufferedReader(stream, CHUNK)
    try:
        content = GzipFile(fileobj=file) if file.peek().startswith(b"\x1f\x8b") else file
        chunk = content.read1(CHUNK)
        for signature, kind in _NOT_TEXT.items():
            if re.match(signature, chunk, re.DOTALL):
                raise BadFileError(f"it is {kind}")
        while chunk:
            yield chunk
            chunk = content.read1(CHUNK)
    except EOFError as error:
        raise CutOffError("in the middle of its gzip data") from error
    except (BadGzipFile, zlib.error) as error:
        raise BadFileError("its gzip data is damaged") from error
    finally:
        if not file.closed:
            file.detach()  # Or it would close the caller's stream.
