"""Remember a function's result for each word, in a bounded amount of memory."""

from collections.abc import Callable
from typing import TypeVar

MAX_WORDS = 50_000
MAX_LENGTH = 40

Word = TypeVar("Word", str, bytes)
Result = TypeVar("Result")


def remember_words(function: Callable[[Word], Result]) -> Callable[[Word], Result]:
    """Work as `lru_cache` does, but keep no long word: a pasted paragraph may have no spaces."""
    return _Results(function).__getitem__


class _Results(dict[Word, Result]):
    def __init__(self, function: Callable[[Word], Result]) -> None:
        self._function: Callable[[Word], Result] = function

    def __missing__(self, word: Word) -> Result:
        result = self._function(word)
        if len(word) <= MAX_LENGTH:
            if len(self) >= MAX_WORDS:
                self.clear()
            self[word] = result
        return result
