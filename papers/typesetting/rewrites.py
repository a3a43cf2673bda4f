"""Rewrite a formula as its author typed it into LaTeX that math-core accepts."""

import re

from papers.typesetting.command_tables import SILENT, SWITCHES, SYMBOLS
from papers.typesetting.packages import expand_commands
from papers.typesetting.scripts import SUBSCRIPT_PATTERN
from papers.typesetting.tex import (
    ACCENTED,
    COMMAND,
    LETTERS,
    balance_braces,
    compose,
    decode_character,
    match_braces,
)
from papers.typesetting.units import QUANTITY, spell_quantity

TEXT_BOX = re.compile(r"\\(text(?:rm|bf|it|sf|tt|sc|up|sl|normal)?|emph|[mh]box)\s*(?=\{)")

_ENVIRONMENTS = {
    **dict.fromkeys(["equation", "displaymath", "math"], ""),
    **dict.fromkeys(["align", "alignat", "flalign", "eqnarray", "split", "alignedat"], "aligned"),
    **dict.fromkeys(["gather", "multline"], "gathered"),
    "smallmatrix": "matrix",
    "dcases": "cases",
}
_ENVIRONMENT = re.compile(r"\\(begin|end)\s*\{([a-zA-Z]+)\*?\}(?:\{\d\})?")
_ONE_ROW = re.compile(r"\s*\\begin\{(?:aligned|gathered)\}(.*)\\end\{\w+\}\s*", re.DOTALL)
_SIZES = "tiny|scriptsize|footnotesize|small|normalsize|large|Large|LARGE|huge|Huge"
_LAYOUT = re.compile(
    r"\\(?:label|vspace\*?|color|textcolor)\{[^{}]*\}|(?<=\\\\)\[[\d. -]+[a-z]{2}\]"
    rf"|\\(?:nonumber|notag|allowbreak|nobreak|xspace|relax|protect|boldmath|{_SIZES})(?![a-zA-Z])"
)
_EDITOR_COMMENT = re.compile(r"%?\s?%TCIMACRO.{0,80}?%BeginExpansion|%EndExpansion", re.DOTALL)
_BOXED_DASHES = re.compile(r"(?<=\{) ?---? ?(?=\})")
_BARE_SPECIAL = re.compile(r"(\\.)|[%#]", re.DOTALL)
_THOUSANDS = re.compile(r"(?<![\d,.])\d{1,3}(?:,\d{3})+(?!,?\d)")
_BARE_FUNCTION = re.compile(r"(?<![\\a-zA-Z{_^])(log|exp|sin|cos)(?=[ (_^\\])")
_BARE_WORDS = re.compile(r"(?<![\\\w])(?=[a-z ]*[aeiou][a-z]{2})[a-z]{2,}(?: [a-z]{2,}){2,}\b")
_UPRIGHT = re.compile(r"\\(?:text|[mh]box|rm|mathrm|operatorname|emph)")
# These arrows begin with a space, which \not would strike out in their place.
_NEGATED_ARROWS = {
    r"\implies": r"\nRightarrow ",
    r"\impliedby": r"\nLeftarrow ",
    r"\iff": r"\nLeftrightarrow ",
}
_NEGATION = re.compile(
    r"\\(?:center)?not(?![a-zA-Z])(?:\s|\\[!,:; ])*(\\(?:implies|impliedby|iff)(?![a-zA-Z]))?"
)
_ESCAPED_SUBSCRIPT = re.compile(
    r"\\(?:text[a-z]*|[mh]box|mathtt)\{[^{}]{2,}\}"  # Text, which is passed over.
    r"|(?P<symbol>\\[a-zA-Z]+|(?<![a-zA-Z_])[a-zA-Z]|[Α-ω)|]|^|(?<=\{[a-zA-Z])\}|[^\s\\](?=\\_\{))"
    rf"\\_(?:(?=\{{|\\[a-zA-Z])|(?P<script>{SUBSCRIPT_PATTERN})(?!\\_))"
)


