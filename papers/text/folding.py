"""Drop case and accents, the same way for authors, search and words.

Stored slugs, search tokens and vectors hold the results of `fold`, so it must not change.
"""

import re
from unicodedata import normalize

# Letters that Unicode does not take apart into a base and an accent.
_LETTERS = dict(zip("łøđðıȷħŧŋəæœþ", [*"loddijhtne", "ae", "oe", "th"], strict=True))
_BASE_LETTERS = str.maketrans({k.upper(): v.upper() for k, v in _LETTERS.items()} | _LETTERS)
# On Latin and Greek letters a mark is an accent. Elsewhere it makes another letter (й, が, कि).
_ACCENTS = re.compile("(?<=[A-Za-zÀ-ÖØ-\u02af\u0370-\u03ff])[\u0300-\u036f]+|(?<=[Ее])\u0308")


def fold(text: str) -> str:
    """Drop case and accents, so that "Łukasz Erdős" and "lukasz erdos" compare equal."""
    return text.lower() if text.isascii() else strip_accents(normalize("NFKD", text).casefold())


def strip_accents(text: str) -> str:
    return normalize("NFC", _ACCENTS.sub("", normalize("NFKD", text)).translate(_BASE_LETTERS))
