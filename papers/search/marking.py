"""Mark a query's words in typeset HTML, and cut out the passage that has most of them."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import lru_cache
from html import unescape
from itertools import accumulate, chain, compress, count

from django.utils.safestring import SafeString, mark_safe

from papers.search.expressions import main_clauses, spellings
from papers.search.query import Query
from papers.search.tokens import tokenise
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
        return _join([_BLOCK_TAG.sub(" ", html).strip(), " …" * is_cut])

    def _variety(self, first: int) -> int:
        reach = range(first, first + EXCERPT_WORDS - WORDS_BEFORE)
        return len({self.hits[word] for word in reach if word in self.hits})

    def _opens(self, word: int) -> bool:
        before = self.pieces[self.words[word - 1] + 1 : self.words[word]]
        return word == 0 or _SENTENCE_END.search("".join(before)) is not None


class Marker:
    def __init__(self, query: Query) -> None:
        runs = []
        for term in (term for clause in main_clauses(query) for term in clause):
            if term.field != "cat":
                runs += [(tokens, term.is_prefix) for tokens in spellings(term)]
            if term.field == "author":
                runs.append((tuple(tokenise(parse_name(term.text).family)), False))
        self.runs = [(list(tokens), is_prefix) for tokens, is_prefix in runs if tokens]

    def mark(self, html: str) -> Marked:
        pieces = _ATOM.split(html)
        atoms = list(map(_read, pieces[1::2]))
        words = list(compress(count(1, 2), atoms))
        tokens = list(chain.from_iterable(atoms))
        ends = list(accumulate(filter(None, map(len, atoms))))
        hits = {
            bisect_right(ends, start + offset): number
            for number, (run, is_prefix) in enumerate(self.runs)
            for start in _find_run(run, is_prefix, tokens)
            for offset in range(len(run))
        }
        for word in hits:
            pieces[words[word]] = f"<mark>{pieces[words[word]]}</mark>"
        return Marked(pieces, words, hits)


@lru_cache(maxsize=50_000)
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
