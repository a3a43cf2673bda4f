"""Find words in typeset text and highlight them. The rules are in docs/words.md."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from html import escape, unescape
from itertools import accumulate
from typing import NamedTuple

BREAK = "\n"

# Combining accents and the soft hyphen belong to the word that they stand in.
_TOKEN = re.compile(r"([\w\u0300-\u036f\xad]+)")
_JOINER = re.compile(r"[ \t\xa0\u2002-\u200a\u202f]+|[-\u2010-\u2014\u2212]+")
_ACCENT = re.compile(r"[\u0300-\u036f\xad]")
_STROKED_LETTERS = str.maketrans("øØłŁđĐı", "oOlLdDi")

_MARKUP = re.compile(r"<(?P<closes>/?)(?P<tag>[a-zA-Z][\w-]*)[^<>]*>|&#?\w+;")
_OPAQUE_TAGS = frozenset({"math", "code", "a"})
_INLINE_TAGS = frozenset(
    {"abbr", "b", "cite", "em", "i", "mark", "s", "small", "span", "strong", "sub", "sup", "u"}
)


@dataclass(frozen=True)
class Word:
    """A term as the matcher sees it. Only `forms` are matched, so they include the word itself."""

    slug: str
    forms: tuple[str, ...]
    exceptions: tuple[str, ...] = ()
    case_sensitive: bool = False


class Span(NamedTuple):
    """One occurrence of a word: `prose[start:end]`."""

    start: int
    end: int
    slug: str


def prose(html: str) -> str:
    """Return the text of typeset HTML, with a break for each formula, code, link and block."""
    return "".join(run.text for run in _read_runs(html))


class Matcher:
    """A vocabulary, held as a trie of tokens so that its size does not slow the search."""

    def __init__(self, words: Iterable[Word]) -> None:
        self._root = _Node()
        for word in words:
            for form in word.forms:
                self._add(form, word.slug, case_sensitive=word.case_sensitive)
            for exception in word.exceptions:
                self._add(exception, word.slug, is_exception=True)

    def find(self, prose: str) -> set[str]:
        """Return the slugs of the words that occur."""
        return {span.slug for span in self._occurrences(prose)}

    def spans(self, prose: str) -> list[Span]:
        """Return every occurrence in reading order, including those that overlap."""
        return sorted(set(self._occurrences(prose)))

    def highlight(self, html: str) -> str:
        """Link each occurrence to its word's page, and change nothing else."""
        runs = list(_read_runs(html))
        offsets = [0, *accumulate(len(run.text) for run in runs)]
        pieces = []
        copied = 0
        for span in _prefer_longer(self.spans("".join(run.text for run in runs))):
            link = f'<a class="word" href="/words/{escape(span.slug)}/">'
            for start, end in _locate(span, runs, offsets):
                pieces += [html[copied:start], link, html[start:end], "</a>"]
                copied = end
        return "".join(pieces) + html[copied:]

    def _add(
        self, phrase: str, slug: str, *, case_sensitive: bool = False, is_exception: bool = False
    ) -> None:
        parts = _TOKEN.split(" ".join(phrase.split()))
        tokens = parts[1::2]
        if not tokens:
            return
        node = self._root
        for token in tokens:
            node = node.children.setdefault(_fold(token), _Node())
        node.phrases.append(
            _Phrase(
                slug=slug,
                prefix=parts[0],
                gaps=[_fold_gap(gap) for gap in parts[2:-1:2]],
                suffix=parts[-1],
                spelling=[_strip_accents(token) for token in tokens] if case_sensitive else None,
                is_exception=is_exception,
            )
        )

    def _occurrences(self, prose: str) -> list[Span]:
        parts = _TOKEN.split(prose)  # Gap, token, gap, …, token, gap.
        offsets = [0, *accumulate(map(len, parts))]
        found: list[Span] = []
        excepted: list[Span] = []
        for phrase, first, last in self._candidates(list(map(_fold, parts[1::2]))):
            start, end = 2 * first + 1, 2 * last + 2
            if phrase.fits(parts, start, end):
                span = Span(
                    offsets[start] - len(phrase.prefix),
                    offsets[end] + len(phrase.suffix),
                    phrase.slug,
                )
                (excepted if phrase.is_exception else found).append(span)
        if not excepted:
            return found
        covered = {(slug, at) for start, end, slug in excepted for at in range(start, end)}
        return [
            span
            for span in found
            if not all((span.slug, at) in covered for at in range(span.start, span.end))
        ]

    def _candidates(self, tokens: list[str]) -> Iterator[tuple["_Phrase", int, int]]:
        """Yield each phrase whose tokens occur in a row, with its first and last position."""
        openers = self._root.children
        for first in [at for at, token in enumerate(tokens) if token in openers]:
            node = self._root
            for last in range(first, len(tokens)):
                if tokens[last] not in node.children:
                    break
                node = node.children[tokens[last]]
                for phrase in node.phrases:
                    yield phrase, first, last


