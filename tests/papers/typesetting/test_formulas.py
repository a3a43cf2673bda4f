import re
from pathlib import Path

import pytest

from papers.typesetting import typeset, typeset_line
from papers.typesetting.macros import MACROS

MATH_CSS = Path(__file__).parents[3] / "peerrevenue/static/css/math.css"


@pytest.mark.parametrize(
    ("tex", "text"),
    [
        (r"10^{-3}\,M_\odot", "10⁻³ M⊙"),
        (r"\mathbb{R}^n", "ℝⁿ"),
        (r"\frac{a+b}{c}", "(a+b)/c"),
        (r"\frac{1}{2n}", "1/(2n)"),
        (r"\frac12 x", "(1/2)x"),
        (r"O(n\log\log n)", "O(n log log n)"),
        (r"-a-b\le|x|", "−a − b ≤ |x|"),
        (r"\sqrt{x+1}+\sqrt[3]{y}", "√(x+1) + ∛y"),
        (r"T_{\rm eff}x_{i+1}^2", "T_eff xᵢ₊₁²"),
        (r"n^{1/3}", "n^(1/3)"),
        (r"f'(x):=\hat{y}", "f′(x) := ŷ"),
        (r"\mathbf{v}\in\mathcal{H}", "v ∈ ℋ"),
        (r"\sum_{i=1}^n a_i", "∑ᵢ₌₁ⁿ aᵢ"),
        (r"\binom{n}{k}", "(n choose k)"),
        (r"f\colon A\to B", "f: A → B"),
        (r"30^\circ", "30°"),
        (r"G\backslash H", "G ∖ H"),
        (r"n=10,000", "n = 10,000"),
        (r"x=5% + y", "x = 5% + y"),
        (r"\eps\in\C", "ε ∈ ℂ"),
        (r"a \mbox{ if $b$ holds}", "a if b holds"),
        (r"\left< x \right>", "⟨x⟩"),
        (r"T_\rm{e}", "Tₑ"),
        (r"H_{\text{\'et}}", "H_ét"),
        (r"x^{2", "x²"),
        (r"\left( x", "(x"),
    ],
)
def test_a_formula_is_typeset_and_reads_well_as_plain_text(tex, text):
    result = typeset_line(f"${tex}$")
    assert result.text == text
    assert (result.formulas, result.unknown_macros, result.failed_formulas) == (1, 0, 0)


@pytest.mark.parametrize(
    "source",
    [
        "$$x=y$$",
        r"\[x=y\]",
        r"\begin{equation}\label{a}x=y\end{equation}",
        r"\begin{align*}x&=y\end{align*}",
        r"\begin{eqnarray}x&=&y\end{eqnarray}",
    ],
)
def test_a_display_keeps_its_sentence_and_its_comma_and_has_no_number(source):
    result = typeset(f"Let\n  {source},\n  where so.")
    assert result.text == "Let x = y, where so."
    assert '<math display="block">' in result.html
    assert "<mo>,</mo></math>" in re.sub(r' [lr]space="[^"]*"', "", result.html)


def test_inline_delimiters_agree():
    assert typeset(r"\(x^2\)") == typeset("$x^2$")


@pytest.mark.parametrize("name", MACROS)
def test_every_macro_that_we_define_works(name):
    result = typeset_line(rf"$z\{name}{{x}}{{y}}$")
    assert (result.formulas, result.unknown_macros, result.failed_formulas) == (1, 0, 0)


@pytest.mark.parametrize(
    ("tex", "text"),
    [(r"\Side(x)", "Side(x)"), (r"\Aut G", "Aut G"), (r"\cF", "ℱ"), (r"\H^1", "H¹")],
)
def test_a_private_macro_is_made_readable_and_counted(tex, text):
    result = typeset_line(f"${tex}$")
    assert (result.text, result.unknown_macros) == (text, 1)


def test_a_greek_capital_stands_upright():
    assert '<mi mathvariant="normal">Λ</mi>' in typeset_line("$Λ$").html


@pytest.mark.parametrize("tex", ["ugriz", "abcd", "xy", "1+1=2"])
def test_a_product_of_letters_or_a_sum_stays_a_formula(tex):
    assert typeset_line(f"${tex}$").html.startswith("<math>")


def test_punctuation_is_tied_to_its_formula():
    x = "<math><mi>x</mi></math>"
    assert typeset_line("a ($x$). $x$-means $x$ b").html == (
        f'a <span class="tex-tie">({x}).</span> <span class="tex-tie">{x}-</span>means {x} b'
    )


def test_a_long_formula_can_break_after_a_relation():
    html = typeset_line("$f(a,b,c,d)=g(a,b,c,d)$").html
    assert html.count("<math>") == 2
    assert '<mo form="infix">=</mo></math><math>' in html


def test_what_cannot_break_can_scroll():
    html = typeset_line(r"$\frac{a+b+c+d+e+f+g+h+i+j}{2}$").html
    assert html.startswith('<span class="tex-wide"><math>')


def test_styles_become_classes_that_the_stylesheet_has():
    html = typeset(
        r"\[\begin{cases}a\!b&\text{\textbf{c}}\end{cases}\overline{x}\boxed{y}\cancel z\]"
        r"\begin{align}a&=b\\c&=d\end{align}"
    ).html
    classes = set(" ".join(re.findall('class="([^"]*)"', html)).split())
    assert "style=" not in html.replace("displaystyle=", "")
    assert {"tex-left", "tex-right", "tex-tight", "tex-bf", "tex-overline"} <= classes
    assert classes <= set(re.findall(r"\.([\w-]+)", MATH_CSS.read_text()))


def test_a_formula_that_cannot_be_read_is_shown_as_source():
    result = typeset_line(r"so $\begin{mystery}a<b\end{mystery}$ holds")
    assert result.html == r"so <code>$\begin{mystery}a&lt;b\end{mystery}$</code> holds"
    assert result.failed_formulas == 1
