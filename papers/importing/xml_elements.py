"""Read a stream of XML documents, and yield the wanted elements with their line numbers."""

import re
from collections.abc import Collection, Iterable, Iterator
from typing import cast
from xml.etree.ElementTree import Element, ParseError, XMLPullParser
from xml.parsers.expat import ErrorString

from papers.arxiv.checks import mend_xml
from papers.importing.problems import BadFileError, CutOffError

MAX_ELEMENT = 4_000_000  # In bytes, from the end of one wanted element to the end of the next.
MAX_DEPTH = 100

# Documents may be joined, as the pages of a harvest are. So each is parsed as a child of <file>,
# and its declaration and DOCTYPE, which could not stand there, give way to `_NEXT`.
_START, _NEXT, _END = b"<files><file>", b"</file><file>", b"</file></files>"
_PROLOG = re.compile(rb"(<!\[CDATA\[.*?(?:]]>|\Z))|<\?xml\s[^<>]*>|<!DOCTYPE[^<>[]*[>[]", re.DOTALL)
_ROOT_DEPTH = 3


def read_elements(chunks: Iterable[str], tags: Collection[str]) -> Iterator[tuple[int, Element]]:
    """Yield each root as it opens, without its children, and each of `tags` once it is whole."""
    parents: list[Element] = []
    root = wanted = None
    line = first_line = 1
    for line, event, element in _parse(chunks, tags):
        if root is not None and root.tail and root.tail.strip("\ufeff \t\n"):
            raise BadFileError(f"its XML is broken at line {line}: junk after document element")
        if event == "end":
            parents.pop()
            if element is wanted:
                yield first_line, element
                wanted = None
            if wanted is None and parents:
                parents[-1].remove(element)  # So that memory does not grow with the file.
            continue
        parents.append(element)
        if len(parents) >= _ROOT_DEPTH + MAX_DEPTH:
            raise BadFileError(f"its XML is nested over {MAX_DEPTH} deep at line {line}")
        if len(parents) < _ROOT_DEPTH:
            root = None
        elif len(parents) == _ROOT_DEPTH:
            root = element
            yield line, Element(root.tag)
        elif wanted is None and element.tag in tags:
            wanted, first_line = element, line
    if root is None:
        raise CutOffError(f"at line {line}")


def _parse(chunks: Iterable[str], tags: Collection[str]) -> Iterator[tuple[int, str, Element]]:
    """Feed the parser a line at a time, since it does not say where an element is."""
    parser: XMLPullParser[Element] = XMLPullParser(["start", "end"])
    parser.feed(_START)
    line, size = 1, 0
    for piece in _split_lines(chunks):
        try:
            parser.feed(piece)
            if piece is _END:
                parser.close()
            for event, element in cast("Iterator[tuple[str, Element]]", parser.read_events()):
                size = 0 if event == "end" and element.tag in tags else size
                yield line, event, element
        except ParseError as error:
            if piece is _END:
                raise CutOffError(f"at line {line}") from error
            cause = ErrorString(error.code)
            raise BadFileError(f"its XML is broken at line {line}: {cause}") from error
        if (size := size + len(piece)) > MAX_ELEMENT:
            raise BadFileError(
                f"it runs on for {MAX_ELEMENT:,} bytes with no whole record, at line {line}"
            )
        line += piece.count(b"\n")


def _split_lines(chunks: Iterable[str]) -> Iterator[bytes]:
    """Yield mended lines. A long one comes in parts, each of which ends with a whole tag."""
    rest = ""
    for chunk in chunks:
        text = rest + chunk
        end = len(text) if len(text) > MAX_ELEMENT else text.rfind(">") + 1
        rest = text[end:]
        yield from _PROLOG.sub(_replace_prolog, mend_xml(text[:end].encode())).splitlines(True)
    yield from (mend_xml(rest.encode()), _END)


def _replace_prolog(match: re.Match[bytes]) -> bytes:
    if cdata := match[1]:
        return cdata
    if match[0].endswith(b"["):
        raise BadFileError("its DOCTYPE declares entities or the like, which arXiv's never do")
    return _NEXT + b"\n" * match[0].count(b"\n")