def normalise(tex: str) -> str:
    """Mend what math-core would accept but misprint. Runs on every formula."""
    if "\\_" in tex:
        tex = _ESCAPED_SUBSCRIPT.sub(_unescape_subscript, tex)
    if "\\" in tex:
        tex = expand_commands(tex)
    if "%" in tex or "#" in tex:  # "39%" is never the start of a comment.
        tex = _EDITOR_COMMENT.sub(" ", tex)
        tex = _BARE_SPECIAL.sub(lambda match: match[1] or "\\" + match[0], tex)
    tex = tex.replace(":=", "\\coloneqq ") if "\\:=" not in tex else tex
    if "," in tex and (",000" in tex or not re.search(r"[(\[{]", tex)):
        tex = _THOUSANDS.sub(lambda match: match[0].replace(",", "{,}"), tex)
    if len(tex) > 4 and not _UPRIGHT.search(tex):
        tex = _BARE_FUNCTION.sub(r"\\\1", tex)
        tex = _BARE_WORDS.sub(r"\\text{ \g<0> }", tex)
    if "\\" in tex:
        tex = _LAYOUT.sub(" ", tex).replace("\n", " ")
    if "\\begin" in tex:
        tex = _drop_numbering(tex)
    if "arrow{" in tex:  # math-core leaves room for an arrow that Chromium does not stretch.
        tex = re.sub(
            r"\\x(right|left)arrow(\{(?:[^{}]|\{[^{}]*\})*\})", r"\\overset\2{\\long\1arrow}", tex
        )
    if "--" in tex and TEXT_BOX.search(tex):
        tex = _BOXED_DASHES.sub("–", tex)
    if "\\colon" in tex:  # math-core leaves no space after it.
        tex = re.sub(r"\\colon(?![a-zA-Z])", r"\\colon\\;", tex)
    if "not" in tex:
        tex = _NEGATION.sub(lambda match: _NEGATED_ARROWS.get(match[1], r"\not "), tex)
    if "\\tag" in tex:
        tex = re.sub(r"\\tag\*?\{([^{}]*)\}", r"\\qquad(\1)", tex)
    return tex


def _unescape_subscript(match: re.Match[str]) -> str:
    r"""Read H\_0 as H_0: some tools escape every underscore. Names such as step\_size keep it."""
    if match["symbol"] is None:
        return match[0]
    script = match["script"] or ""
    if len(script) > 1:
        script = rf"{{\mathrm{{{script}}}}}"
    return f"{match['symbol']}_{script}"


def _drop_numbering(tex: str) -> str:
    """Swap numbered environments for unnumbered ones: a number takes half a phone's width."""

    def rename(match: re.Match[str]) -> str:
        name = _ENVIRONMENTS.get(match[2], match[2])
        return name and rf"\{match[1]}{{{name}}}"

    if "{eqnarray" in tex:
        tex = re.sub(r"&([^&]{0,12})&", r"&\1 ", tex)
    tex = re.sub(r"\\\\\s*(?=\\end)", "", _ENVIRONMENT.sub(rename, tex))
    # One row needs no table, and without a table it can be broken across lines.
    if (row := _ONE_ROW.fullmatch(tex)) and not re.search(r"\\\\|\\begin|\\&", row[1]):
        return row[1].replace("&", " ")
    return tex


