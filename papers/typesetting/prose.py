"""Read the running text of an abstract, which mixes plain prose, TeX and Markdown.

Abstracts are typed into a web form and never compiled, so nothing here is an error. Whatever is
not recognised stays as it was written.
"""

import re
from bisect import bisect_left

from papers.typesetting import braces, dollars, links, punctuation
from papers.typesetting.command_tables import BOLD, CODE, ITALIC, SUBSCRIPT, SUPERSCRIPT
from papers.typesetting.commands import read_command
from papers.typesetting.formulas import count_arguments, typeset_formula
from papers.typesetting.reader import NEWLINES, Reader
from papers.typesetting.scripts import find_script
from papers.typesetting.tex import COMMAND
from papers.typesetting.writer import Writer

# One character class first, which lets the regular expression engine skip plain text quickly.
_SPECIAL = re.compile(r"""[\\${}~`'"*\[^_\n-](?<!-(?!-))""")

# An indent starts a paragraph, but not where a long line merely carries on.
_FULL_LINE = 60
_MID_SENTENCE = re.compile(r"[\w,$]\n +(?:[a-z]+[ ,-]|\$|\\\()")
_DASHES = re.compile("-+")
_QUOTE = re.compile("``|''|.")
_DISPLAY = re.compile(r"\$\$|\\\[|\\begin\{(?:equation|align|gather|eqnarray|multline)")
_STARRED = re.compile(
    r"(?<![\w*)^])(?:(\*\*\*?)(?=[^\s*])([^*\n]{1,300})(?<! )\1"
    r"|\*(?=[^\W\d_])([^*\n$]{1,200})(?<![ ^])\*(?![\w*]))"
)
_BACKTICKED = re.compile(r"`(?! )([^`'\n$]{1,80})(?<! )`(?![\w`])")
_MARKDOWN_LINK = re.compile(r"\[([^\[\]\n]{1,300})\]\((https?://(?:[^\s()]|\([^\s()]*\)){1,500})\)")
_SCRIPT_BASE = re.compile(r"(?<![\w.])(?:[^\W\d_]|\d+(?:\.\d+)?)$")


