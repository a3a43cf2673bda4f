"""Parse math-core's MathML, keep only allowed tags and attributes, and serialise it."""

import re
from functools import lru_cache
from html import escape
from xml.etree.ElementTree import Element, ParseError, fromstring

MAX_TREE_DEPTH = 80
MAX_EMS = 4.0

TOKENS = frozenset({"mi", "mn", "mo", "mtext"})

_ANY_CHILDREN = frozenset(
    {"math", "mrow", "msqrt", "mspace", "mpadded", "mphantom", "mstyle", "menclose"}
    | {"mtable", "mtr", "mtd", "mmultiscripts", "mprescripts"}
)
_CHILDREN = {
    **dict.fromkeys(["msub", "msup", "mover", "munder", "mfrac", "mroot"], 2),
    **dict.fromkeys(["msubsup", "munderover"], 3),
}
_KEYWORDS = frozenset(
    {"accent", "accentunder", "displaystyle", "form", "largeop", "mathvariant", "movablelimits"}
    | {"stretchy", "symmetric", "scriptlevel"}
)
_LENGTHS = frozenset(
    {"width", "height", "depth", "lspace", "rspace", "minsize", "maxsize", "linethickness"}
)
_TALL = frozenset({"mfrac", "mtable", "munder", "munderover", *"∫∬∭∮∑∏"})
_BRACKETS = frozenset("()[]{}⟨⟩⌊⌋⌈⌉|‖∥")
_KEYWORD = re.compile("[a-z]+|[012]")
_LENGTH = re.compile(r"(\d+(?:\.\d+)?)(?:r?em)?")

# The site's content security policy forbids inline styles, so those that matter become classes.
_CLASSES = {
    "margin-left:-": "tex-tight",
    "text-align: left": "tex-left",
    "text-align: right": "tex-right",
    "padding-left: 0": "tex-flush-left",
    "padding-right: 0": "tex-flush-right",
    "padding-left:1em": "tex-case",
    "small-caps": "tex-sc",
    "sans-serif": "tex-sf",
}
_TEXT_CLASSES = {"b": "tex-bf", "i": "tex-it", "em": "tex-it", "code": "tex-tt"}
_RULES = {"mover": "tex-overline", "munder": "tex-underline"}


class MathMLError(Exception):
    """math-core produced something that we will not put in a page."""


def parse(markup: str) -> Element:
    try:
        root = fromstring(markup.replace("&ApplyFunction;", "\u2061").replace("&nbsp;", "\xa0"))
    except ParseError as error:
        raise MathMLError("The output is not well-formed.") from error
    _sanitise(root, 0)
    return root


def serialise(element: Element) -> str:
    tag = element.tag
    inside = element.text or "".join(map(serialise, element))
    if element.text and not inside.isalnum():
        inside = escape(inside, False)
    if items := element.items():
        attributes = "".join([f' {name}="{value}"' for name, value in items])
        return f"<{tag}{attributes}>{inside}</{tag}>"
    return f"<{tag}>{inside}</{tag}>"


def stretches(element: Element) -> bool:
    return element.text in _BRACKETS and not (
        element.get("stretchy") == "false" or element.get("minsize")
    )


def _sanitise(element: Element, depth: int) -> None:
    tag = element.tag
    if element.keys():
        element.attrib = dict(_filter_attributes(tuple(element.items())))
    if tag in TOKENS:
        if len(element):
            _flatten_text(element)
        elif element.text == "\\":
            element.text = "∖"  # Set difference, which a backslash would make look like TeX.
        elif tag == "mi" and "Α" <= (element.text or "") <= "Ω":
            element.set("mathvariant", "normal")  # arXiv turns \Lambda into Λ, which would slant.
        return
    if depth > MAX_TREE_DEPTH or (tag not in _ANY_CHILDREN and _CHILDREN.get(tag) != len(element)):
        raise MathMLError(f"Unexpected <{tag}>.")
    element.text = None
    for child in element:
        _sanitise(child, depth + 1)
    if tag in _RULES and element[1].text in ("\u0332", "\u0305", "\u203e", "_"):
        # Browsers lose these stretched rules, or stop them short. A border is always right.
        del element[1]
        element.tag, element.attrib = "mrow", {"class": _RULES[tag]}
    elif tag == "mover" and element[1].text == "\u20d7":
        # The combining arrow of \vec has no width, so Chromium draws it left of its letter.
        element[1].text = "→"
        element[1].set("class", "tex-vec")
    elif tag == "mrow" and len(element) and (stretches(element[0]) or stretches(element[-1])):
        _fix_brackets(element)
    elif tag in ("msub", "msup", "msubsup") and element[0].get("minsize"):
        # Chromium drops a \big bracket below the line when a script rests on it directly.
        row = Element("mrow")
        row.extend([element[0], Element("mrow")])
        element[0] = row
    elif tag == "menclose":  # Not in MathML Core.
        element.tag = "mrow"


def _fix_brackets(row: Element) -> None:
    """Stop brackets from stretching round a mere script, which would spread the lines apart."""
    if not any(
        part.tag in _TALL or part.text in _TALL or part.get("minsize") for part in row.iter()
    ):
        for bracket in filter(stretches, row):
            bracket.set("stretchy", "false")


@lru_cache(maxsize=256)
def _filter_attributes(attributes: tuple[tuple[str, str], ...]) -> dict[str, str]:
    kept = {}
    for name, value in attributes:
        if name in _KEYWORDS and _KEYWORD.fullmatch(value):
            kept[name] = value
        elif name in _LENGTHS and (length := _LENGTH.fullmatch(value)):
            ems = min(round(float(length[1]), 3), MAX_EMS)
            kept[name] = f"{ems:g}em" if ems else "0"
        elif name == "style" and (classes := _find_classes(value)):
            kept["class"] = " ".join(classes)
        elif name == "notation":
            kept["class"] = "tex-box" if value == "box" else "tex-cancel"
    return kept


def _find_classes(style: str) -> list[str]:
    return [name for rule, name in _CLASSES.items() if rule in style]


def _flatten_text(token: Element) -> None:
    """Replace the HTML that math-core puts inside `<mtext>` with classes."""
    classes = set()
    for inner in token.iter():
        classes.update(_find_classes(inner.get("style", "") + inner.get("class", "")))
        if inner.tag in _TEXT_CLASSES:
            classes.add(_TEXT_CLASSES[inner.tag])
    token.text = "".join(token.itertext())
    del token[:]
    if classes:
        token.set("class", " ".join(sorted(classes)))
