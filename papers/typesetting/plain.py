"""Write a MathML tree as plain Unicode for e-mail and search: 10⁻³ M⊙, ℝⁿ, (a+b)/c."""

import re
import unicodedata
from xml.etree.ElementTree import Element

BINARY = frozenset("+−±∓×⋅·∘∩∪⊕⊗∧∨∖⋊⋉⊔")
RELATIONS = frozenset("=<>∈∉∋∝∣∤∼≁⊥⋐⋘⋙").union(
    chr(code)
    for first, last in ("←⇿", "≃⊋", "⟵⟿", "⩽⫌")
    for code in range(ord(first), ord(last) + 1)
)
SPACED = BINARY | RELATIONS

_RAISED = dict(
    zip(
        "0123456789+−-=()abcdefghijklmnoprstuvwxyzABDEGHIJKLMNOPRTUVWαβγδθφχ",
        "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴬᴮᴰᴱᴳᴴᴵᴶᴷᴸᴹᴺᴼᴾᴿᵀᵁⱽᵂᵅᵝᵞᵟᶿᵠᵡ",
        strict=True,
    )
)
_LOWERED = dict(
    zip("0123456789+−-=()aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", strict=True)
)
# Scripts that read correctly on the line.
_UNMOVED = {"∘": "°", "∗": "*", **{mark: mark for mark in "′″‴⁗*†‡⋆⊙☉⊕°"}}
_ACCENTS = {
    "ˆ": "\u0302", "^": "\u0302", "˜": "\u0303", "~": "\u0303", "¯": "\u0304", "˘": "\u0306",
    "˙": "\u0307", "¨": "\u0308", "ˇ": "\u030c", "´": "\u0301", "`": "\u0300", "˚": "\u030a",
    "→": "\u20d7",
}  # fmt: skip
_ROOTS = {"3": "∛", "4": "∜"}
_LARGE = frozenset("∑∏∫⋃⋂⨁")
_APPLY = "\u2061"

# Bold, italic and sans-serif letters are often missing from mail fonts, and defeat search.
# Blackboard, script and Fraktur letters stay, since they name different things.
_SIMPLER: dict[int, str] = {
    **{
        code: unicodedata.normalize("NFKC", chr(code))
        for code in [0x210E, *range(0x1D400, 0x1D800)]
        if not re.search("STRUCK|SCRIPT|FRAKTUR", unicodedata.name(chr(code), ""))
    },
    **dict.fromkeys([0x2062, 0x2063, 0x2064, 0xFE00, 0xFE01], ""),
    0xA0: " ",
}
_MARKS = "\u0300-\u036f\u20d7"
_ONE_FACTOR = re.compile(
    rf"[√∂d]?(?:[\d.]+|[^\W\d][{_MARKS}]?|∞)[{''.join([*_RAISED.values(), *_LOWERED.values()])}′!]*"
    r"|\w*\([^()]*\)|\|[^|]*\|"
)
_ONE_PRODUCT = re.compile(rf"(?:[\w.√∂′!{_MARKS}⁺⁻₊₋]|\([^()]*\)|\|[^|]*\|)+")
# Marks the end of a script such as "_eff", which a letter must not run into.
_SCRIPT_END = "\0"
_RUNS_ON = re.compile(rf"[{_SCRIPT_END}{_APPLY}]+(?=[\w√])")
_WORD = re.compile("[a-zA-Z]{3}")


def raise_text(text: str) -> str:
    return _move(text, _RAISED, "^").rstrip(_SCRIPT_END)


def write_plain(root: Element) -> str:
    text = _write(root, False)
    if _SCRIPT_END in text or _APPLY in text:
        text = _separate(text)
    text = " ".join(text.split()).replace("...", "…").replace("⋅ ⋅ ⋅", "⋯").replace("≔", ":=")
    return text if text.isascii() else unicodedata.normalize("NFC", text)


def _separate(text: str) -> str:
    return _RUNS_ON.sub(" ", text).replace(_SCRIPT_END, "").replace(_APPLY, "")


