r"""Recognise formulas that are only a figure, such as $1.86\times$ or $\sim 99\%$."""

import re
import unicodedata
from typing import NamedTuple
from xml.etree.ElementTree import Element

from papers.typesetting.command_tables import NARROW_SPACE

_FIGURE = r"[−+]?\d+(?:(?:\.| ?,(?=\d{3}))\d+)* ?[%×°]?"
_NUMBER = re.compile(rf"[∼≈<>≤≥±]? ?{_FIGURE}(?: ?[±×–] ?{_FIGURE})*|[∼≈<>≤≥±×%−+–—°]|")


class Number(NamedTuple):
    text: str
    is_bold: bool


def read_number(root: Element) -> Number | None:
    parts = []
    for element in root.iter():
        if element.tag == "mspace":
            parts.append(" " if element.get("width") else "")
        elif element.tag in ("mi", "mn", "mo", "mtext"):
            parts.append(element.text or "")
        elif element.tag not in ("math", "mrow") or element.keys():
            return None
    written = "".join(parts)
    text = " ".join(unicodedata.normalize("NFKC", written).split())
    if not _NUMBER.fullmatch(text) or re.search("[𝟘-𝟡²³¹⁰-₉]", written):
        return None
    text = re.sub(r"(?<=[\d%]) ?([±×]) ?(?=\d)", r" \1 ", text)
    return Number(text.replace(" ", NARROW_SPACE), bool(re.search("[𝟎-𝟗]", written)))
