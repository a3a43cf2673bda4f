"""Find a paper's words and two-word phrases, and how it uses each."""

import re
import zlib
from collections.abc import Iterator

from papers.lib.memo import remember_words
from papers.search.tokens import tokenise

# How a paper uses a phrase, as bits.
IN_TITLE = 1
REPEATED = 2
AS_NOUN = 4  # It closes a run of words, as an adjective or a verb seldom does.

MAX_CHARACTERS = 5000
MAX_WORD_LENGTH = 39

# The closed classes of English. Filler is told by how it is used, and needs no list.
FUNCTION_WORDS = frozenset(
    """a about above across after again against all almost along already also although always am
    among an and another any are around as at be because been before behind being below between
    beyond both but by can cannot could despite did do does down during each either even ever every
    few for from had has have having he hence her here his how however i if in into is it its itself
    just least less many may me might more moreover most much must my neither never no nor not now
    of off often on once one only onto or other otherwise our out over own per rather same several
    shall she should since so some still such than that the their them themselves then there
    thereby therefore these they this those though three through throughout thus to too toward
    towards two under unless unlike until up upon us versus very via was we well were what when
    where whereas whether which while who whom whose why will with within without would yet you
    your""".split()  # noqa: SIM905
)

# A hyphenated compound is one word, and so is "GPT-4.5". Any other mark ends a run of words.
_WORD_OR_MARK = re.compile(r"[^\W_]+(?:(?:[-‐‑–]|(?<=\d)\.(?=\d))[^\W_]+)*(?:\+\+)?|[^ \xa0]")


def read_uses(text: str) -> Iterator[tuple[str, str, bool]]:
    """Yield each word and pair of words: its key, its spelling, and whether it ends a run."""
    words = [*_WORD_OR_MARK.findall(text[:MAX_CHARACTERS]), "", ""]
    keys = list(map(_key_of_word, words))
    for at, key in enumerate(keys):
        if key:
            following = keys[at + 1]
            yield key, words[at], not following
            if following:
                yield f"{key} {following}", f"{words[at]} {words[at + 1]}", not keys[at + 2]


def describe_paper(title: str, abstract: str) -> dict[int, int]:
    """Map the hash of each phrase in the title, or repeated, to bits that say how it is used."""
    bits: dict[str, int] = {}
    for text, place in ((title, IN_TITLE), (abstract, 0)):
        for key, _, ends_run in read_uses(text):
            seen = bits[key] | REPEATED if key in bits else 0
            bits[key] = seen | place | (AS_NOUN if ends_run else 0)
    return {hash_key(key): value for key, value in bits.items() if value & (IN_TITLE | REPEATED)}


def hash_key(key: str) -> int:
    return zlib.crc32(key.encode())


@remember_words
def _key_of_word(word: str) -> str:
    """Return a word's search tokens, or "" if it cannot be part of a phrase."""
    is_word = 1 < len(word) <= MAX_WORD_LENGTH and any(map(str.isalpha, word))
    return " ".join(tokenise(word)) if is_word and word.lower() not in FUNCTION_WORDS else ""
