"""A paper's authors, as links."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from html import escape
from urllib.parse import quote

from django.db.models import Count
from django.urls import reverse
from django.utils.safestring import SafeString

from papers.models import Authorship

AUTHORS_IN_BYLINE = 3


@dataclass
class Authors:
    """`links` may hold only the first few of `count`."""

    links: list[str] = field(default_factory=list)
    count: int = 0

    @property
    def beyond_byline(self) -> int:
        return max(self.count - AUTHORS_IN_BYLINE, 0)

    @property
    def unlisted(self) -> int:
        return self.count - len(self.links)

    @property
    def byline(self) -> SafeString:
        if not self.beyond_byline:
            return self.sentence
        first = ", ".join(self.links[:AUTHORS_IN_BYLINE])
        return SafeString(f"{first} et al. (+{self.beyond_byline} more)")

    @property
    def sentence(self) -> SafeString:
        return SafeString(
            " and ".join(filter(None, [", ".join(self.links[:-1]), *self.links[-1:]]))
        )

    @property
    def listed(self) -> SafeString:
        return SafeString(", ".join(self.links))


def load_authors(paper_ids: Collection[int], first: int | None = None) -> dict[int, Authors]:
    """Each paper's authors, or only its `first` ones: a collaboration can have thousands."""
    found: dict[int, Authors] = defaultdict(Authors)
    authorships = Authorship.objects.filter(paper__in=paper_ids)
    for paper_id, count in authorships.order_by().values_list("paper").annotate(Count("position")):
        found[paper_id].count = count
    if first is not None:
        authorships = authorships.filter(position__lt=first)
    before, after = reverse("author", args=["SLUG"]).split("SLUG")  # Once: it is slow.
    for paper_id, slug, name in authorships.values_list("paper", "author__slug", "name"):
        found[paper_id].links.append(f'<a href="{before}{quote(slug)}{after}">{escape(name)}</a>')
    return found
