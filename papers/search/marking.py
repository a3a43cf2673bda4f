"""Mark a query's words in typeset HTML, and cut out the passage that has most of them."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from html import unescape
from itertools import accumulate, chain, compress, count

from django.utils.safestring import SafeString, mark_safe

from papers.lib.memo import remember_words
from papers.search.expressions import cited_name, main_terms, spellings
from papers.search.lexicon import Word
from papers.search.query import Query
from papers.search.tokens import STOP_WORDS, respell, tokenise
from papers.text.names import parse_name

EXCERPT_WORDS = 36
WORDS_BEFORE = 14  # How far an excerpt goes back, to start where its sentence does.

# What is never cut or marked in part: a formula, a tag, an entity or a word.
_ATOM = re.compile(
    r"(<math\b.*?</math>|<[^>]*>|&#?\w+;|\w+(?:[.'’]\w+)*(?:\+\+|[#*])?)", flags=re.DOTALL
)
_FORMULA = re.compile(r"<math\b.*?</math>", flags=re.DOTALL)
_TAG = re.compile(r"<[^>]*>")
_BLOCK_TAG = re.compile(r"</?(?:p|div|br|ul|ol|li)\b[^>]*>")
_INLINE_TAG = re.compile(r"<(/?)(?!(?:p|div|br|wbr|ul|ol|li|mark)\b)([a-z]+)[^>]*>")
_ADJACENT_MARKS = re.compile(r"</mark>([ –-]?)<mark>")
_SENTENCE_END = re.compile(r"[.?!]\s")


@dataclass(frozen=True)
class Marked:
    pieces: list[str]
    words: list[int]  # Which pieces are words or formulas.
    hits: dict[int, int]  # For each word that matched, the run of the query that it matched.

    @property
    def html(self) -> SafeString:
        return _join(self.pieces)

    def excerpt(self) -> SafeString:
        """Cut out the few lines with most matches, keeping their inline elements whole."""
        if not self.words:
            return SafeString()
        best = max(self.hits, key=lambda word: (self._variety(word), -word), default=0)
        earliest = max(best - WORDS_BEFORE, 0)
        sentence = next((w for w in range(best, earliest - 1, -1) if self._opens(w)), None)
        first = max(best - WORDS_BEFORE // 3, 0) if sentence is None else sentence
        last = first + EXCERPT_WORDS - 1
        is_cut = last + 1 < len(self.words)
        start = self.words[first] if first else 0
        end = self.words[last] + 1 if is_cut else len(self.pieces)
        opened = [tag[0] for tag in _open_tags(self.pieces[:start])]
        closed = [f"</{tag[2]}>" for tag in reversed(_open_tags(self.pieces[:end]))]
        html = "".join(["… " * bool(first), *opened, *self.pieces[start:end], *closed])
        return _join([_BLOCK_TAG.sub(" ", html).strip(), "\N{NO-BREAK SPACE}…" * is_cut])

    def _variety(self, first: int) -> int:
        reach = range(first, first + EXCERPT_WORDS - WORDS_BEFORE)
        return len({self.hits[word] for word in reach if word in self.hits})

    def _opens(self, word: int) -> bool:
        before = self.pieces[self.words[word - 1] + 1 : self.words[word]]
        return word == 0 or _SENTENCE_END.search("".join(before)) is not None


class Marker:
    """Mark the terms of a query, and any form of the words that close matches were sought by."""

    def __init__(self, query: Query, close_words: Sequence[Word] = ()) -> None:
        runs = []
        for term in main_terms(query):
            is_filler = close_words and not term.is_quoted and STOP_WORDS.issuperset(term.tokens)
            if term.field != "cat" and not is_filler:
                runs += [(tokens, term.is_prefix) for tokens in spellings(term)]
            if term.field == "author" or term.name:
                family = parse_name(cited_name(term) or term.text).family
                runs.append((tuple(tokenise(family)), False))
        self.runs = [(list(tokens), is_prefix) for tokens, is_prefix in runs if tokens]
        # Most runs are one whole token, and those are all found in one pass.
        self._singles = {
            run[0]: n for n, (run, prefix) in enumerate(self.runs) if len(run) == 1 and not prefix
        }
        for number, word in enumerate(close_words, len(self.runs)):
            self._singles |= dict.fromkeys(word.forms, number)

    def mark(self, html: str) -> Marked:
        pieces = _ATOM.split(html)
        atoms = list(map(_read, pieces[1::2]))
        words = list(compress(count(1, 2), atoms))
        tokens = list(chain.from_iterable(atoms))
        ends = list(accumulate(filter(None, map(len, atoms))))
        singles = self._singles
        hits = {bisect_right(ends, at): singles[t] for at, t in enumerate(tokens) if t in singles}
        hits |= {
            bisect_right(ends, start + offset): number
            for number, (run, is_prefix) in enumerate(self.runs)
            if is_prefix or len(run) > 1
            for start in _find_run(run, is_prefix, tokens)
            for offset in range(len(run))
        }
        if respell(html):
            for word, at in enumerate(words):
                if (plain := respell(pieces[at]) or "") in singles:
                    hits[word] = singles[plain]
        for word in hits:
            pieces[words[word]] = f"<mark>{pieces[words[word]]}</mark>"
        return Marked(pieces, words, hits)


@remember_words
def _read(atom: str) -> list[str]:
    return tokenise(unescape(_TAG.sub("", atom)) if atom[0] in "<&" else atom)


def _find_run(run: list[str], is_prefix: bool, tokens: list[str]) -> list[int]:
    *head, last = run
    if is_prefix:
        ends = [at for at, token in enumerate(tokens) if token.startswith(last)]
    else:
        ends = [at for at, token in enumerate(tokens) if token == last]
    size = len(head)
    return [end - size for end in ends if end >= size and tokens[end - size : end] == head]


def _open_tags(pieces: list[str]) -> list[re.Match[str]]:
    """Return the inline elements that are still open at the end of some HTML."""
    stack: list[re.Match[str]] = []
    for tag in _INLINE_TAG.finditer(_FORMULA.sub("", "".join(pieces))):
        if tag[1]:
            stack.pop()
        else:
            stack.append(tag)
    return stack


def _join(pieces: list[str]) -> SafeString:
    """Join pieces as safe HTML. They came from safe HTML, and only marks have been added."""
    return mark_safe(_ADJACENT_MARKS.sub(r"\1", "".join(pieces)))
