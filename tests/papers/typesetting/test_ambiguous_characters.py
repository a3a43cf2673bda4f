"""Braces, tildes, dollars and quotation marks, which authors use both as TeX and as themselves."""

import pytest

from papers.typesetting import typeset_line


def read(source):
    return " ".join(typeset_line(source).text.split())


@pytest.mark.parametrize(
    "source",
    [
        "in {a..z} or {0,...,k} or {-1, +1}",
        "the set {n | n is odd} and {(x,y) : x<y}",
        "one of {Alice, Bob, Carol}",
        "at T~300 K, [O/Fe]~-0.3, E_F~2 eV and log(g)~4.5",
        "a cross section ~4 mb, 2x~3x faster",
        "from $5 to $10",
        "3 M$ a year",
    ],
)
def test_sets_estimates_and_money_stay_as_typed(source):
    assert read(source) == source


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("Done. {However, the model} fails.", "Done. However, the model fails."),
        ("{First, we train.} {Note: it is new}", "First, we train. Note: it is new"),
        (r"H{\,\small I} and {\small\itshape a, b}", "H I and a, b"),
        ("Eq. ~3, Ref. ~[4], in section ~5", "Eq. 3, Ref. [4], in section 5"),
        ("NGC~4258, S&P~500, 5~km, M~dwarfs", "NGC 4258, S&P 500, 5 km, M dwarfs"),
        ('K"ahler and M"obius', "Kähler and Möbius"),
        ('the "Schr"odinger cat" is "odd"', "the “Schrödinger cat” is “odd”"),
        ('a "word"or two', "a “word”or two"),
    ],
)
def test_groups_ties_and_umlauts_are_read_as_tex(source, text):
    assert read(source) == text


@pytest.mark.parametrize("lost", range(6))
def test_whichever_dollar_is_missing_the_other_formulas_are_set(lost):
    source = "Take $X$ as a space with $k$ holes and $r$ ends."
    at = [index for index, character in enumerate(source) if character == "$"][lost]
    result = typeset_line(source[:at] + source[at + 1 :])
    assert (result.text, result.formulas) == (source.replace("$", ""), 2)


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (r"For \alpha > 0$ the sum $S_n$ grows.", "For α > 0 the sum Sₙ grows."),
        (r"a $38\% drop in false alarms ($F$) here", "a 38% drop in false alarms (F) here"),
        ("It costs $5 per run and $n$ runs cost $10.", "It costs $5 per run and n runs cost $10."),
    ],
)
def test_a_lone_dollar_is_shown_only_if_it_is_money(source, text):
    assert read(source) == text
