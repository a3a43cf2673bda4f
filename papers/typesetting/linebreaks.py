"""Browsers never break a line inside `<math>`, so a long formula is cut into several."""

from xml.etree.ElementTree import Element

from papers.typesetting.mathml import TOKENS, serialise
from papers.typesetting.plain import BINARY, is_relation

# Widths are in characters. A phone's line holds about 30 of a formula's.
SHORT = 14
WIDE = 20


def break_formula(root: Element, length: int, display: bool) -> tuple[str, ...]:
    """Serialise a formula as pieces that end where TeX would allow a break."""
    opening = '<math display="block">' if display else "<math>"
    if length <= SHORT:
        return (f"{opening}{''.join(map(serialise, root))}</math>",)
    pieces = []
    for run in _cut(_unwrap(root), 0):
        piece = f"{opening}{''.join(map(serialise, run))}</math>"
        if not display and sum(map(_measure, run)) > WIDE:
            piece = f'<span class="tex-wide">{piece}</span>'
        pieces.append(piece)
    return tuple(pieces)


def _unwrap(row: Element) -> list[Element]:
    """Open long rows, unless a bracket in them stretches to the height of what they hold."""
    children = []
    for child in row:
        if child.tag == "mrow" and not child.keys() and _measure(child) > WIDE:
            brackets = [part for part in child if _stretches(part)]
            if not brackets or not any(part.tag in _TALL for part in child.iter()):
                for bracket in brackets:
                    bracket.set("stretchy", "false")
                children += _unwrap(child)
                continue
        children.append(child)
    return children


_TALL = frozenset({"mfrac", "mtable", "munder", "munderover"})
_OPENING, _CLOSING = frozenset("([{⟨⌊⌈"), frozenset(")]}⟩⌋⌉")
_BRACKETS = _OPENING | _CLOSING | frozenset("|‖∥")


def _stretches(element: Element) -> bool:
    return element.text in _BRACKETS and not {"stretchy", "minsize"} & set(element.keys())


def _cut(elements: list[Element], level: int) -> list[list[Element]]:
    """Cut at the best places first, and at worse ones only within a run that is still long."""
    if level > 2 or sum(map(_measure, elements)) <= (WIDE if level else 10):
        return [elements]
    runs: list[list[Element]] = [[]]
    depth = width = 0
    for element in elements[:-1]:
        runs[-1].append(element)
        width += _measure(element)
        depth += (element.text in _OPENING) - (element.text in _CLOSING)
        if width > 3 and (level == 2 or depth <= 0) and _may_break_after(element, level):
            if element.tag == "mo":
                element.set("form", "infix")  # Last in its row, it would lose its spacing.
            runs.append([])
            width = 0
    runs[-1].append(elements[-1])
    return [piece for run in runs for piece in _cut(run, level + 1)]


def _may_break_after(element: Element, level: int) -> bool:
    text = element.text or ""
    if element.tag == "mspace":
        return float(element.get("width", "0").removesuffix("em")) >= (0.3 if level else 1)
    if element.tag == "mtext":
        return level > 0 and text.endswith("\xa0")
    if element.tag != "mo" or element.get("rspace") == "0":
        return False
    return is_relation(text) or (level > 0 and (text in BINARY or text in (",", ";")))


def _measure(element: Element) -> int:
    if element.tag in TOKENS:
        text = element.text or ""
        return len(text) + (text in BINARY or is_relation(text))
    widths = [_measure(child) for child in element]
    if element.tag in ("mfrac", "mtable", "mover", "munder", "munderover"):
        return max(widths, default=0)
    if element.tag in ("msub", "msup", "msubsup"):
        return widths[0] + (max(widths[1:]) * 3 + 3) // 4
    return sum(widths)
