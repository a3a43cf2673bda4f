"""A paper as a bag of hashed features: its words, its pairs of words and its categories.

A vector depends on no other paper, so it is made once. How rare each feature is comes in later.
"""

from collections.abc import Iterable, Sequence
from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from papers.search.tokens import tokenise

Integers = NDArray[np.int64]

VERSION = 1
"""Raise this whenever a paper would get another vector, so that `migrate` makes them afresh."""

FEATURE_BITS = 20
FEATURES = 1 << FEATURE_BITS
TITLE_REPEATS = 2
MAX_CHARACTERS = 5000  # Of a title or an abstract. arXiv allows an abstract 1,920.

# A vector is one little-endian 32-bit entry a feature: its hash, then its kind, then its count.
ENTRY = np.dtype("<u4")
COUNT_BITS = 6
DETAIL_BITS = COUNT_BITS + 2
MAX_COUNT = (1 << COUNT_BITS) - 1

BREAK = 0  # Stands in for a stop word or for punctuation. No pair of words reaches across it.

MAX_LEXICON = 100_000
_PUNCTUATION = bytes.maketrans(b'-/"([,;:?!)]', b"     .......")

STOP_WORDS = frozenset(
    tokenise(
        """
        a about above across after again against all along already also although always among an
        and another any are as at be because been before being below between beyond both but by
        can cannot could despite did do does during each either even every few finally first for
        from further furthermore had has have having hence here how however if in including
        instead into is it its itself just like many may might more moreover most much must
        namely neither no nor not now of often on once only onto or other our out over paper per
        present propose proposed rather same several should show shown since so some still such
        than that the their them then there thereby therefore these they this those though
        through thus to together too toward towards under until up upon us use used using very
        via was we well were what when where whereas whether which while who whose why will with
        within without would yet
        """
    )
)


class Kind(IntEnum):
    WORD = 0
    PAIR = 1
    CATEGORY = 2


class Text(NamedTuple):
    """What a vector is made from. Authors play no part."""

    title: str
    abstract: str
    categories: Sequence[str]  # The primary first.


def make_vectors(texts: Sequence[Text]) -> list[bytes]:
    """A batch at a time, since numpy costs more by the call than by the word."""
    words, rows = _join(
        [_hash_prose(t.title) * TITLE_REPEATS + _hash_prose(t.abstract) for t in texts]
    )
    codes, code_rows = _join([_hash_categories(text.categories) for text in texts])
    is_word = words != BREAK
    is_pair = is_word[:-1] & is_word[1:]
    pairs = words[:-1] * 0x9E3779B1 + words[1:]
    occurrences = [
        _label(rows, words, Kind.WORD)[is_word],
        _label(rows[:-1], pairs, Kind.PAIR)[is_pair],
        _label(code_rows, codes, Kind.CATEGORY),
    ]
    labels, counts = np.unique(np.concatenate(occurrences), return_counts=True)
    entries = (labels + np.minimum(counts, MAX_COUNT)).astype(ENTRY)
    bounds = np.searchsorted(labels >> 32, np.arange(len(texts) + 1))
    return [entries[start:stop].tobytes() for start, stop in pairwise(bounds)]


def feature_of(word: str) -> int:
    """The feature that stands for one of `tokenise`'s words, or `BREAK`."""
    return _hash_word(word) % FEATURES


def _hash_word(word: str) -> int:
    is_telling = len(word) > 1 and word not in STOP_WORDS and not word.replace(".", "").isdigit()
    return crc32(word.encode()) >> 1 if is_telling else BREAK


def _pack(hashes: Iterable[int]) -> bytes:
    return b"".join(each.to_bytes(ENTRY.itemsize, "little") for each in hashes)


class _Lexicon(dict[bytes, bytes]):
    """The hashes of whatever lies between two spaces. Most have been met before."""

    def __missing__(self, chunk: bytes) -> bytes:
        if len(self) >= MAX_LEXICON:
            self.clear()
        hashes = self[chunk] = _pack(map(_hash_word, tokenise(chunk.decode()) or [""]))
        return hashes


_hash_chunk = _Lexicon().__getitem__


def _hash_prose(prose: str) -> bytes:
    text = f"{prose[:MAX_CHARACTERS]}. ".encode().lower()
    chunks = text.translate(_PUNCTUATION).replace(b". ", b" . ").split()
    return b"".join(map(_hash_chunk, chunks))


def _hash_categories(codes: Sequence[str]) -> bytes:
    return _pack(_hash_word(f"in {code}") for code in (*codes[:1], *codes))  # The primary twice.


def _join(runs: Sequence[bytes]) -> tuple[Integers, Integers]:
    """Every hash, and the run that each came from."""
    rows = np.repeat(np.arange(len(runs)), [len(run) // ENTRY.itemsize for run in runs])
    return np.frombuffer(b"".join(runs), ENTRY).astype(np.int64), rows


def _label(rows: Integers, hashes: Integers, kind: Kind) -> Integers:
    return rows << 32 | (hashes & FEATURES - 1) << DETAIL_BITS | kind << COUNT_BITS
