"""Convert typeset text back to LaTeX that needs no package.

arXiv's own TeX may not compile: it has authors' macros, stray dollars and raw Unicode. The
typesetter's HTML uses only a few known elements, so LaTeX written from it does.
"""

import re
import unicodedata
from xml.etree.ElementTree import Element, ParseError, fromstring

from django.utils.html import strip_tags

from accounts.library.symbols import ALPHABETS, MATHS_ACCENTS, TEXT, TEXT_ACCENTS, maths_symbols

# By an element's tag or class.
_STYLES = {
    "i": "textit", "em": "emph", "b": "textbf", "strong": "textbf", "code": "texttt",
    "sup": "textsuperscript", "sub": "textsubscript", "tex-sc": "textsc", "tex-sf": "textsf",
    "tex-overline": "overline", "tex-underline": "underline", "msqrt": "sqrt",
}  # fmt: skip
_SCRIPTS = {
    "msub": "_", "munder": "_", "msup": "^", "mover": "^", "msubsup": "_^", "munderover": "_^",
}  # fmt: skip
_CLUSTER = re.compile(r".[\u0300-\u036f\u20d7]*", re.DOTALL)
_PLAIN = re.compile(r"[A-Za-z0-9 .,:;()/'-]*")
_INVISIBLE = re.compile(r"[\u00ad\u200b-\u200f\u2060-\u2064\ufe00-\ufe0f\ufeff]")


def html_to_latex(html: str) -> str:
    """Convert the typesetter's HTML for a title to LaTeX."""
    try:
        latex = _write_prose(fromstring(f"<p>{html}</p>"))
    except ParseError:
        return text_to_latex(strip_tags(html))
    return re.sub(r"(?<!\\)\$\$", " ", latex)  # A long formula is stored in pieces.


def text_to_latex(text: str) -> str:
    """Convert plain text to LaTeX, with commands in braces, as BibTeX wants accents."""
    if _PLAIN.fullmatch(text):
        return text
    return "".join(map(_write_text_character, _split(text)))


def _split(text: str) -> list[str]:
    """Split text into characters, each with its accents."""
    return _CLUSTER.findall(unicodedata.normalize("NFC", _INVISIBLE.sub("", text)))


def _write_text_character(character: str) -> str:
    if character in TEXT:
        return TEXT[character]
    if character.isspace():
        return " "
    if character.isascii():
        return character if character.isprintable() else ""
    base, *marks = list(unicodedata.normalize("NFD", character))
    if marks and base.isalpha() and (base.isascii() or base in TEXT):
        letter = TEXT.get(base, base)
        # Vietnamese horns and hooks, which LaTeX lacks by default, are left off.
        for accent in filter(None, map(TEXT_ACCENTS.get, marks)):
            letter = rf"\{accent}{{{letter}}}"
        return f"{{{letter}}}"
    if (maths := _find_maths_character(character)) is not None:
        return f"{{${maths.strip()}$}}"
    simpler = unicodedata.normalize("NFKC", character).replace("\u2044", "/")
    if simpler == character:
        return f"{{[U+{ord(character[0]):04X}]}}"
    form = unicodedata.decomposition(character[0]).partition(" ")[0]
    if command := {"<super>": "textsuperscript", "<sub>": "textsubscript"}.get(form):
        return rf"{{\{command}{{{text_to_latex(simpler)}}}}}"
    return text_to_latex(simpler)


def _find_maths_character(character: str) -> str | None:
    symbols = maths_symbols()
    if character in symbols:
        return symbols[character]
    if character.isascii():
        return character if character.isprintable() else ""
    base, *marks = list(unicodedata.normalize("NFD", character))
    if marks:
        written = _find_maths_character(base)
        for mark in marks:
            if written is None or (mark not in MATHS_ACCENTS and mark != "\u0338"):
                return None
            written = rf"\{MATHS_ACCENTS.get(mark, 'not')}{{{written}}}"
        return written
    if base != character:  # The ohm and kelvin signs.
        return _find_maths_character(base)
    if not unicodedata.decomposition(base).startswith("<font>"):
        return None
    letter, name = unicodedata.normalize("NFKC", base), unicodedata.name(base)
    alphabet = next((ALPHABETS[word] for word in ALPHABETS if word in name), None)
    # These two alphabets have only capitals, and print some other symbol for anything else.
    if not letter.isascii() or (alphabet in ("mathbb", "mathcal") and not letter.isupper()):
        alphabet = None
    return rf"\{alphabet}{{{letter}}}" if alphabet else _find_maths_character(letter)


def _write_prose(element: Element) -> str:
    if element.tag == "math":
        maths = _write_maths(element).strip()
        return f"${maths}$" if maths else ""
    inside = text_to_latex(element.text or "") + "".join(
        _write_prose(child) + text_to_latex(child.tail or "") for child in element
    )
    style = _find_style(element)
    return rf"{{\{style}{{{inside}}}}}" if style else inside


def _write_maths(element: Element) -> str:
    tag, text = element.tag, element.text or ""
    if tag == "mtext":
        return rf"\textrm{{{text_to_latex(text)}}}"
    if tag == "mspace":
        return r"\," if element.get("width", "0") != "0" else ""
    if tag == "mphantom":
        return ""
    if text:
        written = "".join(map(_write_maths_character, _split(text)))
        is_upright = len(text) > 1 or element.get("mathvariant") == "normal"
        return rf"\mathrm{{{written}}}" if is_upright and re.match("[A-Za-z]", text) else written
    parts = [_write_maths(child).strip() for child in element]
    if tag == "mover" and (accent := MATHS_ACCENTS.get(element[1].text or "")):
        return rf"\{accent}{{{parts[0]}}}"
    if signs := _SCRIPTS.get(tag):
        base = parts[0] if element[0].text else f"{{{parts[0]}}}"
        scripts = zip(signs, parts[1:], strict=True)
        return (base or "{}") + "".join(f"{sign}{{{script}}}" for sign, script in scripts)
    if tag == "mfrac":
        if element.get("linethickness") == "0":
            return rf"{{{parts[0]} \atop {parts[1]}}}"
        return rf"\frac{{{parts[0]}}}{{{parts[1]}}}"
    if tag == "mroot":
        return rf"\sqrt[{{{parts[1]}}}]{{{parts[0]}}}"
    if tag == "mmultiscripts":
        return _write_multiscripts(element, parts)
    inside = {"mtable": r";\,", "mtr": r"\,"}.get(tag, "").join(map(_end_command, parts))
    style = _find_style(element)
    return rf"\{style}{{{inside.strip()}}}" if style else inside


def _write_multiscripts(element: Element, parts: list[str]) -> str:
    tags = [child.tag for child in element]
    split = tags.index("mprescripts") if "mprescripts" in tags else len(tags)

    def write(scripts: list[str]) -> str:
        pairs = zip(scripts[::2], scripts[1::2], strict=False)
        return "".join(f"{{}}_{{{below}}}^{{{above}}}" for below, above in pairs)

    return f"{write(parts[split + 1 :])}{{{''.join(parts[:1])}}}{write(parts[1:split])}"


def _write_maths_character(character: str) -> str:
    if character == "'":  # TeX would take it for a second superscript.
        return r"\prime "
    written = _find_maths_character(character)
    return rf"\textrm{{{_write_text_character(character)}}}" if written is None else written


def _end_command(latex: str) -> str:
    """Add a space after a final command, so that the next letter is not read as part of it."""
    return f"{latex} " if re.search(r"\\[A-Za-z]+$", latex) else latex


def _find_style(element: Element) -> str | None:
    return _STYLES.get(element.tag) or _STYLES.get(element.get("class", ""))
