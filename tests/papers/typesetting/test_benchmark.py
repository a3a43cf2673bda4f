"""The published figures mean something only if the measures behind them can fail."""

import gzip
import json

import pytest

from benchmarks.typesetting import find_lost_words, find_raw_tex, measure
from papers.typesetting import Typeset


@pytest.mark.parametrize(
    ("html", "found"),
    [
        (r"by \cite{A}", [r"\cite"]),
        (r"32\,B", [r"\,"]),
        ("<code>$x$</code>", ["$", "$"]),
        (r"$1.86\times$", [r"\times", "$", "$"]),
        ("costs $5 or $10", []),
    ],
)
def test_raw_tex_is_found_and_money_is_not(html, found):
    assert find_raw_tex("", html) == found


@pytest.mark.parametrize(
    ("source", "shown", "lost"),
    [
        ("up 5% on average", "up 5", ["average", "on"]),
        (r"the \texttt{fast} code", "the code", ["fast"]),
        ("very very good", "very good", ["very"]),
        ("$5 for each run and $6", "5foreachrun6", ["and", "each", "run"]),
        ("in the other", "in other", ["the"]),
        (r"\emph{all} $\alpha$ here", "all α here", []),
    ],
)
def test_lost_words_are_found_in_either_output(source, shown, lost):
    assert find_lost_words(source, Typeset(shown, source)) == lost
    assert find_lost_words(source, Typeset(source, shown)) == lost


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize(("abstract", "is_met"), [("$x^2$", True), (r"$\def\a{b}$", False)])
def test_a_corpus_meets_the_target_or_misses_it(tmp_path, pack, abstract, is_met):
    corpus = tmp_path / "corpus"
    corpus.write_bytes(pack(json.dumps({"title": "T", "abstract": abstract}).encode()))
    assert measure(corpus, verbose=False) is is_met