@dataclass(frozen=True, slots=True)
class _Phrase:
    """What a form or an exception asks for beyond its folded tokens."""

    slug: str
    prefix: str  # The "." of ".NET".
    gaps: list[str]
    suffix: str  # The "++" of "C++".
    spelling: list[str] | None  # The tokens in their own case, where that matters.
    is_exception: bool

    def fits(self, parts: list[str], start: int, end: int) -> bool:
        if self.gaps and self.gaps != list(map(_fold_gap, parts[start + 1 : end : 2])):
            return False
        if self.spelling and self.spelling != list(map(_strip_accents, parts[start:end:2])):
            return False
        return parts[start - 1].endswith(self.prefix) and parts[end].startswith(self.suffix)


@dataclass(slots=True)
class _Node:
    children: dict[str, "_Node"] = field(default_factory=dict)
    phrases: list[_Phrase] = field(default_factory=list)


def _strip_accents(token: str) -> str:
    if token.isascii():
        return token
    return _ACCENT.sub("", unicodedata.normalize("NFKD", token)).translate(_STROKED_LETTERS)


@lru_cache(maxsize=2**16)
def _fold(token: str) -> str:
    return _strip_accents(token).casefold()


def _fold_gap(gap: str) -> str:
    """Make a space, a hyphen and a dash alike. A dash between spaces stays unlike them all."""
    return gap if gap == " " else _JOINER.sub(" ", gap).replace("’", "'")


def _prefer_longer(spans: list[Span]) -> list[Span]:
    taken: set[int] = set()
    chosen = []
    for span in sorted(spans, key=lambda span: span.start - span.end):
        if taken.isdisjoint(range(span.start, span.end)):
            taken.update(range(span.start, span.end))
            chosen.append(span)
    return sorted(chosen)


class _Run(NamedTuple):
    """What `html[start:end]` adds to the prose. An inline tag adds nothing, but nests."""

    text: str
    start: int
    end: int
    nesting: int = 0


def _read_runs(html: str) -> Iterator[_Run]:
    position = 0
    while markup := _MARKUP.search(html, position):
        start, end = markup.span()
        if start > position:
            yield _Run(html[position:start], position, start)
        tag = markup["tag"]
        if tag is None:
            yield _Run(unescape(markup[0]), start, end)
        elif tag in _INLINE_TAGS:
            yield _Run("", start, end, -1 if markup["closes"] else 1)
        else:
            if tag in _OPAQUE_TAGS and not markup["closes"]:
                end = _skip_element(html, tag, end)
            yield _Run(BREAK, start, end)
        position = end
    if position < len(html):
        yield _Run(html[position:], position, len(html))


def _skip_element(html: str, tag: str, position: int) -> int:
    """Return the end of the element whose content starts at `position`."""
    depth = 1
    for markup in re.compile(rf"<(/?){tag}(?:\s[^<>]*)?>").finditer(html, position):
        depth += -1 if markup[1] else 1
        if depth == 0:
            return markup.end()
    return len(html)


def _locate(span: Span, runs: list[_Run], offsets: list[int]) -> list[tuple[int, int]]:
    """Return the stretches of HTML to wrap for a span: one, unless it would cut an element."""
    first = bisect_right(offsets, span.start) - 1
    last = bisect_right(offsets, span.end - 1) - 1
    # Only plain text can be cut, so measuring from a run's two ends leaves entities whole.
    start = runs[first].start + span.start - offsets[first]
    end = runs[last].end - (offsets[last + 1] - span.end)
    inside = runs[first : last + 1]

    depths = [0, *accumulate(run.nesting for run in inside)]
    unopened, unclosed = -min(depths), depths[-1] - min(depths)
    # As in "<b>A</b>gent", the missing tags may stand right at the edges, and can be taken in.
    before = runs[first - unopened : first]
    after = runs[last + 1 : last + 1 + unclosed]
    if (
        [run.nesting for run in before] == [1] * unopened
        and [run.nesting for run in after] == [-1] * unclosed
        and (not before or before[-1].end == start)
        and (not after or after[0].start == end)
    ):
        return [(before[0].start if before else start, after[-1].end if after else end)]
    return [(max(run.start, start), min(run.end, end)) for run in inside if run.text]
