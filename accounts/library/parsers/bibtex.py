"""Read a .bib file."""

import re
from collections import defaultdict
from collections.abc import Iterator
from urllib.parse import unquote

from bibtexparser.entrypoint import parse_string
from bibtexparser.model import Entry, ImplicitComment, ParsingFailedBlock

from accounts.library.latex import text_to_latex
from accounts.library.parsers.entries import (
    MAX_FIELD_LENGTH,
    Reference,
    build_reference,
    keep_readers_notes,
    make_label,
    split_keywords,
)
from accounts.library.parsers.lists import read_loose_text
from accounts.library.saving import split_tags
from papers.typesetting import typeset_line

BLOCK = re.compile(r"^[ \t]*@[ \t]*[A-Za-z]+[ \t]*[{(]", re.MULTILINE)
EXACT_TAGS = "exact-keywords"  # Our own field, for tags that `keywords` cannot spell.

_ID_FIELDS = ("eprint", "arxivid", "arxiv")
_PLACES = (
    "doi", "url", "journal", "journaltitle", "booktitle", "eid", "volume", "number", "pages",
    "howpublished", "note",
)  # fmt: skip
_GROUP_FIELDS = ("groups", "mendeley-groups", "mendeley-tags")
_SIGNS = {"less": "<", "greater": ">", "backslash": "\\", "bar": "|", "asciitilde": "~"}
_ESCAPE = re.compile(rf"\{{\\([%&#_$])\}}|\\([%&#_$])|\{{\\text({'|'.join(_SIGNS)})\}}")
_COMMENT = re.compile(r"(?m)^[ \t]*%.*")


def read_bibtex(text: str) -> Iterator[Reference]:
    for block in parse_string(text, parse_stack=[]).blocks:
        number = (block.start_line or 0) + 1
        # A repeated key or field is no reason to refuse an entry: Zotero repeats `annote`.
        entry: object = block
        while isinstance(entry, ParsingFailedBlock):
            entry = entry.ignore_error_block
        if isinstance(entry, Entry):
            yield _read_entry(entry, number)
        elif isinstance(entry, ImplicitComment):
            yield from read_loose_text(_COMMENT.sub("", entry.comment), number)
        elif entry is None:
            problem = "It is not valid BibTeX. Look for a missing brace, quotation mark or comma."
            yield Reference(make_label(number, block.raw or ""), problem=problem)


def read_keywords(keywords: str, exact: str = "") -> list[str]:
    """Return the tags in `keywords`, as `exact` spells them unless they were edited since."""
    if exact and text_to_latex(unquote(exact)) == keywords:
        return split_tags([unquote(exact)])
    return split_tags(split_keywords(_to_text(keywords)))


def _read_entry(entry: Entry, number: int) -> Reference:
    fields = defaultdict(list)
    for field in entry.fields:
        value = str(field.value).strip()
        is_enclosed = value[:1] + value[-1:] in ("{}", '""')
        fields[field.key.lower()].append(value[1:-1] if is_enclosed else value)

    def values(*names: str) -> list[str]:
        return [value for name in names for value in fields[name]]

    exact = "".join(fields[EXACT_TAGS])
    return build_reference(
        number,
        title=_to_text("".join(fields["title"][:1])),
        fallback_label=entry.key,
        authors=fields["author"],
        ids=[_drop_markup(value) for value in values(*_ID_FIELDS)],
        places=[_drop_markup(value) for value in values(*_PLACES)],
        tags=[
            *(
                tag
                for value in values("keywords", "keyword")
                for tag in read_keywords(value, exact)
            ),
            *(_to_text(value).replace(";", ",") for value in values(*_GROUP_FIELDS)),
        ],
        notes=keep_readers_notes(map(_unescape, values("annote", "annotation", "comment"))),
    )


def _to_text(tex: str) -> str:
    tex = " ".join(tex[:MAX_FIELD_LENGTH].split())
    if re.search(r"[\\$~]|--", tex):
        return typeset_line(tex, links=False).text
    return re.sub("[{}]", "", tex)


def _drop_markup(tex: str) -> str:
    return re.sub(r"\\url|[{}]", "", _unescape(tex)).replace("~", " ")


def _unescape(tex: str) -> str:
    """Undo LaTeX's few escapes in plain text, which must not be typeset."""
    return _ESCAPE.sub(lambda match: match[1] or match[2] or _SIGNS[match[3]], tex)
