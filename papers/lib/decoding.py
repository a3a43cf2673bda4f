"""Turn the bytes of a user's file into text: UTF-8, UTF-16, UTF-32 or Windows-1252.

charset-normalizer is not used, since it took 13 of 200 real records in UTF-8 for Windows-1252.
"""

import codecs
import html
import re
from collections.abc import Iterable, Iterator
from json import detect_encoding

_ENTITY = re.compile(r"&#?\w{1,32};")


def decode(data: bytes) -> str:
    return "".join(decode_chunks([data], detect_encoding(data)))


def decode_chunks(chunks: Iterable[bytes], encoding: str) -> Iterator[str]:
    errors = "windows-1252" if encoding.startswith("utf-8") else "replace"
    return codecs.iterdecode(chunks, encoding, errors)


def decode_entities(text: str) -> str:
    """Decode "&amp;" and its kind. `html.unescape` alone fails on a very long number."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def _read_as_windows(error: UnicodeError) -> tuple[str, int]:
    """Read bytes that are not UTF-8. They nearly always come from an editor on Windows."""
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("windows-1252", _read_as_windows)
