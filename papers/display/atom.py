"""Write papers as an Atom feed."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any
from xml.sax.xmlreader import AttributesImpl

from django.http import HttpResponse
from django.utils.feedgenerator import Atom1Feed
from django.utils.xmlutils import SimplerXMLGenerator

from papers.models import Authorship, Paper

NEVER = datetime(1970, 1, 1, tzinfo=UTC)
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Entry:
    """One paper in a feed. Its id is the paper's page, unless `unique_id` is set."""

    paper: Paper
    title: str
    authors: Sequence[str]
    published: datetime
    updated: datetime
    summary: str
    summary_type: str = "text"
    html: str = ""
    pdf_url: str = ""
    unique_id: str = ""


def feed_response(
    entries: Iterable[Entry], *, site_url: str, title: str, page: str, path: str, subtitle: str = ""
) -> HttpResponse:
    """Build a feed. `path` is its own address, and `page` shows its papers in a browser."""
    atom = _PaperFeed(
        title=_for_xml(title),
        link=site_url + page,
        description="",
        subtitle=subtitle or None,
        language="en",
        author_name="Peer Revenue",
        feed_url=site_url + path,
    )
    for entry in entries:
        link = site_url + entry.paper.get_absolute_url()
        atom.add_item(
            title=_for_xml(entry.title),
            link=link,
            description=None,  # type: ignore[arg-type]  # The summary is written below.
            unique_id=entry.unique_id or link,
            pubdate=entry.published,
            updateddate=entry.updated,
            categories=entry.paper.categories,
            entry=entry,
        )
    return HttpResponse(atom.writeString("utf-8"), atom.content_type)


def first_authors(paper_ids: Collection[int], count: int) -> dict[int, list[str]]:
    names = defaultdict(list)
    authorships = Authorship.objects.filter(paper__in=paper_ids, position__lt=count)
    for paper_id, name in authorships.values_list("paper", "name"):
        names[paper_id].append(name)
    return names


class _PaperFeed(Atom1Feed):
    """Django's Atom feed, with several authors, HTML content and a plain summary added."""

    def add_item_elements(self, handler: SimplerXMLGenerator, item: dict[str, Any]) -> None:
        super().add_item_elements(handler, item)
        entry: Entry = item["entry"]
        if entry.pdf_url:
            link = {"rel": "related", "type": "application/pdf", "title": "PDF"}
            handler.addQuickElement("link", "", link | {"href": entry.pdf_url})
        for name in entry.authors:
            handler.startElement("author", AttributesImpl({}))
            handler.addQuickElement("name", _for_xml(name))
            handler.endElement("author")
        handler.addQuickElement("summary", _for_xml(entry.summary), {"type": entry.summary_type})
        if entry.html:
            handler.addQuickElement("content", _for_xml(entry.html), {"type": "html"})

    def latest_post_date(self) -> datetime:
        """Give an empty feed a fixed date. Django's "now" would make every poll a change."""
        return max((item["updateddate"] for item in self.items), default=NEVER)


def _for_xml(text: str) -> str:
    return _NOT_XML.sub("", text)