class ProseReader(Reader):
    """Finds each special character or URL in the source, and applies the rule for it."""

    def __init__(self, source: str, writer: Writer) -> None:
        super().__init__(source, writer)
        self._urls = [*links.find_urls(source), len(source)]
        self._is_quoting = False

    def read_text(self, start: int, end: int) -> None:
        while start < end:
            url = min(self._urls[bisect_left(self._urls, start)], end)
            special = _SPECIAL.search(self.source, start, url)
            at = special.start() if special else url
            if special and special[0] in "^_":
                start = self._read_script(start, at, end)
                continue
            self.writer.write(self.source[start:at])
            start = self._read_special(at, end) if special else self._read_url(at, end)

    def _read_special(self, at: int, end: int) -> int:
        character = self.source[at]
        if character == "$":
            return self._read_dollar(at, end)
        if character == "\\":
            return read_command(self, at, end)
        if character == "\n":
            return self._read_newlines(at, end)
        if character in "{}":
            return self._read_brace(at, end)
        if not self.writer.in_code:
            if character in "*[`" and (after := self._read_markdown(at, end)):
                return after
            if character in "`'\"-":
                return self._read_punctuation(at, end)
        if character == "~":
            ahead = self.source[at + 1 : at + 12]
            character = punctuation.read_tilde(self.writer.recent_text, self.writer.last, ahead)
        self.writer.write(character)
        return at + 1

    def _read_url(self, at: int, end: int) -> int:
        if at == end or not (match := links.URL.match(self.source, at, end)):
            self.writer.write(self.source[at:end])
            return end
        url = links.trim_url(match[0])
        self.write_url(url)
        return at + len(url)

    def _read_dollar(self, at: int, end: int) -> int:
        if self.source.startswith("$$", at, end):
            close = self.source.find("$$", at + 2, end)
            if close > at + 2 and self.source[at + 2] != "$":
                return self.read_display((at, close + 2), (at + 2, close), end)
            if self.source[at - 1 : at].isalnum() and self.source[at + 2 : at + 3] == " ":
                return at + 2  # An empty formula.
        elif (stop := dollars.find_closing_dollar(self.source, at + 1, end)) is not None:
            return self.read_formula((at, stop + 1), (at + 1, stop), display=False)
        if self.writer.in_code or not dollars.is_stray_delimiter(self.source, at):
            self.writer.write("$")
        return at + 1

    def _read_newlines(self, at: int, end: int) -> int:
        gap = NEWLINES.match(self.source, at, end)
        after = gap.end() if gap else at + 1
        is_wrapped = at >= _FULL_LINE and _MID_SENTENCE.match(self.source, at - 1)
        if after > at + 1 and not is_wrapped and not _DISPLAY.match(self.source, after):
            self.writer.break_paragraph()
        else:
            self.writer.write(" ")
        return after

    def _read_brace(self, at: int, end: int) -> int:
        group = self.find_group(at, end)
        if not group:
            return at + 1
        is_set = braces.is_set(self.source[slice(*group)], self.writer.recent_text)
        self.writer.write("{" if is_set else "")
        self.read(*group)
        self.writer.write("}" if is_set else "")
        return group[1] + 1

    def _read_script(self, start: int, at: int, end: int) -> int:
        """Write the text from `start` to the `^` or `_` at `at`, and any script that it begins."""
        in_code = self.writer.in_code
        if not in_code and (after := self._read_tex_script(start, at, end)):
            return after
        self.writer.write(self.source[start:at])
        script = None if in_code else find_script(self.source, at)
        if script and at + script.length <= end:
            tag = SUPERSCRIPT if self.source[at] == "^" else SUBSCRIPT
            self.writer.write_styled(script.text, tag)
            return at + script.length
        self.writer.write(self.source[at])
        return at + 1

    def _read_tex_script(self, start: int, at: int, end: int) -> int | None:
        r"""Set 10^{12} or M_\odot as a formula, since its braces or command show it to be TeX."""
        base = _SCRIPT_BASE.search(self.source, max(start, at - 12), at)
        if command := COMMAND.match(self.source, at + 1, end):
            if not (base or self.source[at] == "^") or count_arguments(command[1]) is None:
                return None
        elif not self.source.startswith("{", at + 1):
            return None
        first, after = base.start() if base else at, self.skip_scripts(at, end)
        tex = self.source[first:after]
        if "\\" not in tex:  # Half TeX, as in sum_{i in S}: its words need their spaces.
            tex = re.sub(r" [a-z]+ ", r"\\text{\g<0>}", tex)
        if after == at or not (formula := typeset_formula(tex)):
            return None
        self.writer.write(self.source[start:first])
        self.writer.write_formula(formula)
        return after

    def _read_markdown(self, at: int, end: int) -> int | None:
        if match := _MARKDOWN_LINK.match(self.source, at, end):
            self.write_link(match[2], *match.span(1))
        elif match := _BACKTICKED.match(self.source, at, end):
            self.writer.write_styled(match[1], CODE)
        elif (match := _STARRED.match(self.source, at, end)) and match[0].count("$") % 2 == 0:
            self.read(*match.span(2 if match[1] else 3), BOLD if match[1] else ITALIC)
        else:
            return None
        return match.end()

    def _read_punctuation(self, at: int, end: int) -> int:
        if letter := punctuation.read_umlaut(self.source, at, is_quoting=self._is_quoting):
            self.writer.write(letter)
            return at + 2
        pattern = _DASHES if self.source[at] == "-" else _QUOTE
        match = pattern.match(self.source, at, end)
        mark = match[0] if match else self.source[at]
        before, after = self.writer.last, self.source[at + len(mark) : at + len(mark) + 8]
        if pattern is _DASHES:
            text = punctuation.read_dashes(mark, before, after[:1])
        else:
            text = punctuation.read_quote(mark, before, after, is_quoting=self._is_quoting)
            if text in "“”":
                self._is_quoting = text == "“"
        self.writer.write(text)
        return at + len(mark)
