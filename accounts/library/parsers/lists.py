"""Read ids, links and citations from loose text."""

import re
from collections.abc import Iterator

from accounts.library.parsers.entries import (
    MEANT_AS_ID,
    UNREADABLE_ID,
    Reference,
    find_doi,
    make_label,
)
from papers.arxiv.ids import find_ids

# Chinese, Japanese and Korean text touches a link without a space between.
_WORD = re.compile(r"""[^\s,;|<>\[\]{}"'“”‘’`*\u2e80-\uffff]+""")
_HEADING = re.compile(r"\W*(?:arxiv)?[ _]?(?:ids?|urls?|links?|dois?)\W*", re.IGNORECASE)


def read_list(text: str) -> Iterator[Reference]:
    """Yield what each line names, or else the line itself."""
    for number, line in enumerate(text.split("\n"), start=1):
        if found := _read_line(number, line):
            yield from found
        elif any(map(str.isalnum, line)) and not _HEADING.fullmatch(line):
            yield Reference(make_label(number, line))


def read_loose_text(text: str, first_line: int) -> Iterator[Reference]:
    """Yield the ids and links that stand beside a file's entries, and pass over its prose."""
    for number, line in enumerate(text.split("\n"), start=first_line):
        yield from _read_line(number, line)


def _read_line(number: int, line: str) -> list[Reference]:
    ids = dict.fromkeys(find_ids(line))
    found = [Reference(make_label(number, arxiv_id), arxiv_id) for arxiv_id in ids]
    for word in _WORD.findall(re.sub(r"(?i)\barxiv: +(?=\d)", "arXiv:", line)):
        doi = find_doi(word)
        is_wanted = doi or MEANT_AS_ID.match(word.lstrip("("))
        if is_wanted and not any(arxiv_id in ids for arxiv_id in find_ids(word)):
            problem = "" if doi else UNREADABLE_ID
            found.append(Reference(make_label(number, word), problem=problem, doi=doi))
    return found