def replace_unsupported(tex: str) -> str:
    """Replace the commands that math-core lacks with equivalents that it has."""
    tex = re.sub(r"\\unicode\{(\w+)\}", lambda match: _box(decode_character(match[1])), tex)
    tex = QUANTITY.sub(lambda match: _box(spell_quantity(match)), tex)
    tex = re.sub(r"\\(?:cite[pt]?|ref|eqref)\{([^{}]*)\}", lambda m: _box(f"[{m[1]}]"), tex)
    tex = re.sub(r"\\(?:href\{[^{}]*\}|verb\|([^|]*)\|)", lambda m: _box(m[1] or ""), tex)
    tex = ACCENTED.sub(_compose_in_maths, _open_text_boxes(tex))
    tex = re.sub(r"(\\(?:left|right|[bB]igg?[lr]?))\s*<", r"\1\\langle ", tex)
    tex = re.sub(r"(\\(?:left|right|[bB]igg?[lr]?))\s*>", r"\1\\rangle ", tex)
    tex = re.sub(r"([_^])\s*\\(rm|bf|it|cal)\b\s*(\w+|\{[^{}]*\})", r"\1{\\\2 \3}", tex)
    tex = re.sub(r"(\\begin\{array\})\s*\[\w\](\{\w+\})(?:\\%)?", r"\1\2", tex)
    tex = re.sub(r"\\(?:[hv]skip|m?kern|raise|lower)\s*-?[\d.]+\s*[a-z]{2}", r"\\,", tex)
    return re.sub(r"\\cr(?![a-zA-Z])", r"\\\\", tex)


def repair_syntax(tex: str) -> str:
    """Close what the author left open, as TeX's own error recovery would."""
    tex = balance_braces(re.sub(r"(?<!\\)(?:[_^\\]\s*$|\$)", "", tex))
    tex = re.sub(r"\\(?:left|right|middle|[bB]igg?[lrm]?|limits|nolimits)(?![a-zA-Z])\.?", " ", tex)
    tex = re.sub(r"\\operatorname\*?", r"\\mathrm", tex)
    tex = re.sub(r"\\not(?![a-zA-Z])\s*", r"\\cancel ", tex)
    tex = re.sub(r"([_^])(\{[^{}]*\}|\\[a-zA-Z]+|\w)\s*(?=\1|')", r"\1\2{}", tex)
    tex = re.sub(r"([_^])\s*(?=[_^}'])", r"\1{}", tex)
    if "\\begin" not in tex:
        tex = re.sub(r"\\\\", r"\\quad ", re.sub(r"(?<!\\)&", " ", tex))
    return tex + "{}"  # For a last command that lacks its argument.


def _compose_in_maths(accented: re.Match[str]) -> str:
    r"""In a formula "\H x" is more likely the author's own macro than an accent."""
    return accented[0] if accented[1].isalpha() and not accented[2] else compose(accented)


def _box(text: str) -> str:
    text = re.sub(r"[{}%#&_$]", r"\\\g<0>", re.sub(r"[\\^]", "", text))
    return rf"{{\text{{{text}}}}}" if text else ""


def _open_text_boxes(tex: str) -> str:
    r"""Lift maths out of text: \mbox{if $x$ is} becomes \text{if } x \text{ is}."""
    partners = match_braces(tex)
    pieces, position = [], 0
    for box in TEXT_BOX.finditer(tex):
        if box.start() < position or box.end() not in partners:
            continue
        style = box[1] if box[1] in ("textbf", "textit", "textsf", "texttt") else "text"
        parts = re.split(r"(?<!\\)\$|\\[()]", tex[box.end() + 1 : partners[box.end()]])
        inside = (part if n % 2 else _write_text(part, style) for n, part in enumerate(parts))
        pieces += [tex[position : box.start()], "{", " ".join(inside), "}"]
        position = partners[box.end()] + 1
    return "".join(pieces) + tex[position:]


def _write_text(text: str, style: str) -> str:
    text = re.sub(r"(?<!\\)[{}]", "", ACCENTED.sub(compose, TEXT_BOX.sub("", text)))
    pieces = []
    for n, part in enumerate(COMMAND.split(text)):
        if n % 2 and part not in SWITCHES and part not in SILENT:
            known = LETTERS.get(part) or SYMBOLS.get(part)
            pieces.append(_box(known) if known else f"\\{part} ")
        elif part and not n % 2:
            pieces.append(_box(part).replace(r"\text", f"\\{style}", 1))
    return "".join(pieces)
