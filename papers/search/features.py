"""Turn a paper into a vector of hashed features: its words, pairs of words and categories.

A vector depends on no other paper, so it is made once. How rare each feature is comes in later.
"""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from papers.lib.memo import remember_words
from papers.search.tokens import STOP_WORDS, tokenise

Integers = NDArray[np.int64]
Positions = NDArray[np.int32]

VERSION = 1
"""Raise this whenever a paper would get another vector, so that `migrate` makes them afresh."""

FEATURE_BITS = 20
FEATURES = 1 << FEATURE_BITS
TITLE_REPEATS = 2
MAX_CHARACTERS = 5000  # Of a title or an abstract. arXiv allows an abstract 1,920.

# A vector is one little-endian 32-bit entry a feature: its hash, then its kind, then its count.
ENTRY = np.dtype("<u4")
COUNT_BITS = 6
KIND_BITS = 2
DETAIL_BITS = COUNT_BITS + KIND_BITS
MAX_COUNT = (1 << COUNT_BITS) - 1

BREAK = 0  # Stands in for a stop word or for punctuation. No pair of words reaches across it.

_MIXER = 0x9E3779B1  # Makes one hash of two.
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
        Kind.PAIR: (words[:-1] * _MIXER + words[1:])[is_word[:-1] & is_word[1:]],
        Kind.CATEGORY: np.array([_hash_word(f"in {code}") for code in codes], np.int64),
    }
    uses = [(hashes[kind] % FEATURES) << DETAIL_BITS | kind << COUNT_BITS for kind in Kind]
    entries, counts = np.unique(np.concatenate(uses), return_counts=True)
    return bytes((entries + np.minimum(counts, MAX_COUNT)).astype(ENTRY))


def is_feature(token: str) -> bool:
    """Tell whether vectors count a token. They leave out stop words, letters and numbers."""
    return len(token) > 1 and token not in STOP_WORDS and not token.replace(".", "").isdigit()


def word_key(token: str) -> int:
    """Return what a vector's entry for a token holds besides its count."""
    return (_hash_word(token) % FEATURES) << KIND_BITS | Kind.WORD


def pair_key(first: str, second: str) -> int:
    return ((_hash_word(first) * _MIXER + _hash_word(second)) % FEATURES) << KIND_BITS | Kind.PAIR


def count_uses(
    vectors: Sequence[bytes], groups: Sequence[Sequence[int]]
) -> tuple[Integers, Integers]:
    """Count each vector's uses of each group of keys, a row a vector, and all of its words."""
    rows, entries = unpack(vectors)
    keys, counts = entries >> COUNT_BITS, entries & MAX_COUNT
    is_word = keys % (1 << KIND_BITS) == Kind.WORD
    lengths = np.bincount(rows[is_word], counts[is_word], len(vectors)).astype(np.int64)
    columns = {key: column for column, group in enumerate(groups) for key in group}
    wanted = np.flatnonzero(np.isin(keys, list(columns)))
    uses = np.zeros((len(vectors), len(groups)), np.int64)
    places = np.array([columns[key] for key in keys[wanted].tolist()], np.int64)
    np.add.at(uses, (rows[wanted], places), counts[wanted])
    return uses, lengths


def unpack(vectors: Sequence[bytes]) -> tuple[Positions, Positions]:
    """Return the entries of some vectors, after the number of the vector that each is in."""
    sizes = np.fromiter(map(len, vectors), np.int64, len(vectors)) // ENTRY.itemsize
    rows = np.repeat(np.arange(len(vectors), dtype=np.int32), sizes)
    return rows, np.frombuffer(b"".join(vectors), ENTRY).astype(np.int32)


def _hash_word(word: str) -> int:
    return crc32(word.encode()) >> 1 if is_feature(word) else BREAK


def _hash_prose(prose: str) -> list[int]:
    text = f"{prose[:MAX_CHARACTERS]}. ".encode().lower()
    chunks = text.translate(_PUNCTUATION).replace(b". ", b" . ").split()
    return [each for chunk in chunks for each in _hash_chunk(chunk)]


@remember_words
def _hash_chunk(chunk: bytes) -> tuple[int, ...]:
    """Hash the words between two spaces. Punctuation alone gives a `BREAK`."""
    return tuple(map(_hash_word, tokenise(chunk.decode()))) or (BREAK,)
