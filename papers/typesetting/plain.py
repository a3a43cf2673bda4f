"""Write a MathML tree as plain Unicode for e-mail and search: 10⁻³ M⊙, ℝⁿ, (a+b)/c.

The plain form must never read as another formula, so a doubtful part gets brackets or a space.
Some parts need them only beside certain neighbours, which may lie outside the formula. Those are
marked with control characters, and `resolve_marks` settles them once a paragraph is whole.
"""

import re
import unicodedata
from xml.etree.ElementTree import Element

BINARY = frozenset("+−±∓×⋅·∘∩∪⊕⊗∧∨∖⋊⋉⊔")
RELATIONS = frozenset("=<>∈∉∋∌∝∣∤∦∼≁⊥⟂⋐⋘⋙").union(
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
SUPERSCRIPTS, SUBSCRIPTS = "".join(_RAISED.values()), "".join(_LOWERED.values())

# The end of "_eff" or "√2", which a letter must not run into; the two ends of a fraction.
_SCRIPT_END, _ROOT_END, _OPEN, _CLOSE = "\0\1\2\3"
_APPLY = "\u2061"  # MathML's own mark between a function and its argument.
_NO_MARKS = dict.fromkeys(map(ord, (_SCRIPT_END, _ROOT_END, _OPEN, _CLOSE, _APPLY)))
_MARK = re.compile(f"[{_SCRIPT_END}-{_CLOSE}{_APPLY}]")
_RUNS_ON = re.compile(
    rf"(?<=[^\s(\[{{/])[{_SCRIPT_END}{_ROOT_END}{_APPLY}]+(?=[\w√])|{_ROOT_END}(?=[(\[|‖!])"
)
_FRACTION = re.compile(f"{_OPEN}([^{_OPEN}{_CLOSE}]*){_CLOSE}")
_BEFORE_BARE_FRACTION = RELATIONS | {"", *"([{⟨⌊⌈,;:+−±∓×⋅"}
_AFTER_BARE_FRACTION = RELATIONS | {"", *")]}⟩⌋⌉,;:.+−±∓"}

# Scripts that read correctly on the line. A lowered star does not: f_* is not f*.
_HIGH_SIGNS = {"∘": "°", **{sign: sign for sign in "′″‴⁗†‡°®™©"}}
_HIGH_SIGNS |= {"∗": f"*{_SCRIPT_END}", "*": f"*{_SCRIPT_END}", "⋆": f"⋆{_SCRIPT_END}"}
_LOW_SIGNS = {sign: sign + _SCRIPT_END for sign in "⊙☉⊕"}

# Each accent's combining character, and its name for when it spans more than one symbol.
_OVER = {
    sign: (signs[0], name)
    for name, signs in {
        "hat": "\u0302ˆ^", "check": "\u030cˇ", "tilde": "\u0303˜~", "bar": "\u0304¯",
        "breve": "\u0306˘", "dot": "\u0307˙", "ddot": "\u0308¨", "dddot": "\u20db",
        "ddddot": "\u20dc", "acute": "\u0301´", "grave": "\u0300`", "ring": "\u030a˚",
        "vec": "\u20d7→", "overleftarrow": "\u20d6←", "overleftrightarrow": "\u20e1↔",
    }.items()
    for sign in signs
} | {"⏞": ("", "overbrace")}  # fmt: skip
_UNDER = {"~": ("\u0330", "utilde"), "⏟": ("", "underbrace")}
_LINES = {
    "tex-overline": ("\u0305", "overline"),
    "tex-underline": ("\u0332", "underline"),
    "tex-cancel": ("\u0338", "cancel"),
}
_ROOTS = {"2": "√", "3": "∛", "4": "∜"}
_LARGE = frozenset("∑∏∫⋃⋂⨁")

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
_COMBINING = "\u0300-\u036f\u20d0-\u20ef"
_BRACKETED = r"\((?:[^()]|\([^()]*\))*\)|\|[^|]*\||‖[^‖]*‖"
_ONE_SYMBOL = re.compile(rf"\S[{_COMBINING}]*[{SUBSCRIPTS}]*")
_ONE_VALUE = re.compile(rf"[\d.]+|[^\W\d][{_COMBINING}]*[{SUBSCRIPTS}]*|∞|{_BRACKETED}")
_ONE_FACTOR = re.compile(rf"[√∂]?(?:{_ONE_VALUE.pattern})[{SUPERSCRIPTS}{SUBSCRIPTS}′!]*")
_ONE_DIFFERENTIAL = re.compile(f"d?{_ONE_FACTOR.pattern}")
_ONE_PRODUCT = re.compile(rf"(?:[\w.√∂′!{_COMBINING}⁺⁻₊₋]|{_BRACKETED})+")
_WORD = re.compile("[a-zA-Z]{3}")


def write_plain(root: Element) -> str:
    """Return a formula's plain form, with marks for `resolve_marks`."""
    text = " ".join(_bracket_fractions(_write(root, False)).split())
    text = text.replace("...", "…").replace("⋅ ⋅ ⋅", "⋯").replace("≔", ":=")
    return text if text.isascii() else unicodedata.normalize("NFC", text)


def resolve_marks(text: str) -> str:
    """Replace each mark with the space or brackets that its neighbours call for, if any."""

    def bracket_if_touched(fraction: re.Match[str]) -> str:
        before, after = text[: fraction.start()][-1:], text[fraction.end() :][:1]
        if before.isdecimal() and re.fullmatch(r"\d+/\d+", fraction[1]):
            return f" {fraction[1]}"  # A mixed number.
        is_touched = any(side.isalnum() or side in ("/", _OPEN) for side in (before, after))
        return f"({fraction[1]})" if is_touched else fraction[1]

    if not _MARK.search(text):
        return text
    return _RUNS_ON.sub(" ", _FRACTION.sub(bracket_if_touched, text)).translate(_NO_MARKS)


def write_superscript(script: str) -> str:
    """Return "²" for "2", and "^(1/3)" for what Unicode cannot raise. It may end in a mark."""
    if moved := _HIGH_SIGNS.get(script) or _move(script, _RAISED):
        return moved
    return f"^{script}{_SCRIPT_END}" if len(script) == 1 else script and f"^{_enclose(script)}"


def write_subscript(script: str) -> str:
    """Return "₂" for "2", and "_eff" for what Unicode cannot lower. It may end in a mark."""
    if moved := _LOW_SIGNS.get(script) or _move(script, _LOWERED):
        return moved
    is_label = script.isalnum() and set(script).isdisjoint(SUPERSCRIPTS + SUBSCRIPTS)
    if len(script) == 1 or is_label:
        return f"_{script}{_SCRIPT_END}"
    return script and f"_{_enclose(script)}"


def _move(script: str, moved: dict[str, str]) -> str:
    if moved.keys() >= set(script) and not _WORD.search(script):
        return "".join([moved[character] for character in script])
    return ""


def _write(element: Element, tight: bool) -> str:
    """Operators are spaced on the line, and `tight` within fractions and scripts."""
    match element.tag:
        case "mi" | "mn" | "mtext":
            text = element.text or ""
            return (
                text if text.isascii() else unicodedata.normalize("NFC", text.translate(_SIMPLER))
            )
        case "mo":
            return _write_operator(element, tight)
        case "mspace":
            return " " if element.get("width", "0") != "0" else ""
        case "mover" | "munder" if "true" in (element.get("accent"), element.get("accentunder")):
            accents, sign = _OVER if element.tag == "mover" else _UNDER, element[1].text or ""
            base, fallback = _write(element[0], tight), ("", f"{element.tag[1:]}{sign}")
            if base.strip() == "lim" and sign in ("←", "→"):  # An inverse or a direct limit.
                return f" lim{sign} "
            return _add_accent(base, *accents.get(sign, fallback))
        case "msub" | "msup" | "msubsup" | "munder" | "mover" | "munderover":
            return _write_scripts(element, tight)
        case "mmultiscripts":
            return _write_multiscripts(element, tight)
        case "mfrac":
            return _write_fraction(element)
        case "msqrt" | "mroot":
            return _write_root(element)
        case "mtable":
            return _write_table(element, tight)
        case "mphantom":
            return ""
    return _write_row(element, tight)


def _write_part(element: Element) -> str:
    """Write a script, or a side of a fraction, whose neighbours are of no account."""
    text = _write(element, True)
    return text if text.isalnum() else _finish(text)


def _finish(text: str) -> str:
    return resolve_marks(_bracket_fractions(text)).strip()


def _write_row(row: Element, tight: bool) -> str:
    if len(row) == 3 and row[1].get("linethickness") == "0" and row[0].text == "(":
        above, below = (_bracket(_write_part(part), _ONE_PRODUCT) for part in row[1])
        return f"({above} choose {below})"
    text = "".join([_write(child, tight) for child in row])
    if len(row) == 3 and row[1].tag == "mtable" and row[0].text == "{" and row[2].text != "}":
        return text + "}"  # Cases, which would otherwise take in whatever follows.
    style = row.get("class", "")
    if style == "tex-box":
        return _OPEN + _finish(text) + _CLOSE
    return _add_accent(text, *_LINES[style]) if style in _LINES else text


def _write_operator(element: Element, tight: bool) -> str:
    text = (element.text or "").translate(_SIMPLER)
    if len(text) > 1 and text.isalpha():
        return f" {text} "
    if tight or element.get("rspace") == element.get("lspace") == "0":
        return text
    if text in (",", ";", ":"):
        return text if element.get("rspace") == "0" else text + " "
    return f" {text} " if text[:1] in SPACED else text


def _write_fraction(fraction: Element) -> str:
    above, below = map(_write_part, fraction)
    if fraction.get("linethickness") == "0":
        return f"{above}; {below}"
    is_derivative = above.startswith("d") and not _WORD.match(above)
    below = _bracket(below, _ONE_DIFFERENTIAL if is_derivative else _ONE_FACTOR)
    return f"{_OPEN}{_bracket(above, _ONE_PRODUCT)}/{below}{_CLOSE}"


def _bracket_fractions(text: str) -> str:
    """Write (1/2)x and log(a/b), since 1/2x and log a/b would say something else."""

    def bracket(fraction: re.Match[str]) -> str:
        before, after = text[: fraction.start()], text[fraction.end() :]
        is_mixed_number = before[-1:].isdecimal() and re.fullmatch(r"\d+/\d+", fraction[1])
        if after.lstrip()[:1] in _AFTER_BARE_FRACTION and (
            is_mixed_number or before.rstrip()[-1:] in _BEFORE_BARE_FRACTION
        ):
            return fraction[0]
        return f" {fraction[1]} " if is_mixed_number else f"({fraction[1]})"

    return _FRACTION.sub(bracket, text) if _OPEN in text else text


def _write_root(root: Element) -> str:
    if root.tag == "msqrt":
        index, radicand = "2", _finish(_write_row(root, True))
    else:
        index, radicand = _write_part(root[1]), _write_part(root[0])
    radicand = _bracket(radicand, _ONE_VALUE)
    if index in _ROOTS:
        return _ROOTS[index] + radicand + _ROOT_END
    if raised := _move(index, _RAISED):
        return f"{_OPEN}{raised}√{radicand}{_CLOSE}"  # 2ⁿ√x would be a power of 2.
    return f"{radicand}^(1/{_bracket(index, _ONE_FACTOR)})"


def _write_scripts(element: Element, tight: bool) -> str:
    base = _write(element[0], tight)
    below = "" if element.tag in ("msup", "mover") else _write_part(element[1])
    above = "" if element.tag in ("msub", "munder") else _write_part(element[-1])
    text = base.rstrip(" " + _SCRIPT_END)
    is_power = above and element[0].tag != "mo" and text.endswith(tuple(SUPERSCRIPTS))
    if text.endswith((_CLOSE, _ROOT_END)) or is_power or (above and element[0].tag == "msup"):
        text = f"({_finish(text)})"
    text += _write_pair(below, above)
    return text + " " if base.endswith(" ") or base in _LARGE else text


def _write_multiscripts(element: Element, tight: bool) -> str:
    """Write a base with pairs of scripts after it and, beyond `<mprescripts>`, before it."""
    tags = [child.tag for child in element]
    split = tags.index("mprescripts") if "mprescripts" in tags else len(tags)

    def write(scripts: list[Element]) -> str:
        parts = list(map(_write_part, scripts))
        return "".join(map(_write_pair, parts[::2], parts[1::2]))

    base = "".join(_write(child, tight) for child in element[:1])
    return f" {write(element[split + 1 :])}{base}{write(element[1:split])}"


def _write_pair(below: str, above: str) -> str:
    lowered = write_subscript(below)
    return lowered.rstrip(_SCRIPT_END) + write_superscript(above) if above else lowered


def _write_table(table: Element, tight: bool) -> str:
    """Put commas between cells and semicolons between rows, except within an aligned equation."""
    text = ""
    for row in table:
        line = ""
        for column, cell in enumerate(row):
            content = _finish(_write(cell, tight))
            is_aligned = "tex-flush-left" in cell.get("class", "")
            if not is_aligned:
                content = re.sub("^([−+±∓]) ", r"\1", content)
            carries_on = is_aligned or content[:1] in RELATIONS or line[-1:] in RELATIONS | {","}
            line += f"{' ' if carries_on else ', '}{content}" if column else content
        text = text.rstrip(",;") + (line if not text or line.startswith(" ") else f"; {line}")
    return text


def _add_accent(base: str, mark: str, name: str) -> str:
    """Put a combining mark on one symbol, or a line along a word. Name any wider accent."""
    text = _finish(base)
    if mark and _ONE_SYMBOL.fullmatch(text):
        symbol = text[0] + text[1:].rstrip(SUBSCRIPTS)
        accented = symbol + mark + text[len(symbol) :]
        return f" {accented} " if symbol in SPACED else accented
    if name.endswith("line") and text.isascii() and text.isalnum():
        return "".join(character + mark for character in text)
    return text and f"{_SCRIPT_END}{name}({text})"


def _enclose(text: str) -> str:
    return text if re.fullmatch(r"\([^()]*\)", text) else f"({text})"


def _bracket(text: str, unless: re.Pattern[str]) -> str:
    return text if unless.fullmatch(text) else f"({text})"
