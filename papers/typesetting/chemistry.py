r"""Recognise chemical elements, and rewrite mhchem's \ce{Fe2O3} as ordinary LaTeX."""

import re

ELEMENT = (
    "(?:A[cglmrstu]|B[aehikr]?|C[adeflmnorsu]?|D[bsy]?|E[rsu]|F[elmr]?|G[ade]|H[efgos]?|I[nr]?|Kr?"
    "|L[airuv]|M[cdgnot]|N[abdehiop]?|O[gs]?|P[abdmortu]?|R[abefghnu]|S[bcegimnr]?|T[abcehilms]"
    "|U|V|W|Xe|Yb?|Z[nr])"
)

_SIGNS = {
    "->": r"\longrightarrow", "<-": r"\longleftarrow", "<->": r"\longleftrightarrow",
    "<-->": r"\rightleftarrows", "<=>": r"\rightleftharpoons", "<=>>": r"\rightleftharpoons",
    "<<=>": r"\rightleftharpoons", "+": "+", "=": "=", "*": r"\cdot", ".": r"\cdot",
    "^": r"\uparrow", "v": r"\downarrow",
}  # fmt: skip
_ARROW = r"<-->|<->|<=>>|<<=>|<=>|->|<-"
_TERM = re.compile(
    rf"({_ARROW})(?:\[([^\[\]]*)\])?(?:\[([^\[\]]*)\])?"
    rf"|(?:\\[a-zA-Z]+ ?|\{{[^{{}}]*\}}|(?!{_ARROW})\S)+"
)
# "Ca2+" is a doubly charged ion, while "H2+" and "Cl2+" are charged molecules.
_METAL_ION = re.compile(r"^((?!He|Ne|Ar|Kr|Xe|Cl|Br)[A-Z][a-z])(?=\d\+(?:$|\())")
_PART = re.compile(
    r"""
      (?P<command> \\[a-zA-Z]+ | \\. )
    | (?P<sign> [_^] ) (?P<script> \{[^{}]*\} | (?<=\^)(?:\d*|[IVX]+)[+-] | \d+ | [IVX]+ | \w )
    | (?P<dot> \* | \.(?=\d*H_?2O|[A-Z]) )
    | (?<=[a-zA-Z)\]}]) (?P<count> \d+ (?:\.\d++(?!H2O))? (?:[+-][xyδ](?![a-z]))? )
    | (?<=[\w)\]}]) (?P<charge> [+-]+ ) (?= $ | [,;/)\]] | \((?:aq|[slg])\) )
    | (?P<bond> [-=\#] )
    """,
    re.VERBOSE,
)
_BONDS = {"-": r"\text{-}", "=": "{=}", "#": r"{\equiv}"}


def is_chemical(text: str) -> bool:
    r"""Tell the argument of chemformula's \ch{TiO2} from that of a Chern character, \ch{E}."""
    return bool(re.search(rf"(?<![\\a-zA-Z]){ELEMENT}[A-Z\d+^_(-]|^(?=..){ELEMENT}$|->", text))


def write_chemistry(text: str) -> str:
    """Return the LaTeX for a substance or a reaction: upright, counts low and charges high."""
    tex, follows_substance = "", False
    for term in _TERM.finditer(text.replace("$", "")):
        sign = _SIGNS.get(term[1] or term[0])
        if sign:
            for command, label in zip(("overset", "underset"), term.group(2, 3), strict=True):
                sign = rf"\{command}{{{write_chemistry(label)}}}{{{sign}}}" if label else sign
            tex += f" {sign} "
        else:
            substance = _PART.sub(_write_part, _METAL_ION.sub(r"\1^", term[0]))
            tex += r"\," * follows_substance + rf"\mathrm{{{substance}}}"
        follows_substance = not sign
    return f"{{{tex}}}"


def _write_part(part: re.Match[str]) -> str:
    if part["sign"]:
        is_mass_number = part["sign"] == "^" or not part.start()
        return f"{'{}' * is_mass_number}{part['sign']}{{{part['script']}}}"
    if part["count"]:
        return f"_{{{part['count']}}}"
    if part["charge"]:
        return f"{{}}^{{{part['charge']}}}"
    return r"{\cdot}" if part["dot"] else _BONDS.get(part[0], part[0])
