import random
import shutil
import subprocess
import sys
import unicodedata

import bibtexparser
import pytest
from hypothesis import given
from hypothesis import strategies as st

from accounts.library.bibtex import write_bibtex
from accounts.library.citations import Citation
from accounts.library.latex import html_to_latex, text_to_latex
from accounts.library.symbols import TEXT, maths_symbols
from papers.models import Paper
from papers.typesetting import typeset_line
from tests.factories import MONDAY

PIECES = r"""$ $ $ { } ^ _ & % # ~ \ ' " x Y 2 @ , and \frac{a}{b} \sqrt[3]{x} \mathbb{R} \ours
    \mathfrak{g} \mathcal{O} \hat\beta \overline{K} \binom{n}{k} \text{é_} \emph{A} \lesssim \not=
    \sum_{i}^{n} f'' \begin{matrix}a&b\\c&d\end{matrix} \textsc{Ab} α ą đ ễ 漢 ≀ ² ½ \\""".split()  # noqa: SIM905


def cite(title="A Result", authors="Ann Lemma", number=1, tags=(), **fields):
    paper = Paper(
        arxiv_id=f"2603.{number:05}",
        title_html=typeset_line(title, links=False).html,
        authors=authors,
        listed_on=MONDAY,
        primary_category_id="cs.DC",
        **fields,
    )
    return Citation(paper, tags, note="A private thought.")


def write(*citations):
    return "".join(write_bibtex(citations))


@pytest.mark.parametrize(
    ("source", "latex"),
    [
        ("R&D at 5% of #1_x", r"R\&D at 5\% of \#1\_x"),
        (r"Erd\H{o}s–Rényi", r"Erd{\H{o}}s--R{\'{e}}nyi"),
        (r"$\mathbb Z_2$ and $η^{\prime}$", r"$\mathbb{Z}_{2}$ and $\eta^{\prime}$"),
        (r"$|x| = 0.5 \le \frac{\pi}{n}$", r"$|x|=0.5\leq \frac{\pi}{n}$"),
        (r"$\hat\beta x \in \overline{K}$", r"$\hat{\beta}x\in \overline{K}$"),
        ("α-stable CO₂", r"{$\alpha$}-stable CO{\textsubscript{2}}"),
        (r"\emph{Gaia} DR3", r"{\emph{Gaia}} DR3"),
        ("漢", "{[U+6F22]}"),
    ],
)
def test_a_title_keeps_its_meaning(source, latex):
    assert html_to_latex(typeset_line(source).html) == latex


@pytest.mark.parametrize(
    ("authors", "field"),
    [
        ("Jan van der Berg, Bo Quux Jr.", "van der Berg, Jan and Quux, Jr., Bo"),
        ("Łukasz Müller", r"M{\"{u}}ller, {\L}ukasz"),
        ("Toy Collaboration, Mononym", "{Toy Collaboration} and {Mononym}"),
    ],
)
def test_names_are_split_as_bibtex_wants(authors, field):
    assert f"author = {{{field}}}," in write(cite(authors=authors))


def test_a_long_list_of_authors_ends_in_others():
    text = write(cite(authors=", ".join(["Ann Lemma"] * 3000)))
    assert text.count("Lemma, Ann") == 100
    assert "and others}" in text


def test_twin_papers_get_different_keys_and_no_private_note():
    text = write(cite(number=1), cite(number=2))
    keys = [entry.key for entry in bibtexparser.parse_string(text).entries]
    assert keys == ["lemma-2603.00001", "lemma-2603.00002"]
    assert "private" not in text


@given(st.lists(st.integers(0, 0x2300).map(chr)).map("".join))
def test_any_text_becomes_ascii_with_balanced_braces(text):
    latex = text_to_latex(text)
    assert latex.isascii()
    assert latex.count("{") == latex.count("}")


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("bibtex"), reason="TeX is not installed.")
@pytest.mark.parametrize(
    "packages", ["", r"\usepackage[T1]{fontenc}\usepackage{amsmath,amssymb}"], ids=["bare", "ams"]
)
def test_pdflatex_compiles_awkward_entries_and_keeps_capitals(tmp_path, packages):
    chance = random.Random(1)
    titles = [" ".join(chance.choices(PIECES, k=8)) for _ in range(120)]
    titles += [f"${title.replace('$', '')}$" for title in titles]
    alphabets = [
        character
        for character in map(chr, range(0xA0, sys.maxunicode))
        if unicodedata.decomposition(character) and not "\u2e00" < character < "\U0001d400"
    ]
    known = [*maths_symbols(), *TEXT, *alphabets]
    titles += [" ".join(known[start : start + 40]) for start in range(0, len(known), 40)]
    citations = [
        cite(title, authors=title, journal_ref=title, tags=[title], number=n)
        for n, title in enumerate(titles)
    ]
    citations.append(cite(r"\emph{Gaia} and LLM Agents", number=99_999))
    (tmp_path / "all.bib").write_text(write(*citations))
    (tmp_path / "main.tex").write_text(
        rf"\documentclass{{article}}{packages}\begin{{document}}\nocite{{*}}"
        r"\bibliographystyle{plain}\bibliography{all}\end{document}"
    )
    latex = ["pdflatex", "-draftmode", "-halt-on-error", "-interaction=nonstopmode", "main"]
    for command in (latex, ["bibtex", "main"], latex):
        run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="ignore")
        assert run.returncode == 0, run.stdout[-1500:]
    printed = (tmp_path / "main.bbl").read_text()
    assert printed.count(r"\bibitem") == len(citations)
    assert r"{\emph{Gaia}} and LLM Agents" in printed
