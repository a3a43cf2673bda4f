"""Read references from a list, BibTeX, RIS or CSV, whichever the text is. Needs no database."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

from django.core.exceptions import ValidationError

from accounts.library.parsers import bibtex, lists, ris, tables
from accounts.library.parsers.entries import Reference
from accounts.library.saving import clean_text
from papers.lib.decoding import decode

__all__ = ["MAX_BYTES", "Reference", "decode_file", "merge_repeats", "read_references"]

MAX_BYTES = 10_000_000
MAX_ENTRIES = 200_000  # More than any real library fits in `MAX_BYTES`.


def decode_file(data: bytes) -> str:
    text = decode(data)
    if "\0" in text or text.startswith("%PDF"):
        raise ValidationError("That is not a text file. Export BibTeX, RIS or CSV, in UTF-8.")
    return text


def read_references(text: str) -> list[Reference]:
    """Return every reference in order, with or without an id. A repeated paper comes once."""
    # The full stop keeps empty lines at the top from being stripped, which would shift the numbers.
    text = clean_text(f".{text}")[1:].replace("\ufeff", "")
    found = list(islice(_parse(text), MAX_ENTRIES + 1))
    if len(found) > MAX_ENTRIES:
        raise _too_many()
    if not found:
        raise ValidationError(
            "There are no references in that. Give arXiv ids, links, BibTeX, RIS or CSV."
        )
    return merge_repeats(found)


def merge_repeats(references: Iterable[Reference]) -> list[Reference]:
    """Make one reference of those that name the same paper, with all their tags and notes."""
    groups: dict[object, list[Reference]] = {}
    for number, reference in enumerate(references):
        groups.setdefault(reference.arxiv_id or number, []).append(reference)
    return [_merge(group) if len(group) > 1 else group[0] for group in groups.values()]


def _merge(group: list[Reference]) -> Reference:
    tags = dict.fromkeys(tag for reference in group for tag in reference.tags)
    notes = dict.fromkeys(reference.note for reference in group if reference.note)
    return replace(group[0], tags=tuple(tags), note="\n\n".join(notes))


def _parse(text: str) -> Iterator[Reference]:
    """Parse the text in the format that it starts with, since a note may quote another."""
    block, record = bibtex.BLOCK.search(text), ris.RECORD.search(text)
    first = min(filter(None, [block, record]), key=re.Match.start, default=None)
    if header := tables.find_header(text[: first.start()] if first else text):
        return tables.read_table(text, header)
    if first is None:
        return lists.read_list(text)
    if first is record:
        return ris.read_ris(text)
    if len(bibtex.BLOCK.findall(text)) > MAX_ENTRIES:  # Its parser reads all before it yields any.
        raise _too_many()
    return bibtex.read_bibtex(text)


def _too_many() -> ValidationError:
    return ValidationError(f"An import takes {MAX_ENTRIES:,} entries or lines. Split this one up.")
