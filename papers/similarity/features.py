"""Turn a paper into a vector of hashed features: its words, pairs of words and categories.

A vector depends on no other paper, so it is made once. How rare each feature is comes in later.
"""

from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from papers.search.tokens import STOP_WORDS, tokenise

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

_PUNCTUATION = bytes.maketrans(b'-/"([,;:?!)]', b"     .......")


class Kind(IntEnum):
    WORD = 0
    PAIR = 1
    CATEGORY = 2


class Text(NamedTuple):
    """What a vector is made from. Authors play no part."""

    title: str
    abstract: str
    categories: Sequence[str]  # The primary first.


def make_vector(text: Text) -> bytes:
    words = np.array(_hash_prose(text.title) * TITLE_REPEATS + _hash_prose(text.abstract), np.int64)
    is_word = words != BREAK
    codes = [*text.categories[:1], *text.categories]  # The primary counts twice.
    hashes = {
        Kind.WORD: words[is_word],
        Kind.PAIR: (words[:-1] * 0x9E3779B1 + words[1:])[is_word[:-1] & is_word[1:]],
        Kind.CATEGORY: np.array([_hash_word(f"in {code}") for code in codes], np.int64),
    }
    uses = [(hashes[kind] % FEATURES) << DETAIL_BITS | kind << COUNT_BITS for kind in Kind]
    entries, counts = np.unique(np.concatenate(uses), return_counts=True)
    return bytes((entries + np.minimum(counts, MAX_COUNT)).astype(ENTRY))


def feature_of(word: str) -> int:
    """Return the feature that stands for one of `tokenise`'s words, or `BREAK`."""
    return _hash_word(word) % FEATURES


def _hash_word(word: str) -> int:
    is_kept = len(word) > 1 and word not in STOP_WORDS and not word.replace(".", "").isdigit()
    return crc32(word.encode()) >> 1 if is_kept else BREAK


def _hash_prose(prose: str) -> list[int]:
    text = f"{prose[:MAX_CHARACTERS]}. ".encode().lower()
    chunks = text.translate(_PUNCTUATION).replace(b". ", b" . ").split()
    return [each for chunk in chunks for each in _hash_chunk(chunk)]


@lru_cache(maxsize=50_000)
def _hash_chunk(chunk: bytes) -> tuple[int, ...]:
    """Hash the words between two spaces. Punctuation alone gives a `BREAK`."""
    return tuple(map(_hash_word, tokenise(chunk.decode()))) or (BREAK,)
