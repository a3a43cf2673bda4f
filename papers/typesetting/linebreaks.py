"""Cut a long formula into several `<math>` elements, since browsers never wrap inside one."""

from xml.etree.ElementTree import Element

from papers.typesetting.mathml import serialise, stretches
from papers.typesetting.plain import BINARY, RELATIONS, SPACED

# Widths are in characters. A phone's line holds about 30 of a formula's.
SHORT = 16
WIDE = 20
DISPLAY = 22

_STACKED = frozenset({"mfrac", "mtable", "mover", "munder", "munderover"})
_NESTING = dict.fromkeys("([{⟨⌊⌈", 1) | dict.fromkeys(")]}⟩⌋⌉", -1)

Run = list[tuple[Element, int]]
"""Neighbouring elements, each with its width."""


def break_formula(root: Element, length: int, display: bool) -> tuple[str, ...]:
    """Serialise a formula as pieces that end where TeX would allow a break."""
    opening = '<math display="block">' if display else "<math>"
    while len(root) > 1 and root[-1].tag == "mspace":  # It would push a full stop away.
        del root[-1]
    if length <= SHORT:
        return (f"{opening}{''.join(map(serialise, root))}</math>",)
    pieces = []
    for run in _cut(_unwrap(root), 0, DISPLAY if display else SHORT):
        piece = f"{opening}{''.join([serialise(element) for element, _ in run])}</math>"
        if not display and _total(run) > WIDE:
            piece = f'<span class="tex-wide">{piece}</span>'
        pieces.append(piece)
    return tuple(pieces)


def _unwrap(row: Element) -> Run:
    """Open long rows, unless a bracket in them stretches to the height of what they hold."""
    run = []
    for child in row:
        width = _measure(child)
        is_long_row = width > SHORT and child.tag == "mrow" and not child.keys()
        if is_long_row and not any(map(stretches, child)):
            run += _unwrap(child)
        else:
            run.append((child, width))
    return run


def _cut(run: Run, level: int, limit: int) -> list[Run]:
    """Cut at wide spaces, then after relations, then other operators, and last within brackets."""
    remaining = _total(run)
    if level > 3 or remaining <= (limit + 8 if level == 3 else limit):
        return [run]
    runs = []
    start = depth = width = 0
    for stop, (element, its_width) in enumerate(run[:-1], 1):
        width += its_width
        remaining -= its_width
        depth += _NESTING.get(element.text or "", 0)
        if (
            width > 4
            and remaining > 2
            and (level == 3 or depth <= 0)
            and _may_break_after(element, level)
        ):
            if element.tag == "mo":
                element.set("form", "infix")  # Last in its row, it would lose its spacing.
            runs += _cut(run[start:stop], level + 1, limit)
            start, width = stop, 0
    return runs + _cut(run[start:], level + 1, limit)


def _may_break_after(element: Element, level: int) -> bool:
    text = element.text or ""
    if element.tag == "mspace":
        return float(element.get("width", "0").removesuffix("em")) >= 0.3
    if element.tag == "mtext":
        return text.endswith("\xa0")
    if not level or element.tag != "mo" or element.get("rspace") == "0":
        return False
    return text in RELATIONS or (level > 1 and (text in BINARY or text in (",", ";")))


def _total(run: Run) -> int:
    return sum([width for _, width in run])


def _measure(element: Element) -> int:
    if text := element.text:
        return len(text) + (text in SPACED)
    widths = list(map(_measure, element))
    if element.tag in ("msub", "msup", "msubsup"):
        return widths[0] + (max(widths[1:]) * 3 + 3) // 4
    if element.tag in _STACKED:
        return max(widths, default=0)
    return sum(widths)
