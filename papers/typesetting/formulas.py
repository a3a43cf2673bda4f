"""Typeset one formula: guard math-core against it, convert it, and retry what fails."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from xml.etree.ElementTree import Element

from math_core import LatexError, LatexToMathML

from papers.typesetting import mathml, rewrites
from papers.typesetting.command_tables import SYMBOLS
from papers.typesetting.guard import MAX_FORMULA_LENGTH, make_safe
from papers.typesetting.linebreaks import break_formula
from papers.typesetting.macros import MACROS, guess_macro
from papers.typesetting.numbers import read_number
from papers.typesetting.plain import resolve_marks, write_plain

MAX_UNKNOWN_MACROS = 20

_UNKNOWN = re.compile(r'Unknown command "\\(.+)"', re.DOTALL)
_TEXT_ONLY = re.compile(r"\\([uhrHvdckbtijlLoO]|ss|aa|ae|oe)(?![a-zA-Z])")

_converter = LatexToMathML(macros=MACROS, allow_unreliable_rendering=True, fancy_error=False)


@dataclass(frozen=True, slots=True)
class Formula:
    pieces: tuple[str, ...]
    """HTML, with a line break allowed between pieces. Empty if the formula is really prose."""
    text: str
    """The plain form, with marks for `resolve_marks`."""
    is_bold: bool = False
    unknown_macros: int = 0


def typeset_formula(tex: str, *, display: bool = False) -> Formula | None:
    """Typeset the TeX between two maths delimiters, or return None if it cannot be done."""
    return _typeset_cached(tex) if len(tex) <= 24 and not display else _typeset(tex, display)


def count_arguments(name: str) -> int | None:
    """Return how many arguments a maths command takes, or None if it is not one."""
    if not re.fullmatch("[a-zA-Z]{1,30}", name) or _TEXT_ONLY.fullmatch(f"\\{name}"):
        return None
    for count in range(3):
        with suppress(LatexError, mathml.MathMLError):
            if safe := make_safe(f"\\{name}" + "{x}" * count):
                _run_math_core(safe, False)
                return count
    return None


@lru_cache(maxsize=8192)
def _typeset_cached(tex: str) -> Formula | None:
    """Remember short formulas, most of which are the same few: $n$, $\\alpha$, $L^2$."""
    return _typeset(tex, False)


def _typeset(tex: str, display: bool) -> Formula | None:
    if len(tex) > MAX_FORMULA_LENGTH:
        return None
    root, unknown_macros = _convert(rewrites.normalise(tex), display)
    if root is None:
        return None
    if not display and (number := read_number(root)):
        return Formula((), number.text, number.is_bold, unknown_macros)
    text = write_plain(root)
    return Formula(
        break_formula(root, len(resolve_marks(text)), display), text, False, unknown_macros
    )


def _convert(tex: str, display: bool) -> tuple[Element | None, int]:
    repairs = [rewrites.repair_syntax, rewrites.replace_unsupported]
    unknown_macros = 0
    for _ in range(MAX_UNKNOWN_MACROS + 3):
        if (safe := make_safe(tex)) is None:
            break
        try:
            return mathml.parse(_run_math_core(safe, display)), unknown_macros
        except (LatexError, mathml.MathMLError) as error:
            unknown = _UNKNOWN.search(str(error))
            if "Not valid in math mode" in str(error):
                unknown = _TEXT_ONLY.search(tex)
        if unknown and rewrites.replace_unsupported not in repairs:
            tex = _replace_unknown(tex, unknown[1])
            unknown_macros += 1
        elif repairs:
            tex = repairs.pop()(tex)
        else:
            break
    return None, 0


def _run_math_core(tex: str, display: bool) -> str:
    try:
        return _converter.convert_with_local_state(tex, displaystyle=display)
    except BaseException as error:
        # A Rust panic is not an Exception, and its class cannot be imported.
        if type(error).__name__ == "PanicException":
            raise mathml.MathMLError(str(error)) from error
        raise


def _replace_unknown(tex: str, name: str) -> str:
    def replace(use: re.Match[str]) -> str:
        if use[0] == "\\\\":
            return use[0]
        if not (name.isascii() and name.isalpha()):
            return name
        if (symbol := SYMBOLS.get(name)) and symbol not in "\\^_$%":
            return rf"{{\text{{{symbol}}}}}"
        is_script = tex[use.start() - 1 : use.start()] in ("^", "_")
        follows = re.match(r"\s*[a-zA-Zα-ωΑ-Ω\\]", tex[use.end() :])
        return guess_macro(name, applied=bool(follows) and not is_script)

    ending = "(?![a-zA-Z])" if name.isascii() and name.isalpha() else ""
    return re.sub(rf"\\\\|\\{re.escape(name)}{ending}", replace, tex)
