"""Find words in typeset text and highlight them. The rules are in docs/curators/words.md."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from html import escape, unescape
from itertools import accumulate
from typing import NamedTuple

from papers.text.phrases import PhraseIndex, Text

BREAK = "\n"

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
    only_in: frozenset[str] = frozenset()  # Fields, such as "cs". Empty for all of them.


class Span(NamedTuple):
    """One occurrence of a word: `prose[start:end]`."""

    start: int
    end: int
    slug: str


def prose(html: str) -> str:
    """Return the text of typeset HTML, with a break for each formula, code, link and block."""
    return "".join(run.text for run in _read_runs(html))


class Matcher:
    """A vocabulary, ready to search with. Build it once and keep it.

    Given a paper's `fields`, it skips the words that are limited to other fields.
    """

    def __init__(self, words: Iterable[Word]) -> None:
        self._forms = PhraseIndex()
        self._exceptions: dict[str, PhraseIndex] = {}
        self._only_in: dict[str, frozenset[str]] = {}
        for word in words:
            if word.only_in:
                self._only_in[word.slug] = word.only_in
            for form in word.forms:
                self._forms.add(form, word.slug, case_sensitive=word.case_sensitive)
            for exception in word.exceptions:
                self._exceptions.setdefault(word.slug, PhraseIndex()).add(exception, word.slug)

    def find(self, prose: str, fields: Collection[str] | None = None) -> set[str]:
        """Return the slugs of the words that occur."""
        text = Text(prose)
        slugs = self._forms.labels_in(text)
        if any(self._exceptions[slug].labels_in(text) for slug in self._exceptions.keys() & slugs):
            slugs = {span.slug for span in self._spans(text)}
        return {slug for slug in slugs if self._counts_in(slug, fields)}

    def spans(self, prose: str) -> list[Span]:
        """Return every occurrence in reading order, including those that overlap."""
        return self._spans(Text(prose))

    def highlight(
        self, html: str, fields: Collection[str] | None = None, *, mark_repeats: bool = False
    ) -> str:
        """Link each occurrence to its word's page, and change nothing else."""
        runs = list(_read_runs(html))
        offsets = [0, *accumulate(len(run.text) for run in runs)]
        pieces = []
        copied = 0
        seen = set()
        spans = self.spans("".join(run.text for run in runs))
        for span in _prefer_longer([s for s in spans if self._counts_in(s.slug, fields)]):
            repeat = " data-repeat" if mark_repeats and span.slug in seen else ""
            seen.add(span.slug)
            link = f'<a class="word" href="/words/{escape(span.slug)}/"{repeat}>'
            for start, end in _locate(span, runs, offsets):
                pieces += [html[copied:start], link, html[start:end], "</a>"]
                copied = end
        return "".join(pieces) + html[copied:]

    def _counts_in(self, slug: str, fields: Collection[str] | None) -> bool:
        only_in = self._only_in.get(slug)
        return only_in is None or fields is None or not only_in.isdisjoint(fields)

    def _spans(self, text: Text) -> list[Span]:
        spans = {Span(*occurrence) for occurrence in self._forms.search(text)}
        excepted = {
            (slug, at)
            for slug in self._exceptions.keys() & {span.slug for span in spans}
            for start, end, _ in self._exceptions[slug].search(text)
            for at in range(start, end)
        }
        return sorted(
            span
            for span in spans
            if any((span.slug, at) not in excepted for at in range(span.start, span.end))
        )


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
