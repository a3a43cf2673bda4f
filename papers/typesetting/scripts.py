"""Find the scripts typed without dollars or braces, as in 10^5, cm^-2, H_2O and M_sun.

Only a number, a unit, a chemical formula or a one-letter symbol takes one. That leaves snake_case,
file names and emoticons as they were typed.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from papers.typesetting.chemistry import ELEMENT
from papers.typesetting.command_tables import GREEK_LETTERS

MAX_WORD_LENGTH = 100

_LETTER = r"[^\W\d_]"
_GREEK = "[Α-Ωα-ωϵϕ]"
_GREEK_NAME = "|".join(GREEK_LETTERS)
# Labels of up to three letters need no list. Longer ones do, or n_jobs would be taken for one.
_LABELS = (
    "star|stellar|solar|odot|earth|jupiter|planet|halo|disk|disc|dust|core|bulge|cloud|crit|spec"
    "|phot|perp|circ|peak|cool|total|bulk|bind|orbit|therm|pair|infty|mean|init|final|wind|edge"
)
_CODE_WORDS = "hat|val|dim|idx|len|net|api|gpu|cpu|key|src|arr|str|num|new|old|id"  # y_hat, n_dim
SUBSCRIPT_PATTERN = (
    rf"(?!(?i:{_CODE_WORDS})\b)(?>\d[gu]\b|\d{{1,4}}(?:\.\d+)?(?!\d)|B(?=T\b)|[*⊙☉⊕∞⊥∥]"
    rf"|(?:(?i:{_LABELS})|[A-Z]?[a-z]{{1,2}}\d?|[a-z]{{3}}|[A-Z]{{1,3}}\d?|{_GREEK})(?![^\W_]))"
)
_SUPERSCRIPT = rf"""(?>
    (?: [-−]\d | 1 ) / \d\b                           # A fraction. In n^2/2 it may be none.
  | \d [+-] (?! [\w(] | \ [\d(] | \ \w\b )             # A charge.
  | [-−+]? \d++ (?:\.\d+)?+ (?! /\d\b )
  | [-−]? (?: [a-z]{{1,3}} | {_LETTER} ) (?! [^\W_] )
  | \( [^\s()^_\\{{}}$]{{1,20}} \)
  | [*∞†±] | [+-] (?! [\d(] | \w\w )
)"""
_COUNT = r"(?>\d{1,3}(?:\.\d+)?(?:[+-][xyzδ](?![a-z]))?(?!\d)|[xyzn](?![a-z]))"
_UNIT = (
    r"(?:[kMGTcmnpfuµμ]?(?:m|s|g|pc|yr|Hz|eV|Jy|K|W|J|V|L|mol|sr|rad|b|Pa)"
    r"|erg|deg|arcsec|arcmin|mag|mas|sec|min|hr|day|year|au|AU|px|pixel|ft|Msun|Mpc|Angstrom)"
)
_POWER_BASE = (
    rf"(?:\d+x)?\d+|\d*(?:{_UNIT}|{_GREEK}?{_LETTER}|[A-Z]{{2,3}}|{_GREEK_NAME}"
    rf"|sin|cos|tan|log|ln|(?:{ELEMENT}\d*){{1,3}}|[a-z]{{2}}(?=\^\d))"
)

_CHEMICAL = re.compile(
    rf"""(?<![\w^]) (?! [A-Z]{{2,}}[A-GI-NP-Z]_\d+\b | [A-Za-z]{{2,}}_[01]\b(?![.+-]\w) ) \d*
    (?: (?: {ELEMENT}(?![a-z]) | [(\[](?=[A-Z]) | [)\]](?=_) ) (?:_{_COUNT})? )++
    (?:\^{_SUPERSCRIPT})? s? (?![\w^])""",
    re.VERBOSE,
)
_SYMBOLS = re.compile(
    rf"""(?<![\w^]) (?<!\w\.) (?: (?: \d* (?:{_GREEK}|[d∂∇]|log)? {_LETTER} | log | (?<=[)\]|]) )
      (?: _{SUBSCRIPT_PATTERN} (?:\^{_SUPERSCRIPT})? | \^{_SUPERSCRIPT} _{SUBSCRIPT_PATTERN} ) )++
    {_LETTER}? (?![\w^])
  | (?<![\w^.]) (?:{_GREEK_NAME}) _ (?:\d|{_LETTER}) (?![\w^])      # sigma_8
  | (?<=\d) (?<![_a-zA-Z]\d) [MLR] _ (?:sun|odot|[⊙☉]) (?!\w)      # 10^9M_sun
  | (?<![\w^.-]) \d+ _ [1-9]\d? (?![\w^]|[.-]\d)      # A number's base.
  | (?<=[)\]|]) _ (?:\d{{1,2}}|{_LETTER}) (?:\^{_SUPERSCRIPT})? (?![\w^])""",
    re.VERBOSE,
)
_POWERS = re.compile(
    rf"""(?: (?: (?<![\w^]) | (?<=[+-]) ) (?:{_POWER_BASE}) | (?<=[)\]|}}$]) ) \^{_SUPERSCRIPT}
    (?: (?:{_POWER_BASE}) \^{_SUPERSCRIPT} )*+ (?! (?![MLR]_) [^\W_]*[_^] )
  | (?<![^(\[/-]) \^\d{{1,3}} (?= {ELEMENT}{{1,2}} (?![a-z]) )      # An isotope.""",
    re.VERBOSE,
)
_COUNT_SCRIPT = re.compile(rf"_{_COUNT}|\^{_SUPERSCRIPT}", re.VERBOSE)
_SYMBOL_SCRIPT = re.compile(rf"_{SUBSCRIPT_PATTERN}|\^{_SUPERSCRIPT}", re.VERBOSE)

_NOT_MATHS = re.compile(
    r"""  \w \. [a-z][a-z\d]{0,6} \b (?![.^_])              # A file, a host or an attribute.
        | ^\W? (?: [.~]*/\w | --\w | \#\w ) | @ | :: | \w\(\)   # A path, an option or code.
        | (?<!\w) (?: [oO0]_[oO0] | (\w)_\1 ) (?![\w^(=])     # An emoticon.""",
    re.VERBOSE,
)
_WORD_START = re.compile(r"(?<!\S)\S*\Z")
_WORD = re.compile(rf"\S{{1,{MAX_WORD_LENGTH}}}+(?!\S)")


class Script(NamedTuple):
    text: str
    length: int
    """How much of the source it takes, with its `^` or `_`."""


def find_script(source: str, at: int) -> Script | None:
    """Return the script that the `^` or `_` at `at` begins, or None if it is only a character."""
    start = _WORD_START.search(source, max(0, at - MAX_WORD_LENGTH), at)
    word = start and _WORD.match(source, start.start())
    return _find_scripts(word[0]).get(at - word.start()) if word else None


@lru_cache(maxsize=256)
def _find_scripts(word: str) -> dict[int, Script]:
    if _NOT_MATHS.search(word):
        return {}
    scripts = {}
    kinds = (_POWERS, _SYMBOL_SCRIPT), (_SYMBOLS, _SYMBOL_SCRIPT), (_CHEMICAL, _COUNT_SCRIPT)
    for expressions, pattern in kinds:
        for expression in expressions.finditer(word):
            for sign in re.finditer("[_^]", expression[0]):
                if script := pattern.match(word, expression.start() + sign.start()):
                    scripts[script.start()] = Script(_tidy(script[0][1:]), len(script[0]))
    return scripts


def _tidy(script: str) -> str:
    """Drop the brackets of 2^(n+1), which only group, but not those of an order, as in χ^(2)."""
    if script.startswith("(") and len(script) > 3:
        script = script[1:-1]
    return script.replace("-", "−")
