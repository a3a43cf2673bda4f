"""Turn the TeX of titles, abstracts and comments into safe HTML and plain Unicode.

Nothing here raises on its input or needs Django. docs/developers/typesetting.md has the rules.
"""

from papers.typesetting.prose import ProseReader
from papers.typesetting.tex import clean
from papers.typesetting.writer import Typeset, Writer

__all__ = ["MAX_LENGTH", "VERSION", "Typeset", "typeset", "typeset_line"]

VERSION = 4
"""Raise this whenever the output changes, so that stored papers are typeset again."""

MAX_LENGTH = 20_000
"""Longer text is escaped but not typeset. arXiv allows an abstract 1,920 characters."""


def typeset(source: str) -> Typeset:
    """Typeset an abstract as one or more `<p>`, or as nothing if it is blank."""
    return _typeset(source, Writer(paragraphs=True, links=True))


def typeset_line(source: str, *, links: bool = True) -> Typeset:
    """Typeset a title or comment inline. Pass `links=False` if it will stand inside a link."""
    return _typeset(source, Writer(paragraphs=False, links=links))


def _typeset(source: str, writer: Writer) -> Typeset:
    source = clean(source)
    if len(source) > MAX_LENGTH:
        writer.write(" ".join(source.split()))
    else:
        ProseReader(source, writer).read(0, len(source))
    return writer.finish()
