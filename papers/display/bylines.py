"""Load papers' authors, with the address of each one's page, and render a byline."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import quote

from django.db.models import Count
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.safestring import SafeString

from papers.models import Authorship

AUTHORS_IN_BYLINE = 3


class AuthorLink(NamedTuple):
    url: str
    name: str


@dataclass
class Authors:
    """A paper's authors. `links` may hold only the first few of `count`."""

    links: list[AuthorLink] = field(default_factory=list)
    count: int = 0

    @property
    def in_byline(self) -> list[AuthorLink]:
        return self.links[:AUTHORS_IN_BYLINE]

    @property
    def beyond_byline(self) -> int:
        return max(self.count - AUTHORS_IN_BYLINE, 0)

    @property
    def unlisted(self) -> int:
        return self.count - len(self.links)


def render_byline(authors: Authors) -> SafeString:
    return render_to_string("papers/_byline.html", {"authors": authors})


def load_authors(paper_ids: Collection[int], first: int | None = None) -> dict[int, Authors]:
    """Load each paper's authors, or only its `first` ones: a collaboration can have thousands."""
    found: dict[int, Authors] = defaultdict(Authors)
    authorships = Authorship.objects.filter(paper__in=paper_ids)
    leading = authorships if first is None else authorships.filter(position__lt=first)
    before, after = reverse("author", args=["SLUG"]).split("SLUG")  # Once: it is slow.
    for paper_id, slug, name in leading.values_list("paper", "author__slug", "name"):
        found[paper_id].links.append(AuthorLink(f"{before}{quote(slug)}{after}", name))
        found[paper_id].count += 1
    if cut_short := [pk for pk, authors in found.items() if authors.count == first]:
        rows = authorships.filter(paper__in=cut_short).order_by().values_list("paper")
        for paper_id, count in rows.annotate(Count("position")):
            found[paper_id].count = count
    return found
