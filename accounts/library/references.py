"""Read references from a list of arXiv ids or a .bib file. Needs no database."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace

from bibtexparser.entrypoint import parse_string
from bibtexparser.model import Entry, ImplicitComment, ParsingFailedBlock
from django.core.exceptions import ValidationError

from accounts.library.saving import clean_text, split_tags
from papers.arxiv.ids import parse_id
from papers.lib.decoding import decode
from papers.typesetting import typeset_line

MAX_REFERENCES = 2_000
MAX_BYTES = 10_000_000
MAX_LABEL_LENGTH = 200

_BIB_BLOCK = re.compile(r"^[ \t]*@[ \t]*[A-Za-z]+[ \t]*[{(]", re.MULTILINE)
_TOKEN = re.compile(r"""[^\s,;|<>()\[\]{}"'“”‘’`*=]+""")
_MEANT_AS_ID = re.compile(r"https?://|(?:arxiv:)?\d{4}\.\d", re.IGNORECASE)
# This site, DBLP and the sites that comment on papers put the id at the end of a path.
_PATH_BEFORE_ID = re.compile(r"^(?:.{0,100}/)?(?:abs|papers?|overview)/")
_ID_FIELDS = ("eprint", "arxivid", "arxiv")
_FIELDS_THAT_MAY_NAME_ONE = (
    "url", "doi", "journal", "journaltitle", "eid", "volume", "number", "pages", "howpublished",
    "note",
)  # fmt: skip
# Zotero tags each arXiv paper with its subjects, three of which have commas in their names.
_SUBJECT_TAG = re.compile(
    r"""(?:Astrophysics|Computer\ Science|Condensed\ Matter|Economics|High\ Energy\ Physics
        |Electrical\ Engineering\ and\ Systems\ Science|Mathematics|Nonlinear\ Sciences|Physics
        |Quantitative\ (?:Biology|Finance)|Statistics)\ [-–]\ [^,]*
        (?:,\ (?:Parallel,\ and\ Cluster\ Computing|Finance,\ and\ Science
        |Statistics\ and\ Probability))?""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Reference:
    label: str
    arxiv_id: str = ""
    tags: tuple[str, ...] = ()
    note: str = ""
    problem: str = ""


def read_file(data: bytes) -> list[Reference]:
    text = decode(data)
    if "\0" in text or text.startswith("%PDF"):
        raise ValidationError("That is not a text file. Export a .bib file, in UTF-8.")
    return read_references(text)


def read_references(text: str) -> list[Reference]:
    """Return every reference in order, with or without an id. A repeated paper comes once."""
    text = re.sub("[\u200b\u00ad\ufeff]", "", clean_text(text))
    blocks = len(_BIB_BLOCK.findall(text))
    if blocks > 2 * MAX_REFERENCES:  # Not every block is a reference, but it is not worth parsing.
        raise _too_many()
    found: dict[object, Reference] = {}
    for number, reference in enumerate(_read_bib(text) if blocks else _read_list(text)):
        key = reference.arxiv_id or number
        if first := found.get(key):
            notes = dict.fromkeys(filter(None, [first.note, reference.note]))
            reference = replace(first, tags=first.tags + reference.tags, note="\n\n".join(notes))
        found[key] = reference
        if len(found) > MAX_REFERENCES or number > 5 * MAX_REFERENCES:
            raise _too_many()
    if not found:
        raise ValidationError("There are no references in that. Give arXiv ids, links or BibTeX.")
    return list(found.values())


def _too_many() -> ValidationError:
    return ValidationError(f"An import takes {MAX_REFERENCES:,} references. Split this one up.")


def _read_list(text: str, first_line: int = 1) -> Iterator[Reference]:
    for number, line in enumerate(text.splitlines(), start=first_line):
        has_any = False
        for token in _tokens(line):
            if (arxiv_id := _read_id(token)) or _MEANT_AS_ID.match(token):
                has_any = True
                yield Reference(_label(number, token), arxiv_id)
        if not has_any and any(map(str.isalnum, line)):
            yield Reference(_label(number, line))


def _read_bib(text: str) -> Iterator[Reference]:
    for block in parse_string(text, parse_stack=[]).blocks:
        number = (block.start_line or 0) + 1
        # A repeated key or field is no reason to refuse an entry: Zotero repeats `annote`.
        entry: object = block
        while isinstance(entry, ParsingFailedBlock):
            entry = entry.ignore_error_block
        if isinstance(entry, Entry):
            yield _read_entry(entry, number)
        elif isinstance(entry, ImplicitComment):  # Ids that were pasted between the entries.
            lines = re.sub(r"(?m)^[ \t]*%.*", "", entry.comment)
            yield from (found for found in _read_list(lines, number) if found.arxiv_id)
        elif entry is None:
            problem = "It is not valid BibTeX. Look for a missing brace, quotation mark or comma."
            yield Reference(_label(number, block.raw or ""), problem=problem)


def _read_entry(entry: Entry, number: int) -> Reference:
    fields: dict[str, list[str]] = {}
    for field in entry.fields:
        value = str(field.value).strip()
        is_enclosed = value[:1] + value[-1:] in ("{}", '""')
        fields.setdefault(field.key.lower(), []).append(value[1:-1] if is_enclosed else value)

    def values(*names: str) -> list[str]:
        return [value for name in names for value in fields.get(name, [])]

    # Elsewhere a bare number may be a page or a report, and the abstract may cite other papers.
    places = values(*_ID_FIELDS) + [
        value
        for value in values(*_FIELDS_THAT_MAY_NAME_ONE)
        if "arxiv" in value.lower() or "abs/" in value
    ]
    ids = (_read_id(token) for place in places for token in _tokens(re.sub("[{}]", "", place)))
    keywords = [_SUBJECT_TAG.sub("", _plain(value)) for value in values("keywords", "groups")]
    notes = [clean_text(_unescape(value)) for value in values("annote", "annotation", "comment")]
    return Reference(
        label=_label(number, _plain("".join(values("title")[:1])) or entry.key),
        arxiv_id=next(filter(None, ids), ""),
        tags=tuple(split_tags(value.replace(";", ",") for value in keywords)),
        # Zotero files arXiv's comments ("Comment: 12 pages") as a note.
        note="\n\n".join(note for note in notes if note and not note.startswith("Comment: ")),
    )


def _tokens(text: str) -> Iterator[str]:
    text = re.sub(r"(?i)\barxiv: +", "arXiv:", unicodedata.normalize("NFKC", text))
    return (match[0].rstrip(".:") for match in _TOKEN.finditer(text))


def _read_id(token: str) -> str:
    token = token.removeprefix("\\url")
    parsed = parse_id(token) or parse_id(_PATH_BEFORE_ID.sub("", token))
    return parsed[0] if parsed else ""


def _plain(tex: str) -> str:
    return typeset_line(" ".join(tex[:2_000].split()), links=False).text


def _unescape(note: str) -> str:
    """Undo LaTeX's few escapes in a note, which is plain text and must not be typeset."""
    signs = {"less": "<", "greater": ">", "backslash": "\\", "bar": "|", "asciitilde": "~"}
    return re.sub(
        rf"\\([%&#_$])|\{{\\text({'|'.join(signs)})\}}", lambda m: m[1] or signs[m[2]], note
    )


def _label(line: int, text: str) -> str:
    text = " ".join(text[: 2 * MAX_LABEL_LENGTH].split())
    short = text if len(text) <= MAX_LABEL_LENGTH else f"{text[:MAX_LABEL_LENGTH]}…"
    return f"Line {line}: {short}"
