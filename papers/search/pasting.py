"""Recognise what people paste into a search: a link or a citation, a cited name, a tagged title."""

import re
from urllib.parse import unquote

from papers.arxiv.ids import find_ids
from papers.lib.decoding import decode_entities
from papers.text.names import PARTICLES

MAX_CITATION_LENGTH = 2_000

_DOI = re.compile(r'(?<![^\s(<{/:])10\.\d{4,9}/[^\s"{}]+')
_OPERATOR = r'"|(?<!\S)-|NOT |OR |\b(?:abs|ti|title):'

_TAG = re.compile(
    r"</?(?:(?:mml|jats):[\w-]+|[biu]|em|strong|italic|bold|scp?|tt|span)(?: \w+=[^<>]*)?>",
    re.IGNORECASE,
)
_SCRIPT = re.compile(r"<(sub|inf|sup)>([^<>$]*)</\1>", re.IGNORECASE)
_SCRIPT_TAG = re.compile(r"</?(?:sub|inf|sup)>", re.IGNORECASE)

_LETTER = r"[^\W\d_]"
_INITIALS = rf"{_LETTER}\.(?:[ -]?{_LETTER}\.)*"
_SURNAME = rf"""
    (?:(?:{"|".join(map(re.escape, sorted(PARTICLES)))})\ )*
    (?!(?-i:AND|ANDNOT|OR|NOT)\b|et\ al\b) {_LETTER}(?:{_LETTER}|['’-]|\\[^\w\s])+
"""
CITED_NAME = rf"""
    (?P<name>
        {_SURNAME} ,\ ? (?: {_INITIALS} | (?-i:[A-Z])(?![^,;)]) )  # Noether, E.
      | (?!e\.g\.|i\.e\.) {_INITIALS} \ ? {_SURNAME}               # E. Noether
      | {_SURNAME} \ {_INITIALS} (?=[,;)]|$|\ et\ al|\ \(?\d{{4}})  # Noether E.
      | {_SURNAME} (?=,?\ et\.?\ al\b)                             # Noether et al.
    )
    (?: ,?\ et\.?\ al\b\.? )?
    (?: ,?\ (?: \((?:19|20)\d\d[a-z]?\)\.? | (?:19|20)\d\d[a-z]?\b ) )?
    (?= [,;.]* (?:[\s)]|$) )
"""
"""A verbose pattern for an author as cited, with any "et al." and year that follow."""


def find_pasted_id(text: str) -> str | None:
    """Return the arXiv id in a pasted id, link or citation.

    An id in quotation marks or after a search's operator is text to look for, and gives None.
    """
    ids = find_ids(text[:MAX_CITATION_LENGTH])
    if len(ids) != 1:
        return None
    is_search = re.search(rf"(?:{_OPERATOR})(?i:arxiv:)?{re.escape(ids[0])}", text)
    return None if is_search else ids[0]


def find_pasted_doi(text: str) -> str | None:
    """Return the DOI in a pasted DOI, link or citation."""
    found = _DOI.search(unquote(text[:MAX_CITATION_LENGTH]))
    return found[0] if found else None


def drop_tags(text: str) -> str:
    """Drop a publisher's tags. A subscript or a superscript becomes TeX, as arXiv would have it."""

    def to_tex(script: re.Match[str]) -> str:
        return f"${'^' if script[1].lower() == 'sup' else '_'}{{{script[2]}}}$"

    text = decode_entities(text)
    text = _SCRIPT_TAG.sub("", _SCRIPT.sub(to_tex, _TAG.sub("", text)))
    return text.replace("}$$_{", "}_{").replace("}$$^{", "}^{")
