"""Guess what a misspelt or unfinished word was meant to be, from the words that papers use."""

import re
from collections.abc import Iterable, Mapping
from string import ascii_lowercase

from papers.search.lexicon import Lexicon, find_completions
from papers.search.query import MIN_PREFIX
from papers.search.tokens import MAX_TOKEN_LENGTH, drop_plural, tokenise

MIN_LETTERS = 4  # One slip turns a shorter word into dozens of others.
MIN_LETTERS_IF_KNOWN = 6
FAR_COMMONER = 200  # For a word that some papers have to be taken for a slip.
UNFINISHED = 20  # How much likelier it is that the last word is unfinished than misspelt.


def guess_token(typed: str, family: Mapping[str, int], *, is_last: bool) -> str | None:
    """Return the commonest token one slip away, or that begins with an unknown last word.

    `family` counts the papers of the word itself and of its other endings, if there are any.
    """
    if not (typed.isalpha() and MIN_PREFIX <= len(typed) <= MAX_TOKEN_LENGTH):
        return None
    own = drop_plural(typed)
    is_long = len(typed) >= (MIN_LETTERS_IF_KNOWN if own in family else MIN_LETTERS)
    slips = set(map(drop_plural, _list_slips(typed))) if is_long else set()
    lexicon = Lexicon(slips)
    papers = {token: lexicon.count(token) for token in slips}
    if is_last and own not in family:
        papers |= {token: count * UNFINISHED for token, count in find_completions(typed).items()}
    # "walked" is another ending of "walking", and so hardly a slip for "talked".
    likely = (
        token
        for token, count in papers.items()
        if (own not in family if token in family else count > FAR_COMMONER * sum(family.values()))
    )
    return max(sorted(likely), key=papers.__getitem__, default=None)


def find_spelling(token: str, texts: Iterable[str]) -> str | None:
    """Return a token as some text first writes it. A token need not be a word: "analysi"."""
    words = (word[0] for text in texts for word in re.finditer(r"[^\W\d_]+", text))
    return next((word for word in words if tokenise(word) == [token]), None)


def _list_slips(word: str) -> list[str]:
    """List every word with one letter dropped, swapped with the next, changed or added."""
    cuts = [(word[:at], word[at:]) for at in range(len(word) + 1)]
    return [
        *(head + tail[1:] for head, tail in cuts),
        *(head + tail[1:2] + tail[:1] + tail[2:] for head, tail in cuts),
        *(head + letter + tail[1:] for head, tail in cuts for letter in ascii_lowercase),
        *(head + letter + tail for head, tail in cuts for letter in ascii_lowercase),
    ]
