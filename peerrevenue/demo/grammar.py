"""Fill in the templates of the demo's phrase banks.

    «a|b|c»      one of the alternatives
    «2..9»       a number in that range, with as many decimals as its ends have
    @slot        a phrase from that slot, the same each time that one paper uses it
    @slot_text   the sentence paired with that phrase, where the slot is a table

The signs are ones that TeX has no use for, so formulas are written as they are on arXiv.
"""

import re
from collections.abc import Mapping
from random import Random

Slots = Mapping[str, list[str] | dict[str, str]]

_CHOICE = re.compile(r"«([^«»]*)»")
_RANGE = re.compile(r"(\d+(?:\.(\d+))?)\.\.([\d.]+)")
_SLOT = re.compile(r"@([a-z]+)(_text)?")
_TITLE_WORD = re.compile(r"(?<![^ -])[a-z]+\b")
_MINOR_WORDS = frozenset(
    {"a", "an", "and", "at", "by", "for", "from", "in", "of", "on", "the", "to", "under"}
    | {"through", "towards", "via", "with"}
)


class Dealer:
    """Pick phrases at random, and repeat none until all the others have been used."""

    def __init__(self, random: Random) -> None:
        self.random = random
        self._decks: dict[tuple[str, ...], list[str]] = {}

    def deal(self, phrases: tuple[str, ...]) -> str:
        if not self._decks.get(phrases):
            self._decks[phrases] = self.random.sample(phrases, len(phrases))
        return self._decks[phrases].pop()


class Writer:
    """Fill in templates for one paper, and reuse each choice so that the paper is coherent."""

    def __init__(self, slots: Slots, dealer: Dealer) -> None:
        self._slots = slots
        self._dealer = dealer
        self._chosen: dict[str, tuple[str, str]] = {}

    def write(self, template: str) -> str:
        return _SLOT.sub(self._fill, _CHOICE.sub(self._choose, template))

    def _choose(self, choice: re.Match[str]) -> str:
        random = self._dealer.random
        if ends := _RANGE.fullmatch(choice[1]):
            return f"{random.uniform(float(ends[1]), float(ends[3])):.{len(ends[2] or '')}f}"
        return random.choice(choice[1].split("|"))

    def _fill(self, slot: re.Match[str]) -> str:
        name, wants_text = slot.groups()
        if name not in self._chosen:
            options = self._slots[name]
            phrase = self._dealer.deal(tuple(options))
            text = options[phrase] if isinstance(options, dict) else ""
            self._chosen[name] = self.write(phrase), text
        phrase, text = self._chosen[name]
        return self.write(text) if wants_text else phrase


def capitalise(title: str, *, every_word: bool) -> str:
    """Put a title in title case or sentence case, leaving capitals that it already has."""
    if every_word:
        title = _TITLE_WORD.sub(
            lambda word: word[0] if word[0] in _MINOR_WORDS else word[0].capitalize(), title
        )
    start = r"(?:^|(?<=[.:] ))[a-z]" if every_word else r"(?:^|(?<=\. ))[a-z]"
    return re.sub(start, lambda letter: letter[0].upper(), title)
