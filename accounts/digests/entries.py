"""Render each paper's HTML and text for digests, once for all readers."""

import quopri
import re
import textwrap
from collections import defaultdict
from collections.abc import Collection
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from django.conf import settings
from django.template.loader import get_template
from django.utils.text import Truncator

from papers.models import Authorship, Paper

AUTHORS = 6
LONGEST_TITLE = 400
LONGEST_COMMENTS = 400
LONGEST_ABSTRACT = 4000
TEXT_WIDTH = 72
# A line of mail may have 998 bytes, and an escaped character takes up to six.
WIDEST = 140
MOST_KEPT = 4000
# Where each reader's own note goes. `one_line` keeps it out of any text.
NOTE = "\0"

_BLANKS = re.compile("[\x00-\x20\x7f-\x9f\u2028\u2029]+")


class Detail(IntEnum):
    TITLE = 0
    FULL = 1


class Piece(NamedTuple):
    """A fragment of a mail, in both HTML and plain text."""

    html: str
    text: str
    size: int  # Of both, in bytes, as quoted-printable with CRLF line ends.


def make_piece(html: str, text: str) -> Piece:
    both = quopri.encodestring((html + text).encode())
    return Piece(html, text, len(both) + both.count(b"\n"))


def one_line(text: str, longest: int = LONGEST_TITLE) -> str:
    line = _BLANKS.sub(" ", text).strip()
    return line if len(line) <= longest else Truncator(line).chars(longest)


def wrap(text: str, width: int = WIDEST) -> str:
    return text if len(text) <= width else textwrap.fill(text, width, break_on_hyphens=False)


def unindent(html: str) -> str:
    """Drop a template's indentation and blank lines, which count towards the mail's size."""
    return re.sub(r"\n[ \n]+", "\n", html).lstrip()


class Entries:
    """A cache of the papers that digests have loaded and rendered so far."""

    def __init__(self) -> None:
        self._papers: dict[int, tuple[Paper, str]] = {}  # Each with its byline.
        self._pieces: dict[tuple[int, Detail], Piece] = {}

    def load(self, paper_ids: Collection[int]) -> None:
        if len(self._papers) > MOST_KEPT:
            self._papers.clear()
            self._pieces.clear()
        if missing := [pk for pk in paper_ids if pk not in self._papers]:
            columns = ("arxiv_id", "withdrawn", "title_text", "comments_text", "abstracts")
            names = defaultdict(list)
            authorships = Authorship.objects.filter(paper__in=missing).order_by("position")
            for pk, name in authorships.values_list("paper", "name"):
                names[pk].append(name)
            for paper in Paper.objects.filter(pk__in=missing).only(*columns):
                self._papers[paper.pk] = paper, _list_authors(names[paper.pk])

    def find_title(self, paper_id: int) -> str:
        self.load([paper_id])
        return self._papers[paper_id][0].title_text or "Untitled"

    def render(self, paper_id: int, detail: Detail, note: str = "") -> Piece:
        """Render a paper, with a `note` on why it is there unless only its title is shown."""
        key = (paper_id, detail)
        if key not in self._pieces:
            self._pieces[key] = _render(*self._papers[paper_id], detail)
        if detail == Detail.TITLE:
            return self._pieces[key]
        (html, text, size), why = self._pieces[key], _render_note(note)
        return Piece(html.replace(NOTE, why.html), text.replace(NOTE, why.text), size + why.size)


@lru_cache(maxsize=MOST_KEPT)
def _render_note(note: str) -> Piece:
    if not (line := one_line(note)):
        return make_piece("", "")
    html = get_template("accounts/digest/_why.html").render({"why": wrap(line)})
    return make_piece(html, f"({wrap(line, TEXT_WIDTH)})\n")


def _render(paper: Paper, authors: str, detail: Detail) -> Piece:
    page = settings.SITE_URL + paper.get_absolute_url()
    title = one_line(paper.title_text) or "Untitled"
    context = {
        # The demo's papers are not on arXiv.
        "url": page if settings.DEMO else paper.abstract_url,
        "pdf_url": "" if settings.DEMO else paper.pdf_url,
        "page_url": page,
        "note": NOTE,
    }
    prose = {"title": f"Withdrawn: {title}" if paper.withdrawn else title}
    if detail == Detail.FULL:
        comments = one_line(paper.comments_text, LONGEST_COMMENTS)
        prose |= {"authors": one_line(authors), "comments": comments}
        prose["abstract"] = one_line(paper.abstract_text, LONGEST_ABSTRACT)

    def fill(extension: str, width: int) -> str:
        name = "title" if detail == Detail.TITLE else "entry"
        template = get_template(f"accounts/digest/_{name}.{extension}")
        return template.render(context | {key: wrap(text, width) for key, text in prose.items()})

    return make_piece(unindent(fill("html", WIDEST)), fill("txt", TEXT_WIDTH))


def _list_authors(names: list[str]) -> str:
    if len(names) > AUTHORS:
        return f"{', '.join(names[:AUTHORS])} et al. (+{len(names) - AUTHORS:,} more)"
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
