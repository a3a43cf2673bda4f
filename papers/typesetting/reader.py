"""Read spans of a source into a writer: the groups, links and formulas that every rule needs."""

import re
from abc import ABC, abstractmethod

from papers.typesetting import dollars, links
from papers.typesetting.command_tables import ITALIC
from papers.typesetting.formulas import typeset_formula
from papers.typesetting.tex import MAX_DEPTH, match_braces
from papers.typesetting.writer import Writer

Span = tuple[int, int]

NEWLINES = re.compile(r"\n[ \n]*")
_SCRIPT = re.compile(r"[_^](?:\\[a-zA-Z]+|\d+|[^\W_](?![a-z]{2})|[*+]|(?=\{))")


class Reader(ABC):
    """A source and its writer. A method that reads on from a position returns where it stopped."""

    def __init__(self, source: str, writer: Writer) -> None:
        self.source = source
        self.writer = writer
        self._depth = 0
        self.closing_braces = match_braces(source) if "{" in source else {}

    @abstractmethod
    def read_text(self, start: int, end: int) -> None:
        """Write the source from `start` to `end`, with whatever markup it holds."""

    def read(self, start: int, end: int, style: str = "") -> None:
        """Read a part of the source as a group, at whose end any change of style is undone."""
        if self._depth > MAX_DEPTH:
            self.writer.write(" ".join(re.sub("[{}]", "", self.source[start:end]).split()))
            return
        self._depth += 1
        with self.writer.styled(style):
            self.read_text(start, end)
        self._depth -= 1

    def find_group(self, at: int, end: int) -> Span | None:
        """Return the span inside the braces that open at `at`, or one space after it."""
        at += self.source.startswith(" {", at)
        close = self.closing_braces.get(at, end)
        return (at + 1, close) if close < end else None

    def skip_scripts(self, at: int, end: int) -> int:
        """Return the end of any subscripts and superscripts that begin at `at`."""
        while script := _SCRIPT.match(self.source, at, end):
            group = self.find_group(script.end(), end)
            if len(script[0]) == 1 and not group:
                break
            takes_group = group and (len(script[0]) == 1 or script[0][1] == "\\")
            at = group[1] + 1 if group and takes_group else script.end()
        return at

    def write_url(self, url: str) -> None:
        url = links.unescape_url(url)
        self.writer.write_styled(" ".join(url.split()), self.writer.link_tag(links.add_scheme(url)))

    def write_link(self, url: str, start: int, end: int) -> None:
        """Link the source from `start` to `end`. The plain form gives the address as well."""
        url = links.add_scheme(links.unescape_url(url))
        self.read(start, end, self.writer.link_tag(url))
        label = links.unescape_url(self.source[start:end])
        if re.fullmatch(r"https?://\S+", url) and url.partition("://")[2].rstrip("/") not in label:
            self.writer.write_plain_only(f" ({url})")

    def read_formula(self, outer: Span, inner: Span, *, display: bool) -> int:
        """Read the formula at `inner`, which with its delimiters spans `outer`."""
        tex, writer = self.source[slice(*inner)], self.writer
        display = display and writer.paragraphs
        if not display and dollars.is_text(tex):
            self.read(*inner)
        elif not display and dollars.is_italic_word(tex):
            self.read(*inner, ITALIC)
        elif formula := typeset_formula(tex, display=display):
            writer.write_formula(formula, display=display)
        else:
            writer.write_source(self.source[slice(*outer)])
        return outer[1]

    def read_display(self, outer: Span, inner: Span, end: int) -> int:
        """Read a displayed formula, and keep the sentence around it in one paragraph."""
        after = outer[1]
        stop = self.source[after] if after < end and self.source[after] in ".,;" else ""
        tex = self.source[slice(*inner)]
        self.writer.write(" ")
        # Left outside, the full stop would stand alone on the next line.
        if (
            stop
            and self.writer.paragraphs
            and (formula := typeset_formula(tex + stop, display=True))
        ):
            self.writer.write_formula(formula, display=True)
            after += 1
        else:
            self.read_formula(outer, inner, display=True)
            if stop:
                return after
        self.writer.write(" ")
        gap = NEWLINES.match(self.source, after, end)
        return gap.end() if gap and self.source[gap.end() : gap.end() + 1].islower() else after
