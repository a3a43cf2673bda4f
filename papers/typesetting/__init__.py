"""Turn the TeX of titles, abstracts and comments into safe HTML and plain Unicode."""

import re
from dataclasses import dataclass
from html import escape

VERSION = 0


@dataclass(frozen=True)
class Typeset:
    html: str
    text: str


def typeset(source: str) -> Typeset:
    lines = [typeset_line(part) for part in re.split(r"\n\s+", source.strip())]
    return Typeset(
        "".join(f"<p>{line.html}</p>" for line in lines), "\n\n".join(line.text for line in lines)
    )


def typeset_line(source: str, *, links: bool = True) -> Typeset:
    text = " ".join(re.sub("[\x00\ud800-\udfff]", "", source).split())
    return Typeset(escape(text, quote=False), text)
