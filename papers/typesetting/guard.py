"""Refuse or defuse the formulas that would crash or hang math-core.

Deep nesting overflows its stack and a macro that doubles itself exhausts memory: either ends the
process. Its time doubles with each bracket left open, and Python cannot interrupt it.
The lists here describe the pinned release. Run benchmarks/fuzz.py before moving to another.
"""

import re

from papers.typesetting.tex import MAX_DEPTH

MAX_FORMULA_LENGTH = 1_000
MAX_REWRITTEN_LENGTH = 2 * MAX_FORMULA_LENGTH
MAX_OPEN_BRACKETS = 10

_DEFINITION = re.compile(
    r"\\(?:[egx]?def|let|futurelet|csname|(?:re|provide)?(?:new)?(?:command|environment)"
    r"|Declare[a-zA-Z]*|[a-zA-Z]*DocumentCommand)(?![a-zA-Z])"
)
_NESTING = re.compile(r"(\{|\\(?:left|begin)(?![a-z]))|(\}|\\(?:right|end)(?![a-z]))|\\.")

_OPENING = (
    r"[(\[⌈⌊⌜⌞⎰❲⟅⟦⟨⟪⟬⟮⦃⦅⦇⦉⦋⦍⦏⦑⦓⦕⦗⧘⧚⧼]|\\\{|\\(?:l(?:ceil|floor|[vV]ert|l?angle|Angle|ang|brack"
    r"|[bB]race|group|moustache|paren|lparenthesis|lbracket)|[ul]lcorner)(?![a-zA-Z])"
)
_BRACKET = re.compile(
    rf"\\(?:left|right|middle|[bB]igg?[rm]?)\s*(?:{_OPENING})"
    rf"|(?P<sized>\\[bB]igg?l(?![a-zA-Z])\s*(?:{_OPENING})?)"
    r"|(?P<built_in>\\(?:bra|ket|braket|pm?od|norm|abs|ceil|floor)(?![a-zA-Z])"
    r"|\\(?:sqrt|x[a-z]+arrow)\s*\[)"
    rf"|(?P<bare>(?:{_OPENING})(?:\s*[-+])?)|\\.",
    re.DOTALL,
)


def make_safe(tex: str) -> str | None:
    """Return a formula that math-core can take, or None if there is no such form of it."""
    if len(tex) > MAX_REWRITTEN_LENGTH or _DEFINITION.search(tex):
        return None
    if len(tex) <= MAX_OPEN_BRACKETS:
        return tex
    if _is_too_deep(tex):
        return None
    # Which brackets are closed depends on what each command consumes, so all count as open.
    brackets = [found.lastgroup for found in _BRACKET.finditer(tex) if found.lastgroup]
    if len(brackets) <= MAX_OPEN_BRACKETS:
        return tex
    return _BRACKET.sub(_isolate, tex) if brackets.count("built_in") <= MAX_OPEN_BRACKETS else None


def _is_too_deep(tex: str) -> bool:
    if tex.count("{") + tex.count("\\left") + tex.count("\\begin") <= MAX_DEPTH:
        return False
    depth = 0
    for opens, closes in _NESTING.findall(tex):
        depth = max(0, depth + bool(opens) - bool(closes))
        if depth > MAX_DEPTH:
            return True
    return False


def _isolate(bracket: re.Match[str]) -> str:
    """Put a bracket in a group of its own, so that math-core does not search for its partner."""
    if bracket["sized"]:
        return bracket[0].replace("l", " ", 1)
    if bracket["bare"]:
        return "{" + bracket[0] + "{}}"  # math-core unwraps a group of one.
    return bracket[0]
