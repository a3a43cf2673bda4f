import pytest

from papers.typesetting import typeset, typeset_line

NBSP, NARROW = "\u00a0", "\u202f"


def link(url, label=None):
    return f'<a href="{url}" rel="nofollow noopener">{label or url}</a>'


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (r"39% of runs and 4\% of users", "39% of runs and 4% of users"),
        ("pages 3--5 -- or so---roughly, a --> b", "pages 3–5 – or so—roughly, a --> b"),
        ("``a'' and ``b\" and `c' and \"d\" and 'e'", "“a” and “b” and ‘c’ and “d” and ‘e’"),
        ("it's the '90s, at 5\" seeing", "it’s the ’90s, at 5″ seeing"),
        (r"top_k ^_^ <think> R&D Q\&A P\&amp;L", "top_k ^_^ <think> R&D Q&A P&L"),
        ("Fig.~2 and Stage~1", f"Fig.{NBSP}2 and Stage{NBSP}1"),
        ("takes ~5 s (~3 runs) at z~2, 3~5 times", "takes ~5 s (~3 runs) at z~2, 3~5 times"),
        (r"32\,B and e.g.\ this", f"32{NARROW}B and e.g. this"),
        (r"as in \cite{KMS20} and\citep{a,b}", "as in [KMS20] and [a, b]"),
        (r"\cite[Theorem 1]{A} \citep[see][p. 2]{B}", "[A, Theorem 1] [see B, p. 2]"),
        (r"\ref{main} \eqref{one}\label{x}", "[main] (one)"),
        (r"fast\footnote{On one core.} code", "fast (On one core.) code"),
        (r"Erd\H{o}s, Erd\H os, J\"org, Fran\c{c}ois", "Erdős, Erdős, Jörg, François"),
        (r"{\L}ukasz Mart\'{\i}n Nguy\~{\^e}n Stra\ss e", "Łukasz Martín Nguyễn Straße"),
        (r"5000 \AA and \AA ngstr\"om", "5000 Å and Ångström"),
        ("the {BERT} model on {1, 2, 4}", "the BERT model on {1, 2, 4}"),
        (r"\eg, \ie. 5\deg in \LaTeX{}", "e.g., i.e. 5° in LaTeX"),
        (r"3\times faster, \alpha \leq 2", "3× faster, α ≤ 2"),
        (r"on \mathbb{R}^n by \frac{a+b}{c} and \sqrt{n}", "on ℝⁿ by (a+b)/c and √n"),
        ("sum_{i in S}", "sum_(i in S)"),
        ("above 10^{12} suns and z_{t+h}", "above 10¹² suns and zₜ₊ₕ"),
        (r"Spearman's \r{ho} and \b{eta}", "Spearman’s ρ and β"),
        (r"\SI{374}{\micro\second} \num{1e-3}", f"374{NARROW}µs 1×10⁻³"),
        (r"\ion{Mg}{2} and \texorpdfstring{$d$}{dee}", f"Mg{NARROW}II and d"),
        (r"\textcolor{red}{kept} {\color{blue}too}", "kept too"),
        ("C*-algebras and C*-modules, 2*3*4", "C*-algebras and C*-modules, 2*3*4"),
        (r"an \emph{unclosed group", "an unclosed group"),
    ],
)
def test_prose_reads_as_its_author_meant(source, text):
    assert typeset_line(source).text == text


@pytest.mark.parametrize(
    ("source", "html"),
    [
        (r"\textbf{a} \emph{b} \textit{c}", "<b>a</b> <em>b</em> <i>c</i>"),
        (r"{\it a {\bf b}} c", "<i>a <b>b</b></i> c"),
        (r"\texttt{--x 'y'} \underline{u}", "<code>--x 'y'</code> <u>u</u>"),
        (r"\textsc{Name}\textbf{}", '<span class="tex-sc">Name</span>'),
        ("*it* **bold** `a_b`", "<i>it</i> <b>bold</b> <code>a_b</code>"),
        ("a < b & <i>c</i>", "a &lt; b &amp; &lt;i&gt;c&lt;/i&gt;"),
        (r"$\textbf{Name}$ is $adaptive$", "<b>Name</b> is <i>adaptive</i>"),
        (r"$1.86\times$, $99\%$, $39%$, $\sim 1,000$", "1.86×, 99%, 39%, ∼1,000"),
        (r"$\mathbf{3.5\%}$ a$\unicode{x2013}$b", "<b>3.5%</b> a–b"),
        (
            "(see https://a.example/~x_y--z%20#q).",
            f"(see {link('https://a.example/~x_y--z%20#q')}).",
        ),
        ("https://a.example/A_(b), so", f"{link('https://a.example/A_(b)')}, so"),
        (r"\url{https://a.example/x\_y}", link("https://a.example/x_y")),
        (r"\href{https://a.example}{\textbf{it}}", link("https://a.example", "<b>it</b>")),
        ("[code](https://a.example?a&b)", link("https://a.example?a&amp;b", "code")),
        ("github.com/a/b.", link("https://github.com/a/b", "github.com/a/b") + "."),
        (r"\href{javascript:alert(1)}{click}", "click"),
    ],
)
def test_markup_becomes_html(source, html):
    assert typeset_line(source).html == html


@pytest.mark.parametrize(
    "source",
    [
        "It costs $5 per run.",
        "From $5 to $10, or $15-$30.",
        "We raised $1.2M in spring and spent $300K.",
        "US$44 against US$90 elsewhere",
        "Lower $/query than any other system that we tried, at $2 each",
    ],
)
def test_money_is_left_alone(source):
    assert typeset_line(source).html == source


def test_a_price_does_not_swallow_the_formula_after_it():
    result = typeset_line(r"For $5 per run we reach $n^2$ steps at \$3.")
    assert result.text == "For $5 per run we reach n² steps at $3."
    assert result.formulas == 1


def test_an_indent_or_a_blank_line_starts_a_paragraph_and_a_bare_newline_does_not():
    result = typeset("  One\nline.\n  Two.\r\n\r\nThree.\n")
    assert result.html == "<p>One line.</p><p>Two.</p><p>Three.</p>"
    assert result.text == "One line.\n\nTwo.\n\nThree."


def test_an_indent_within_a_long_sentence_is_a_space():
    assert typeset("word " * 15 + "and\n  so on.").html.count("<p>") == 1


def test_a_style_carries_across_paragraphs_without_crossing_their_tags():
    assert typeset("\\textbf{A.\n\nB.}").html == "<p><b>A.</b></p><p><b>B.</b></p>"


def test_list_items_are_paragraphs():
    source = r"We show: \begin{itemize}\item one \item two\end{itemize}"
    assert typeset(source).text == "We show:\n\n• one\n\n• two"


def test_a_line_has_no_paragraphs_or_displays_and_may_have_no_links():
    html = typeset_line("A\n  title $$x^2$$ https://a.example", links=False).html
    assert html == "A title <math><msup><mi>x</mi><mn>2</mn></msup></math> https://a.example"


def test_the_plain_form_of_a_link_gives_its_address():
    assert typeset(r"\href{https://a.example}{Code}").text == "Code (https://a.example)"


def test_an_unknown_macro_is_shown_by_name_and_counted():
    result = typeset(r"We present \method{} and \ours, \revised{which we like}.")
    assert result.text == "We present method and ours, which we like."
    assert result.unknown_macros == 3


def test_blank_text_is_empty():
    assert (typeset(" \n").html, typeset(" \n").text) == ("", "")
