import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.fuzz import PIECES, check_authors, check_html, check_text
from papers.typesetting import MAX_LENGTH, typeset

soups = st.lists(st.sampled_from(PIECES), max_size=20).map("".join)
seeded = settings(max_examples=200, derandomize=True, deadline=None, database=None)


@seeded
@given(soups | soups.map("${}$".format) | st.text(st.characters()))
def test_any_text_gives_safe_well_formed_html(source):
    check_text(source)


@seeded
@given(soups | st.text(st.characters()))
def test_any_author_string_gives_usable_names(source):
    check_authors(source)


@seeded
@given(st.lists(st.sampled_from([*"{}%&~_^#*<>\"'`[]()\n", "--", r"\emph{", r"\it", r"\foo"])))
def test_no_word_is_lost_among_stray_markup(marks):
    source = "".join(f"{mark} word{n}z " for n, mark in enumerate(marks))
    text = typeset(source).text.replace(" ", "")
    assert [n for n in range(len(marks)) if f"word{n}z" not in text] == []


@pytest.mark.parametrize(
    "tex",
    [
        "{" * 21 + "x" + "}" * 21,
        r"\left(" * 21 + "x" + r"\right)" * 21,
        r"\sqrt" * 190 + " x",
        r"\def\a{\a\a}\a",
        r"\newcommand{\a}[1]{#1#1}\a{\a{x}}",
        r"\bra{x}" * 60,
        "x+" * 501,
    ],
    ids=lambda tex: tex[:12],
)
def test_a_formula_that_could_end_the_process_is_shown_as_source(tex):
    result = typeset(f"Before ${tex}$ after.")
    assert result.text == f"Before ${tex}$ after."
    assert result.failed_formulas == 1


@pytest.mark.parametrize("bracket", ["(", "[", r"\{", r"\langle ", r"\bigl(", "(x^)", r"\log("])
def test_many_open_brackets_are_typeset(bracket):
    # Unguarded, math-core would take 2⁶⁰ steps.
    assert typeset(f"${bracket * 60}x$").formulas == 1


@pytest.mark.parametrize(
    "tex",
    [
        r"\text{<b>}",
        r"\operatorname<",
        r"\href{javascript:x}{y}z",
        r"a\hspace{99999em}b",
        "<script>",
    ],
)
def test_a_formula_cannot_put_markup_in_the_page(tex):
    html = typeset(f"${tex}$").html
    check_html(html)
    assert "<b>" not in html


def test_characters_that_cannot_be_stored_or_that_reverse_text_are_dropped():
    assert typeset("a\0b\ud800c\u202ed\x1be").html == "<p>abcde</p>"


def test_text_over_the_limit_is_kept_and_escaped():
    source = "<$x$>" * MAX_LENGTH
    assert typeset(source).html == f"<p>{'&lt;$x$&gt;' * MAX_LENGTH}</p>"


@pytest.mark.parametrize(
    "html",
    ["<script></script>", '<b onclick="x">a</b>', '<a href="javascript:x">a</a>', "&nbsp;",
     '<mspace width="99em"></mspace>', '<b style="x">a</b>'],
)  # fmt: skip
def test_the_check_refuses_unsafe_html(html):
    with pytest.raises(AssertionError):
        check_html(html)
