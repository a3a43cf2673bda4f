"""Turn typed quotes, dashes and tildes into the characters that their context calls for."""

import re
import unicodedata

from papers.typesetting.command_tables import GREEK_LETTERS, NO_BREAK_SPACE
from papers.typesetting.plain import SUBSCRIPTS, SUPERSCRIPTS

_OPENS_AFTER = " \u00a0\u202f([{“‘—–/="
_ELISION = re.compile(r"\d\ds?\b(?!')|t [A-Z]|n'")

_UMLAUT = re.compile(r'(?<=[^\W\d_])"[aou]|(?<=[A-Z])"[AOU](?=[A-Z])')
_QUOTATION_MARK = re.compile(r"""(?<![\\\d])(?!(?<=\w)"[aou])(?:"|''|``)""")

_REFERENCE = re.compile(
    r"\b(?:(?i:figs?|eqn?s?|refs?|sect|tabs?|thm|prop|chap|alg|vol|pp)\.|(?:Secs?|Ch|App)\."
    r"|(?:Fig|Eq|Ref|Figure|Equation|Reference|Section|Table|Theorem|Lemma|Proposition|Corollary"
    r"|Conjecture|Definition|Chapter|Appendix|Algorithm)s?"
    r"|(?:[Ii]n|[Ss]ee) (?:section|figure|table|equation|chapter|theorem)s?) $"
)
_GREEK_NAME = "|".join(filter(str.islower, GREEK_LETTERS))
_SYMBOL = re.compile(
    rf"""(?: (?<![\w.&’]) (?: [^\W\d_] [′*⊙]? | [A-Za-z]{{1,2}}/[A-Za-z]{{1,2}} )  # z, S/N
      | [^\W\d] (?: [{SUPERSCRIPTS}{SUBSCRIPTS}]+ | [_^] (?:\w+|\S) )  # H₀, T_c
      | [Α-ω] \w{{0,3}} | \b (?:{_GREEK_NAME}|Omega)
      | \b (?: [THJ]c | [a-zA-Z](?:eff|max|spec|phot|star) | SNR | SFR | FWHM | pH )
      | \w (?: \([^()]+\) | \[[^\[\]]+\] ) | [(\[] [^\s/]+/\S+ [)\]]  # E(B-V), [Fe/H]
      | \|\S+\| | ⟨\S+⟩
    )$""",
    re.VERBOSE,
)
_VALUE = re.compile(r" ?\$?[-−+±]?\.?\d|[A-Z][a-z]*\(")
_RANGE_START = re.compile(r"(?:\dx?|%)$")


def read_quote(mark: str, before: str, after: str, *, is_quoting: bool) -> str:
    """Curl one of `` ` '' ' and ", given the character before it and the text after it."""
    opens = before in _OPENS_AFTER and after[:1].strip() != ""
    if mark == "``":
        return "“"
    if mark == "`":
        return "’" if before.isalpha() and after[:1].isalpha() else "‘"
    if mark == "'":
        return "‘" if opens and not _ELISION.match(after) else "’"
    if before.isdigit() and not is_quoting:
        return "″"
    return "“" if opens and not (is_quoting and after[0] in ".,;)") else "”"


def read_umlaut(source: str, at: int, *, is_quoting: bool) -> str | None:
    """Return the ö of Schr"odinger, unless the mark at `at` is needed to pair with another."""
    if not (umlaut := _UMLAUT.match(source, at)):
        return None
    following = _QUOTATION_MARK.search(source, at + 1, at + 400)
    closer_follows = following is not None and source[following.start() - 1] not in _OPENS_AFTER
    if is_quoting and following and source[following.end() : following.end() + 1].isalnum():
        return None
    if closer_follows != is_quoting:
        return None
    return unicodedata.normalize("NFC", f"{umlaut[0][1]}\u0308")


def read_tilde(before: str, last: str, after: str) -> str:
    """Make a tie ("Fig.~2") a no-break space, and keep "about" ("z~2") and "to" ("3~5").

    `before` is the plain form so far. `last` ends it, but is a letter if a formula does.
    """
    if before.endswith(" ") and (after.startswith("\\") or _REFERENCE.search(before)):
        return ""
    if last in " \u00a0\u202f([{<>=:/–—-+~“":
        return "~"
    is_range = after[:1].isdigit() and _RANGE_START.search(before)
    is_estimate = _VALUE.match(after) and _SYMBOL.search(before)
    return "~" if is_range or is_estimate else NO_BREAK_SPACE


def read_dashes(dashes: str, before: str, after: str) -> str:
    if before == "<" or after == ">":  # An arrow.
        return dashes
    return {"--": "–", "---": "—"}.get(dashes, dashes)
