"""Cutting a stream of XML into the elements of interest, each with its line."""

from collections.abc import Collection, Iterable, Iterator
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from papers.arxiv.checks import mend_xml
from papers.importing.problems import BadFileError, CutOffError

# In bytes, from the end of one element of interest to the end of the next.
MAX_ELEMENT = 4_000_000
MAX_DEPTH = 100

_BLANK = b" \t\n\xef\xbb\xbf"


def read_elements(chunks: Iterable[str], tags: Collection[str]) -> Iterator[tuple[int, Element]]:
    """Yield each root as it opens, without its children, and each of `tags` once it is whole.

    Documents may follow one another, as when the pages of a harvest are joined.
    """
    document = _Document(tags, line=1)
    for data in _mend(chunks):
        while data:
            try:
                data = document.feed(data)
            finally:
                yield from document.take()
            if data:
                document = _Document(tags, line=document.abandon())
    document.finish()


def _mend(chunks: Iterable[str]) -> Iterator[bytes]:
    """Each piece stops short of an unfinished reference or tag, which the next one completes."""
    rest = ""
    for chunk in chunks:
        text = rest + chunk
        end = len(text) if len(text) > MAX_ELEMENT else text.rfind(">") + 1
        rest = text[end:]
        yield mend_xml(text[:end].encode())
    yield mend_xml(rest.encode())


class _Document:
    def __init__(self, tags: Collection[str], line: int) -> None:
        self._has_ended = False
        self._tags = tags
        self._first_line = line
        self._found: list[tuple[int, Element]] = []
        self._depth = self._bytes_fed = self._bytes_cleared = 0
        self._builder: TreeBuilder | None = None
        self._opened_depth = self._opened_line = 0
        # The text was decoded on the way here, so whatever encoding it declares is overruled.
        self._parser = expat.ParserCreate("utf-8", namespace_separator="}")
        self._parser.buffer_text = True
        self._parser.StartDoctypeDeclHandler = self._refuse_doctype
        self._parser.StartElementHandler = self._start
        self._parser.CharacterDataHandler = self._text
        self._parser.EndElementHandler = self._end

    @property
    def line(self) -> int:
        return self._first_line + self._parser.CurrentLineNumber - 1

    def feed(self, data: bytes) -> bytes:
        """Return what follows the document's end, if that is in these bytes."""
        if not self._bytes_fed:
            content = data.lstrip(_BLANK)
            self._first_line += data.count(b"\n", 0, len(data) - len(content))
            data = content
        try:
            self._parser.Parse(data)
        except expat.ExpatError as error:
            start = self._parser.ErrorByteIndex - self._bytes_fed
            if self._has_ended and (rest := data[max(start, 0) :]).lstrip(_BLANK).startswith(b"<"):
                return rest
            cause = expat.ErrorString(error.code)
            raise BadFileError(f"its XML is broken at line {self.line}: {cause}") from error
        self._bytes_fed += len(data)
        if self._bytes_fed - self._bytes_cleared > MAX_ELEMENT:
            raise BadFileError(
                f"it runs on for {MAX_ELEMENT:,} bytes with no whole record, at line {self.line}"
            )
        return b""

    def finish(self) -> None:
        try:
            self._parser.Parse(b"", True)
        except expat.ExpatError as error:
            raise CutOffError(f"at line {self.line}") from error

    def abandon(self) -> int:
        """Return the line reached. The parser points back at us, so free it and its buffer now."""
        line = self.line
        del self._parser
        return line

    def take(self) -> list[tuple[int, Element]]:
        found, self._found = self._found, []
        return found

    def _refuse_doctype(
        self, name: str, system: str | None, public: str | None, subset: bool
    ) -> None:
        if subset:
            raise BadFileError("its DOCTYPE declares entities or the like, which arXiv's never do")

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        tag = _tag(name)
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise BadFileError(f"its XML is nested over {MAX_DEPTH} deep at line {self.line}")
        if self._depth == 1:
            self._found.append((self.line, Element(tag)))
        elif self._builder is None and tag in self._tags:
            self._builder = TreeBuilder()
            self._opened_depth, self._opened_line = self._depth, self.line
        if self._builder:
            self._builder.start(tag, attributes)

    def _text(self, text: str) -> None:
        if self._builder:
            self._builder.data(text)

    def _end(self, name: str) -> None:
        if self._builder:
            element = self._builder.end(_tag(name))
            if self._depth == self._opened_depth:
                self._found.append((self._opened_line, element))
                self._builder, self._bytes_cleared = None, self._parser.CurrentByteIndex
        self._depth -= 1
        self._has_ended = self._depth == 0


def _tag(name: str) -> str:
    """Expat's name for an element, as ElementTree spells it."""
    return f"{{{name}" if "}" in name else name
