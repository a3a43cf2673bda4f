"""Turn typed quotes, dashes and tildes into the characters that their context calls for."""

import re

from papers.typesetting.command_tables import NO_BREAK_SPACE

_OPENS_AFTER = " \u00a0\u202f([{“‘—–/="
_ELISION = re.compile(r"\d\ds?\b(?!')|t [A-Z]|n'")
_ONE_LETTER = re.compile(r"(?<![\w.\\])[a-zA-Z]~\d")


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


def read_tilde(source: str, position: int, before: str) -> str:
    """Make a tie ("Fig.~2") a no-break space, and keep "about" ("z~2") and "to" ("3~5")."""
    after = source[position + 1 : position + 2]
    if before in " \u00a0\u202f([{<>=:/–—-+~“":
        return "" if before == " " and after == "\\" else "~"
    is_range = source[position - 1] in "0123456789%" and after.isdigit()
    return "~" if is_range or _ONE_LETTER.match(source, max(0, position - 1)) else NO_BREAK_SPACE


def read_dashes(dashes: str, before: str, after: str) -> str:
    if before == "<" or after == ">":  # An arrow.
        return dashes
    return {"--": "–", "---": "—"}.get(dashes, dashes)
