import tracemalloc

import pytest

from papers.lib import memo
from papers.search.features import Text, make_vector
from papers.search.tokens import tokenise


@pytest.mark.parametrize("read", [tokenise, lambda text: make_vector(Text("", text, ()))])
def test_pasted_paragraphs_without_spaces_are_not_kept_in_memory(read):
    paragraphs = [f"{n}{'量子' * 500}" for n in range(21)]
    read(paragraphs.pop())
    tracemalloc.start()
    for paragraph in paragraphs:
        read(paragraph)
    kept, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert kept < 50_000


def test_a_word_is_read_once_until_too_many_others_have_come(monkeypatch):
    monkeypatch.setattr(memo, "MAX_WORDS", 2)
    calls = []
    read = memo.remember_words(lambda word: calls.append(word) or word.upper())
    assert list(map(read, "abaca")) == list("ABACA")
    assert calls == list("abca")
