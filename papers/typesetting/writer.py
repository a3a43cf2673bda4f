"""Build the HTML and the plain text side by side. All escaping and nesting happens here."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from html import escape

from papers.typesetting.command_tables import (
    BOLD,
    CODE,
    NARROW_SPACE,
    NO_BREAK_SPACE,
    SUBSCRIPT,
    SUPERSCRIPT,
)
from papers.typesetting.formulas import Formula
from papers.typesetting.plain import resolve_marks, write_subscript, write_superscript

# A browser may break a line on either side of <math>, even before a full stop.
_LEADS_FORMULA = re.compile(r"(?:(?<![^ ])[^ ]{1,12}(?<![-–—/])|[(\[“‘])$")
_TRAILS_FORMULA = re.compile(r"[-–—/]|[^ \-–—/]{1,12}(?:[-–—/]|(?![^ ]))|[.,;:!?)\]”’]{1,4}")
_SPACES = re.compile("  +")
_PLAIN_SCRIPTS = {SUPERSCRIPT: write_superscript, SUBSCRIPT: write_subscript}


@dataclass(frozen=True, slots=True)
class Typeset:
    html: str
    text: str
    """Plain Unicode, with a blank line between paragraphs."""
    formulas: int = 0
    unknown_macros: int = 0
    """How many commands were shown by name, because only their author knows what they mean."""
    failed_formulas: int = 0
    """How many formulas were shown as source."""


class Writer:
    def __init__(self, *, paragraphs: bool, links: bool) -> None:
        self.paragraphs = paragraphs
        self.formulas = self.unknown_macros = self.failed_formulas = 0
        self.last = " "
        """The last character that a reader would see."""
        self._links = links
        self._finished: list[tuple[str, str]] = []
        self._html: list[str] = []
        self._text: list[str] = []
        self._run = ""  # Text that has not yet gone into the HTML.
        self._pending = ""  # The end of a formula, waiting to see what follows it.
        self._pending_is_tied = False
        self._styles: list[str] = []
        self._open_tags: list[str] = []

    @property
    def in_code(self) -> bool:
        return CODE in self._styles

    @property
    def recent_text(self) -> str:
        """The last few words of the paragraph so far, in their plain form."""
        return resolve_marks("".join([text[-24:] for text in self._text[-8:]]))[-24:]

    def write(self, text: str) -> None:
        if self.last in " \u00a0\u202f":
            text = text.lstrip(" ")
        if not text:
            return
        if "  " in text:
            text = _SPACES.sub(" ", text)
        if self._styles != self._open_tags:
            self._update_tags()
        self._run += text
        self._text.append(text)
        self.last = text[-1]

    def write_space(self, space: str) -> None:
        """Write a no-break space, unless there is a space already."""
        if self.last not in (" ", NO_BREAK_SPACE, NARROW_SPACE):
            self.write(space)

    def write_plain_only(self, text: str) -> None:
        """Add text to the plain form, and nothing to the HTML."""
        self._text.append(text)

    def write_formula(self, formula: Formula, *, display: bool = False) -> None:
        self.unknown_macros += formula.unknown_macros
        if not formula.pieces:
            self.write_styled(formula.text, BOLD if formula.is_bold else "")
            return
        self.formulas += 1
        if display:
            self.write(" ")
        if self._styles != self._open_tags:
            self._update_tags()
        self._text.append(formula.text)
        self.last = "x"
        if display:
            self._flush()
            self._html.append(f'<span class="tex-display">{"".join(formula.pieces)}</span>')
        else:
            self._add_inline_formula(formula.pieces)

    def write_source(self, source: str) -> None:
        self.failed_formulas += 1
        self.write_styled(" ".join(source.split()), CODE)

    def write_styled(self, text: str, tag: str) -> None:
        with self.styled(tag):
            self.write(text)

    @contextmanager
    def styled(self, tag: str) -> Iterator[None]:
        """Style what is written within, and at the end undo any style that was added there."""
        outer_styles, start = len(self._styles), len(self._text)
        self.add_style(tag)
        yield
        del self._styles[outer_styles:]
        if tag in _PLAIN_SCRIPTS:
            script = resolve_marks("".join(self._text[start:]))
            space = " " if script.endswith(" ") else ""
            self._text[start:] = [_PLAIN_SCRIPTS[tag](script.strip()) + space]

    def add_style(self, tag: str) -> None:
        """Style what follows, to the end of the current group."""
        if tag and tag not in self._styles:
            self._styles.append(tag)

    def link_tag(self, url: str) -> str:
        """Return the tag that links to `url`, or none where a link is unsafe or out of place."""
        if not self._links or any(tag.startswith("<a ") for tag in self._styles):
            return ""
        if not re.fullmatch(r"https?://\w[^\s<>\\]*", url, re.IGNORECASE):
            return ""
        return f'<a href="{escape(url, False).replace(chr(34), "&quot;")}" rel="nofollow noopener">'

    def break_paragraph(self) -> None:
        if self.paragraphs:
            self._end_paragraph()
        else:
            self.write(" ")

    def finish(self) -> Typeset:
        self._end_paragraph()
        html = "".join(f"<p>{html}</p>" if self.paragraphs else html for html, _ in self._finished)
        text = "\n\n".join(text for _, text in self._finished)
        return Typeset(html, text, self.formulas, self.unknown_macros, self.failed_formulas)

    def _end_paragraph(self) -> None:
        self._run = self._run.rstrip()
        self._close_tags(0)
        if text := resolve_marks("".join(self._text)).strip():
            self._finished.append(("".join(self._html).rstrip(), _compose(text)))
        self._html, self._text, self.last = [], [], " "

    def _add_inline_formula(self, pieces: tuple[str, ...]) -> None:
        lead = ""
        if self._run[-1:] not in ("", " "):
            if found := _LEADS_FORMULA.search(self._run, max(0, len(self._run) - 12)):
                lead = escape(found[0], False)
                self._run = self._run[: found.start()]
            if self._pending and not self._run and len(self._pending) < 400:  # $^{12}$C$^{16}$O
                lead, self._pending = self._pending + lead, ""
        self._flush()
        if len(pieces) == 1:
            self._pending, self._pending_is_tied = lead + pieces[0], bool(lead)
        else:
            self._html += [_tie(lead + pieces[0]) if lead else pieces[0], *pieces[1:-1]]
            self._pending, self._pending_is_tied = pieces[-1], False

    def _flush(self) -> None:
        run = _compose(self._run)
        if self._pending:
            if trail := _TRAILS_FORMULA.match(run):
                self._pending += escape(trail[0], False)
                run = run[trail.end() :]
            self._html.append(
                _tie(self._pending) if trail or self._pending_is_tied else self._pending
            )
        self._html.append(escape(run, False))
        self._run = self._pending = ""

    def _update_tags(self) -> None:
        """Open tags only once there is something to put in them, so that none is empty."""
        shared = 0
        for wanted, opened in zip(self._styles, self._open_tags, strict=False):
            if wanted != opened:
                break
            shared += 1
        self._close_tags(shared)
        self._html += self._styles[shared:]
        self._open_tags = self._styles.copy()

    def _close_tags(self, keep: int) -> None:
        self._flush()
        while len(self._open_tags) > keep:
            self._html.append(f"</{self._open_tags.pop()[1:-1].partition(' ')[0]}>")


def _tie(html: str) -> str:
    return f'<span class="tex-tie">{html}</span>'


def _compose(text: str) -> str:
    return text if text.isascii() else unicodedata.normalize("NFC", text)
