"""Search plain text for many phrases at once, whatever their case, accents and hyphens."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from papers.text.folding import fold, strip_accents

SOFT_HYPHEN = "\xad"

# Combining accents and the soft hyphen belong to the token that they stand in.
_WIDE_PUNCTUATION = re.compile(r"[^\x00-\x7f\w\u0300-\u036f\xad]")
_LOWER_AND_BLANK = bytes(
    byte if byte > 127 or re.match(r"\w", chr(byte)) else ord(" ") for byte in range(256)
).lower()
_JOINER = re.compile(r"[ \t\xa0\u2002-\u200a\u202f]+|[-\u2010-\u2014\u2212]+")
_NEXT_TOKEN = re.compile(r" +([^ ]+)")


class Text:
    """A text, cut into tokens once for any number of searches."""

    def __init__(self, original: str) -> None:
        self.original = original
        self.blanked = f" {_blank(original)} "
        self.tokens = set(self.blanked.split())
        # The few tokens that are still to be folded, each with the result.
        self.accented: dict[str, str] = {}
        if not self.blanked.isascii():
            self.accented = {token: _fold(token) for token in self.tokens if not token.isascii()}


class PhraseIndex:
    """Labelled phrases in a trie of tokens, so that their number does not slow a search."""

    def __init__(self) -> None:
        self._openers: dict[str, _Node] = {}

    def add(self, phrase: str, label: str, *, case_sensitive: bool = False) -> None:
        """Index a phrase. One without a letter or digit can never be found."""
        phrase = " ".join(phrase.split())
        blanked = _blank(phrase)
        if not blanked.strip():
            return
        children = self._openers
        for token in blanked.split():
            node = children.setdefault(_fold(token), _Node())
            children = node.children
        start, end = len(blanked) - len(blanked.lstrip()), len(blanked.rstrip())
        spelling = _spell(phrase[start:end], case_sensitive)
        node.phrases.append(_Phrase(label, phrase[:start], spelling, phrase[end:], case_sensitive))

    def search(self, text: Text) -> Iterator[tuple[int, int, str]]:
        """Yield the start, end and label of every occurrence, in no particular order."""
        for token, node in self._openers_in(text):
            yield from _occurrences(text, token, node)

    def labels_in(self, text: Text) -> set[str]:
        """Return the labels that `search` would yield, without locating more than it must."""
        labels = set()
        for token, node in self._openers_in(text):
            if not node.children and all(phrase.is_bare for phrase in node.phrases):
                labels.update([phrase.label for phrase in node.phrases])
            elif node.phrases or text.accented or not node.children.keys().isdisjoint(text.tokens):
                labels.update([label for _, _, label in _occurrences(text, token, node)])
        return labels

    def _openers_in(self, text: Text) -> list[tuple[str, "_Node"]]:
        openers = self._openers
        plain = [(token, openers[token]) for token in openers.keys() & text.tokens]
        return plain + [
            (token, openers[key]) for token, key in text.accented.items() if key in openers
        ]


@dataclass(frozen=True, slots=True)
class _Phrase:
    label: str
    prefix: str  # The "." of ".NET".
    spelling: str
    suffix: str  # The "++" of "C++".
    case_sensitive: bool

    @property
    def is_bare(self) -> bool:
        return not (self.prefix or self.suffix or self.case_sensitive)

    def fits(self, text: str, start: int, end: int) -> bool:
        """Check what the trie cannot see: the case, and what stands around and between tokens."""
        found = text[start:end]
        return (
            (found == self.spelling or _spell(found, self.case_sensitive) == self.spelling)
            and text.endswith(self.prefix, 0, start)
            and text.startswith(self.suffix, end)
        )


@dataclass(slots=True)
class _Node:
    children: dict[str, "_Node"] = field(default_factory=dict)
    phrases: list[_Phrase] = field(default_factory=list)


def _occurrences(text: Text, token: str, opener: _Node) -> Iterator[tuple[int, int, str]]:
    """Follow the trie from each place where a phrase's first token stands."""
    start = -1
    # `blanked` opens with an extra space, so the space before a token is at the token's offset.
    while (start := text.blanked.find(f" {token} ", start + 1)) >= 0:
        node: _Node | None = opener
        end = start + len(token)
        while node:
            for phrase in node.phrases:
                if phrase.fits(text.original, start, end):
                    yield start - len(phrase.prefix), end + len(phrase.suffix), phrase.label
            if not node.children or not (following := _NEXT_TOKEN.match(text.blanked, end + 1)):
                break
            node = node.children.get(text.accented.get(following[1], following[1]))
            end = following.end() - 1


def _blank(text: str) -> str:
    """Lower ASCII letters and turn all that is not a token into spaces, keeping every offset."""
    if not text.isascii():
        text = _WIDE_PUNCTUATION.sub(" ", text)
    # Bytes translate many times faster than a string that holds one accent.
    return text.encode().translate(_LOWER_AND_BLANK).decode()


def _fold(token: str) -> str:
    return fold(token.replace(SOFT_HYPHEN, ""))


def _spell(phrase: str, case_sensitive: bool) -> str:
    """Make a space, a hyphen and a dash alike. A dash between spaces stays unlike them all."""
    joined = _JOINER.sub(" ", phrase).replace("’", "'").replace(SOFT_HYPHEN, "")
    return strip_accents(joined) if case_sensitive else fold(joined)
