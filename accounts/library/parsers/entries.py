"""Build a reference from an entry's fields, by rules that all formats share."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from urllib.parse import unquote

from accounts.library.saving import clean_text, split_tags
from papers.arxiv.ids import find_ids
from papers.lib.decoding import decode_entities

MAX_LABEL_LENGTH = 200
MAX_FIELD_LENGTH = 2_000  # Of a title, a name, or a field that is searched for an id.
UNREADABLE_ID = "Look for a typing slip, or give the paper’s arXiv link."

MEANT_AS_ID = re.compile(r"https?://|www\.|arxiv(?:\.org/|:\S)|\d{4}\.\d", re.IGNORECASE)
_DOI = re.compile(r"\b10\.\d{4,9}/[^\s\"]+")
_NAMES_ARXIV = re.compile(r"arxiv|abs/|https?://", re.IGNORECASE)
# Zotero writes these lines in its Extra field, which is exported as a note.
_EPRINT = re.compile(r"(?<![a-z])eprint: *(\S+)", re.IGNORECASE)
_ID_LINE = re.compile(
    r"^[ \t]*(?:arxiv(?: id)?|_?eprint): ?\S+(?: \[[^\]\n]*\])?[ \t]*$",
    re.IGNORECASE | re.MULTILINE,
)
# Zotero and DataCite tag each arXiv paper with its subjects. Three names have commas in them.
_SUBJECT_NAME = r"""(?: Distributed,\ Parallel,\ and\ Cluster\ Computing
    | Computational\ Engineering,\ Finance,\ and\ Science
    | Data\ Analysis,\ Statistics\ and\ Probability
    | [A-Z][\w-]* (?:\ (?:[A-Z][\w-]*|and|for|in|of|on|-)){0,9} )"""
_SUBJECT_TAG = re.compile(
    rf"""(?<![^,;\n]) [ ]?
    (?: (?: Astrophysics | Computer\ Science | Condensed\ Matter | Economics | Mathematics | Physics
          | Electrical\ Engineering\ and\ Systems\ Science | High\ Energy\ Physics | Statistics
          | Nonlinear\ Sciences | Quantitative\ (?:Biology|Finance) ) \ [-–]\  {_SUBJECT_NAME}
      | Astrophysics | Condensed\ Matter | General\ Relativity\ and\ Quantum\ Cosmology
      | (?:Mathematical|Quantum)\ Physics | Nuclear\ (?:Experiment|Theory)
      | {_SUBJECT_NAME} \ \( (?: [a-z-]+\.[A-Za-z-]+ | [a-z]+-[a-z]+ ) \)
      | FOS:\ (?: Electrical\ engineering,\ electronic\ engineering,\ )? [^,;\n]+
    ) [ ]? (?![^,;\n])""",
    re.VERBOSE,
)
_HTML_NOTE = re.compile(r"<(?:p|div|h[1-6]|ul|ol|blockquote)[ >]")
_HTML_BREAK = re.compile(r"</(?:p|div|h[1-6]|blockquote)>\s*|(<br ?/?>|</li>\s*)")
_HTML_TAG = re.compile(r"</?[A-Za-z][^<>]*>")


@dataclass(frozen=True, slots=True)
class Reference:
    """One entry of an import. Without an id, its DOI, title and first author may name a paper."""

    label: str
    arxiv_id: str = ""
    tags: tuple[str, ...] = ()
    note: str = ""
    problem: str = ""
    doi: str = ""
    title: str = ""
    first_author: str = ""


def build_reference(
    line: int,
    *,
    title: str,
    fallback_label: str,
    authors: Sequence[str],
    ids: Sequence[str],
    places: Sequence[str],
    tags: Iterable[str],
    notes: Iterable[str],
) -> Reference:
    """Build an entry's reference. `ids` are fields meant for an id, and `places` may name one.

    Abstracts and the reader's notes are neither, since they cite other papers.
    """
    ids = [value[:MAX_FIELD_LENGTH] for value in ids]
    # In these fields a bare number may be a page or a report.
    candidates = [
        *ids,
        *(eprint for place in places for eprint in _EPRINT.findall(place)),
        *(place[:MAX_FIELD_LENGTH] for place in places if _NAMES_ARXIV.search(place)),
    ]
    arxiv_id = next((found for text in candidates for found in find_ids(text)), "")
    is_mistyped = not arxiv_id and any(re.match(r"(?i)arxiv:|\d{4}\.\d", text) for text in ids)
    title = _HTML_TAG.sub("", decode_entities(title[:MAX_FIELD_LENGTH]))
    return Reference(
        label=make_label(line, title or fallback_label),
        arxiv_id=arxiv_id,
        tags=tuple(split_tags(tags)),
        note="\n\n".join(filter(None, map(clean_text, notes))),
        problem=UNREADABLE_ID if is_mistyped else "",
        doi=next(filter(None, map(find_doi, places)), ""),
        title=title,
        first_author=re.split(r";|\sand\s", "".join(authors[:1])[:MAX_FIELD_LENGTH])[0].strip(),
    )


def make_label(line: int, text: str) -> str:
    text = " ".join(text[: 2 * MAX_LABEL_LENGTH].split())
    short = text if len(text) <= MAX_LABEL_LENGTH else f"{text[:MAX_LABEL_LENGTH]}…"
    return f"Line {line}: {short}"


def find_doi(text: str) -> str:
    match = _DOI.search(unquote(text[:MAX_FIELD_LENGTH]))
    doi = match[0].rstrip(".,;") if match else ""
    return doi if "(" in doi else doi.rstrip(")]")


def find_id_lines(notes: Iterable[str]) -> list[str]:
    """Return the lines of notes that hold nothing but the entry's own id."""
    return [line for note in notes for line in _ID_LINE.findall(note)]


def split_keywords(text: str) -> list[str]:
    """Split another program's keywords, and leave out the names of arXiv's subjects."""
    return re.split(r"[;\n]", _SUBJECT_TAG.sub("", text))


def keep_readers_notes(notes: Iterable[str]) -> list[str]:
    """Leave out what Zotero files as a note by itself: the id, and arXiv's "Comment: 12 pages"."""
    texts = (_ID_LINE.sub("", note).strip() for note in notes)
    return [text for text in texts if not text.startswith("Comment: ")]


def note_to_text(note: str) -> str:
    """Return a note as plain text. Zotero writes its notes in HTML."""
    if not _HTML_NOTE.match(note):
        return note
    text = _HTML_BREAK.sub(lambda match: "\n" if match[1] else "\n\n", note)
    return decode_entities(_HTML_TAG.sub("", text)).strip()
