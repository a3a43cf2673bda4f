"""Decide whether a dollar sign is money, opens a formula, or only wraps styled text."""

import re

from papers.typesetting.guard import MAX_FORMULA_LENGTH
from papers.typesetting.rewrites import TEXT_BOX
from papers.typesetting.tex import COMMAND, match_braces

_DOLLAR = re.compile(r"\\.|\$", re.DOTALL)
_BOXED = re.compile(r"\\[a-zA-Z]+\s*\{[^{}$]*\}|\{\\[a-z]+ [^{}$]*\}")
_WORD = r"(?!(?:log|exp|sin|cos|tan|max|min|mod)\b)[a-zA-Z]*[aeiouy][a-z]*"
_SMALL_WORD = re.compile(r" (?:a|and|or|to|per|vs|versus|at|in|of|for|on|with|each|is|the)\b[ .]")
_TWO_WORDS = re.compile(rf"\b(?=\w\w\w){_WORD}[,.;]? (?=\w\w){_WORD}\b")
_SENTENCE = re.compile(r"\b(?:[a-zA-Z]{2,20}[,.;)]? ){4}")
_PRICE = re.compile(r" ?\.?\d[\d,.]*+(?:[kKMBT]|bn)?(?![\w^_\\{=<>])")
_BETWEEN_PRICES = re.compile(r"[^\\^_{=<>]*(?:[ (~/–—-]|US)")

_ENDS_AS_PROSE = re.compile(r"(?:(?<![§=<>+-]) |\n)[(\[]?$|[a-z]{2}[~-]$")
_OPENS_MATHS = re.compile(
    r"\$(?:[\d.]*[a-zA-Z]?(?:\\[a-zA-Z{%]|[_^][{\\])|[\d.]*\^"  # $2\pi, $10^5
    r"|(?<!\w\$)[^\W\d_](?![^\W_]|\.\w)|\([a-z]\b)"  # $G, $(n-1)
)
_ENDS_MATHS = re.compile(
    r"(?:(?<![^\s(])(?<!\d )[^\W\d_]"  # G$, but not 5 M$
    r"|[^\s(][\^_=][^\s$]*|\\[a-zA-Z]+(?:\{\S*\})?|\b\w\(\S+\)"  # x^2$, \pi$, O(n)$
    r"|(?:\b\w|\\[a-zA-Z]+) (?:[<>=]|\\[lg]eq?) \d)\Z"  # n > 0$
)
_ENDS_WORD = re.compile(r"\$(?![\w/]| \d)")

_TEXT_COMMAND = re.compile(
    r"\\(?:text(?:rm|bf|it|sf|tt|sc|up|sl|normal)?|emph|[mh]box|url|href|unicode|cite[pt]?"
    r"|underline(?=\{\\text))\s*(?=\{)|(?=\{\\(?:it|em|bf|sc|tt)\s+[a-zA-Z]{3})"
)
_BETWEEN_TEXT = re.compile(r"(?:[ \d.,:;~-]|\\[ ,%]|\\times(?![a-zA-Z]))*")
_WORDS = re.compile(r"[a-zA-Z][a-z]+(?:(?:[ ~-]|\\[ ,])[a-zA-Z][a-z]+)*")


def find_closing_dollar(source: str, start: int, end: int) -> int | None:
    """Return where the formula that begins at `start` ends, or None if none begins there."""
    close = _find_dollar(source, start, end)
    if close is None:
        return None
    tex = source[start:close]
    if tex.count("{") > tex.count("}") and TEXT_BOX.search(tex):
        return _skip_inner_formulas(source, start, close, end)
    if len(tex) > 1 and _is_money(tex, source[close + 1 : close + 2]):
        return None
    return None if _spans_prose(source, start, close, end) else close


def is_stray_delimiter(source: str, at: int) -> bool:
    """Tell whether a dollar that has no partner belongs to a formula, and so is not to be shown."""
    if _OPENS_MATHS.match(source, at):
        return True
    return bool(_ENDS_MATHS.search(source, max(0, at - 40), at) and _ENDS_WORD.match(source, at))


def is_text(tex: str) -> bool:
    r"""Tell whether a formula holds only text-mode markup, as $\textbf{Name}$ does."""
    if "{" not in tex or not _TEXT_COMMAND.search(tex):
        return False
    partners = match_braces(tex)
    position = 0
    while (position := _skip(_BETWEEN_TEXT, tex, position)) < len(tex):
        command = _TEXT_COMMAND.match(tex, position)
        if not command or command.end() not in partners:
            return False
        position = partners[command.end()] + 1
        if command[0].startswith("\\href"):
            position = partners.get(position, position - 1) + 1
    return True


def is_italic_word(tex: str) -> bool:
    """Tell $adaptive$ and $ab initio$ from products such as $abcd$ and the $ugriz$ filters."""
    if len(tex) < 4 or not _WORDS.fullmatch(tex):
        return False
    return any(
        len(set(word)) >= 4
        and re.search("[aeiou]", word)
        and list(word) != sorted(word)
        and not set(word) <= set("ugrizy")
        for word in re.findall("[a-z]+", tex.lower())
    )


def _skip(pattern: re.Pattern[str], text: str, position: int) -> int:
    match = pattern.match(text, position)
    return match.end() if match else position


def _find_dollar(source: str, start: int, end: int) -> int | None:
    for match in _DOLLAR.finditer(source, start, end):
        if match[0] == "$":
            return match.start()
    return None


def _skip_inner_formulas(source: str, start: int, first: int, end: int) -> int:
    r"""Find the end of $a \text{ if $b$}$, or settle for `first` if the braces never close."""
    end = min(end, start + MAX_FORMULA_LENGTH)
    close: int | None = first
    for _ in range(20):
        if close is None:
            break
        if source.count("{", start, close) <= source.count("}", start, close):
            return close
        close = _find_dollar(source, close + 1, end)
    return first


def _spans_prose(source: str, start: int, close: int, end: int) -> bool:
    """Tell whether a dollar is missing, so that the one at `close` opens the next formula.

    Sloppy formulas show each of the three signs, so it takes two.
    """
    between, after = source[start:close], source[close + 1 : close + 2]
    if after in " \n.,;:)" or " " not in between.replace("\n", " "):
        return False
    prose = COMMAND.sub("§", _BOXED.sub("§", between))
    has_words = bool(_TWO_WORDS.search(prose) or _SMALL_WORD.search(prose))
    is_padded = between[0] == " " and source[start - 2 : start - 1] in " \n("  # $ x $-axis
    second_opens = bool(_ENDS_AS_PROSE.search(prose)) and not is_padded
    is_unpaired = (source.count("$", start, end) - source.count("\\$", start, end)) % 2 == 0
    return has_words + second_opens + is_unpaired >= 2


def _is_money(between: str, after: str) -> bool:
    """Judge two dollar signs by what lies between them and what follows the second."""
    is_price = _PRICE.match(between)
    if is_price and after.isdigit() and _BETWEEN_PRICES.fullmatch(between.replace("\\%", "")):
        return True
    if " " not in between:
        return False
    second_opens = between[-1] in " (~" and after not in " .,;)"
    if not is_price and not second_opens and between[0] not in "/)":
        return False
    prose = COMMAND.sub("§", _BOXED.sub("§", between))
    if not is_price:
        return bool(_SENTENCE.search(prose))
    if second_opens:
        return bool(_TWO_WORDS.search(prose) or _SMALL_WORD.search(prose))
    return bool(_TWO_WORDS.search(prose)) and not re.search(r"[§^_=<>]", prose)
