"""Define the maths commands that math-core lacks, and the shorthand that most authors share.

No definition may use an argument twice: nested, it would double the formula at each level.
"""

import re

from papers.typesetting.command_tables import UPRIGHT_GREEK

_SYNONYMS = {
    r"\varepsilon": "eps veps epsi",
    r"\ldots": "dotsc dotso dotc",
    r"\cdots": "dotsb dotsm dotsi",
    r"\mathrm{d}": "dd",
    r"\setminus": "smallsetminus",
    r"\not\perp": "nperp",
    r"\text{Ш}": "Sha",
    r"\mathrm{ƛ}": "lambdabar",
    r"\text{µ}": "micro",
    r"\text{µm}": "um micron",
    r"\text{Å}": "AA angstrom",
    r"\text{°}": "degr textdegree arcdeg",
    r"\text{″}": "arcsec",
    r"\text{′}": "arcmin",
    r"\text{.″}": "farcs",
    r"\text{☾}": "leftmoon",
    r"\odot": "sun",
    r"\oplus": "earth",
    r"{M_\odot}": "Msun msun Msol msol",
    r"{L_\odot}": "Lsun",
    r"{R_\odot}": "Rsun",
    r"{Z_\odot}": "Zsun",
    r"{\mathrm{km\,s^{-1}}}": "kms",
    r"\mathcal{O}": "bigO",
    r"\mathbb{Q}_p": "Qp",
    r"\mathbb{Z}_p": "Zp",
    r"\sim": "textasciitilde",
    r"\times": "texttimes",
    r"\mathop{\underleftarrow{\mathrm{lim}}}": "varprojlim",
    r"\mathop{\underrightarrow{\mathrm{lim}}}": "varinjlim",
    r"\boldsymbol{#1}": "pmb",
    r"\mathbb{#1}": "mathbbm mathds mathbbmss",
    r"\mathcal{#1}": "mc EuScript",
    r"\widetilde{#1}": "wt",
    r"\vec{#1}": "vv",
    r"\widehat{#1}": "wh",
    r"\overline{#1}": "ol widebar",
    r"\lVert #1\rVert": "norm",
    r"\lvert #1\rvert": "abs",
    r"\lceil #1\rceil": "ceil",
    r"\lfloor #1\rfloor": "floor",
    r"{}^{#1}": "textsuperscript",
    r"{}_{#1}": "textsubscript",
    r"\tfrac{#1}{#2}": "nicefrac sfrac",
    r"{#1}": "smash ensuremath lefteqn",
    r"\begin{subarray}{c}#1\end{subarray}": "substack",
}

MACROS = {
    **{name: rf"\text{{{letter}}}" for name, letter in UPRIGHT_GREEK.items()},
    **{name: meaning for meaning, names in _SYNONYMS.items() for name in names.split()},
    **{letter: rf"\mathbb{{{letter}}}" for letter in "CFQ"},
    **{letter * 2: rf"\mathbb{{{letter}}}" for letter in "CEFNPQRZ"},
}

_ALPHABETS = (
    (re.compile("c(?:al)?([A-Z])|([A-Z])cal"), "mathcal"),
    (re.compile("bb([A-Z])|([A-Z])bb"), "mathbb"),
    (re.compile("frak([a-zA-Z])|([a-zA-Z])frak"), "mathfrak"),
)


def guess_macro(name: str, *, applied: bool) -> str:
    r"""Make an author's private macro readable: \Side as an upright "Side", \cF as a script F."""
    for pattern, alphabet in _ALPHABETS:
        if match := pattern.fullmatch(name):
            return rf"{{\{alphabet}{{{match[1] or match[2]}}}}}"
    if applied and len(name) > 1:
        return rf"\operatorname{{{name}}}"
    return rf"{{\mathrm{{{name}}}}}"