def _write(element: Element, tight: bool) -> str:
    """Operators are spaced on the line, and `tight` within fractions and scripts."""
    tag = element.tag
    if tag in ("mi", "mn", "mtext"):
        text = element.text or ""
        return text if text.isascii() else unicodedata.normalize("NFC", text.translate(_SIMPLER))
    if tag == "mo":
        return _write_operator(element, tight)
    if tag == "mspace":
        return " " if element.get("width", "0") != "0" else ""
    if tag in ("msub", "msup", "msubsup", "munder", "mover", "munderover"):
        return _write_scripts(element, tight)
    if tag == "mfrac":
        above, below = _write_part(element[0]), _write_part(element[1])
        if element.get("linethickness") == "0":
            return f"{above} choose {below}"
        return f"{_bracket(above, _ONE_PRODUCT)}/{_bracket(below, _ONE_FACTOR)}"
    if tag == "msqrt":
        return "√" + _bracket(_separate(_write_row(element, True)), _ONE_FACTOR) + _SCRIPT_END
    if tag == "mroot":
        index = _write_part(element[1])
        sign = _ROOTS.get(index) or raise_text(index) + "√"
        return sign + _bracket(_write_part(element[0]), _ONE_FACTOR) + _SCRIPT_END
    if tag == "mtable":
        return "; ".join(" ".join(_write(cell, tight) for cell in row).strip() for row in element)
    if tag == "mphantom":
        return ""
    text = _write_row(element, tight)
    return _accent(text, "\u0305") if element.get("class") == "tex-overline" else text


def _write_row(row: Element, tight: bool) -> str:
    parts = [_write(child, tight) for child in row]
    if row.find("mfrac") is None:
        return "".join(parts)
    for n, child in enumerate(row):
        # (1/2)x, since 1/2x would say something else.
        if child.tag == "mfrac" and child.get("linethickness") != "0":
            before, after = "".join(parts[:n][-1:]), "".join(parts[n + 1 : n + 3]).lstrip()
            if before[-1:].isalnum() or after[:1].isalnum() or after[:1] in tuple("(√∑∫∏"):
                parts[n] = f"({parts[n]})"
    return "".join(parts)


def _write_part(element: Element) -> str:
    text = _write(element, True)
    return text if text.isalnum() else _separate(text).strip()


def _write_operator(element: Element, tight: bool) -> str:
    text = (element.text or "").translate(_SIMPLER)
    if len(text) > 1 and text.isalpha():
        return f" {text} "
    if tight or element.get("rspace") == element.get("lspace") == "0":
        return text
    if text in (",", ";", ":"):
        return text if element.get("rspace") == "0" else text + " "
    return f" {text} " if text in SPACED else text


def _write_scripts(element: Element, tight: bool) -> str:
    base = _write(element[0], tight)
    scripts = [_write_part(script) for script in element[1:]]
    if element.get("accent") == "true" or element.get("accentunder") == "true":
        mark = _ACCENTS.get(scripts[-1], scripts[-1])
        return _accent(base, mark) if len(mark) == 1 and unicodedata.combining(mark) else base
    spaced = base.endswith(" ")
    text = base.rstrip(" " + _SCRIPT_END)
    if element[0].tag == "mfrac":
        text = f"({text})"
    if element.tag not in ("msup", "mover"):
        text += _move(scripts[0], _LOWERED, "_")
    if element.tag not in ("msub", "munder"):
        text = text.rstrip(_SCRIPT_END) + _move(scripts[-1], _RAISED, "^")
    return text + " " if spaced or base in _LARGE else text


def _move(script: str, moved: dict[str, str], sign: str) -> str:
    if script in _UNMOVED:
        return _UNMOVED[script]
    if moved.keys() >= set(script) and not _WORD.search(script):
        return "".join([moved[character] for character in script])
    if len(script) == 1 or script.isalnum() or re.fullmatch(r"\([^()]*\)", script):
        return sign + script + _SCRIPT_END
    return f"{sign}({script})"


def _accent(base: str, mark: str) -> str:
    base = base.strip()
    if mark == "\u0305" and len(base) > 1 and base.isalpha():
        return "".join(letter + mark for letter in base)
    return base[:1] + mark + base[1:] if base else ""


def _bracket(text: str, unless: re.Pattern[str]) -> str:
    return text if unless.fullmatch(text) else f"({text})"
