"""Physics and chemistry as authors type them, and look-alikes that must stay as they are."""

import pytest

from papers.typesetting import typeset_line


@pytest.mark.parametrize(
    ("source", "html"),
    [
        ("10^7 per m^3", "10<sup>7</sup> per m<sup>3</sup>"),
        ("2 Mpc^-1, 3x10^8", "2 Mpc<sup>−1</sup>, 3x10<sup>8</sup>"),
        ("CO_2 on Bi_2Se_3.", "CO<sub>2</sub> on Bi<sub>2</sub>Se<sub>3</sub>."),
        ("La_2-xSr_xCuO_4", "La<sub>2−x</sub>Sr<sub>x</sub>CuO<sub>4</sub>"),
        ("Ca^2+ and ^13C", "Ca<sup>2+</sup> and <sup>13</sup>C"),
        ("T_eff, k_B, sigma_8", "T<sub>eff</sub>, k<sub>B</sub>, sigma<sub>8</sub>"),
        ("10^10M_sun", "10<sup>10</sup>M<sub>sun</sub>"),
        ("O(2^(n+1))", "O(2<sup>n+1</sup>)"),
    ],
)
def test_a_bare_script_is_raised_or_lowered(source, html):
    assert typeset_line(source).html == html


@pytest.mark.parametrize(
    "source",
    [
        "snake_case top_k n_jobs x_train y_hat lambda_fn a_b_c __init__",
        "CIFAR_10 GPT_4 U_Net NO_OP 1_000_000 2020_01",
        "run_1.txt x_1.py a_1@example.org ./H_2/data",
        "^_^ o_O T_T (^_^) :^) -_-",
    ],
)
def test_names_files_and_emoticons_take_no_script(source):
    assert typeset_line(source).html == source


def test_code_and_links_take_no_script():
    assert "<su" not in typeset_line(r"\texttt{x^2 H_2O} https://example.org/H_2O").html


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (r"\ce{CaCO3}, \ch{H2SO4} and \ce {N2}", "CaCO₃, H₂SO₄ and N₂"),
        (r"$\ch{SO4^2-}$ \ce{Mg2+} \ce{OH-} \ce{H3O+}", "SO₄²⁻ Mg²⁺ OH⁻ H₃O⁺"),
        (r"\ce{Ca(OH)2} \ce{^{14}C} \ce{CuSO4.5H2O}", "Ca(OH)₂ ¹⁴C CuSO₄⋅5H₂O"),
        (r"\ce{2H2 + O2 -> 2H2O}", "2H₂ + O₂ ⟶ 2H₂O"),
        (r"the Chern character $\ch(E)$", "the Chern character ch(E)"),
        (r"$\braket{x}{y}^2$ $\braket{x|y}$ $\braket{x}$", "⟨x|y⟩² ⟨x|y⟩ ⟨x⟩"),
        (r"$\ketbra{0}{1}$ $\ketbra{\psi}$", "|0⟩⟨1| |ψ⟩⟨ψ|"),
        (r"$\mel{\psi_{n}}{\hat{H}}{\psi_m}$ $\expval{A}{\psi}$", "⟨ψₙ|Ĥ|ψₘ⟩ ⟨ψ|A|ψ⟩"),
        (r"\textalpha-helix, 5 \textmu m, \textOmega, $\upgamma$", "α-helix, 5 μm, Ω, γ"),
        (r"\textalpha particles", "α particles"),
        (r"$a\_1 + x\_{i}$ $M\_\odot$ CO$\_2$", "a₁ + xᵢ M⊙ CO₂"),
        (r"$\mathrm{step\_size}$ $n\_layers$ $\text{top\_k}$", "step_size n_layers top_k"),
    ],
)
def test_package_commands_read_as_their_packages_set_them(source, text):
    result = typeset_line(source)
    assert (result.text, result.failed_formulas) == (text, 0)


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (r"10\textsuperscript{-3} and 11\textsubscript{2}", "10⁻³ and 11₂"),
        (r"10\textsuperscript{1.5} 2\textsuperscript{q}3", "10^(1.5) 2^q 3"),
        (r"$\sqrt{x(1-x)}$ $\sqrt{2n}$ $\sqrt{2}x$", "√(x(1−x)) √(2n) √2 x"),
        (r"$\sqrt[3]{k(k-1)}$ $\sqrt{(a+b)(c+d)}$", "∛(k(k−1)) √((a+b)(c+d))"),
        (r"$\frac{1}{(n+1)(n+2)}$ $\frac{1}{k!(n-k)!}$", "1/((n+1)(n+2)) 1/(k!(n−k)!)"),
        (r"$\frac{a}{b}^2$ $1/\frac{a}{b}$ $\log\frac{1}{a}$", "(a/b)² 1/(a/b) log(1/a)"),
        (r"$3\frac{1}{2}$ and $\frac{1}{2}$x", "3 1/2 and (1/2)x"),
        (r"$x^{a^b}$ $e^{\beta\mu}$ $f_*$ $f^*$", "x^(aᵇ) e^(βμ) f_∗ f*"),
        (r"$\overline{a+b}$", "overline(a + b)"),
        (r"$\varprojlim_n G_n$ $\vec{v}$", "lim←ₙ Gₙ v\u20d7"),
    ],
)
def test_the_plain_form_keeps_the_meaning(source, text):
    assert typeset_line(source).text == text
