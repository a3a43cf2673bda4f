"""Load papers' authors, each as a link to their page, and join them into a byline."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from urllib.parse import quote

from django.db.models import Count
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from papers.models import Authorship

AUTHORS_IN_BYLINE = 3


@dataclass
class Authors:
    """A paper's authors. `links` may hold only the first few of `count`."""

    links: list[SafeString] = field(default_factory=list)
    count: int = 0

    @property
    def beyond_byline(self) -> int:
        return max(self.count - AUTHORS_IN_BYLINE, 0)

    @property
    def unlisted(self) -> int:
        return self.count - len(self.links)

    @property
    def sentence(self) -> SafeString:
        """Join the links as in "A, B and C"."""
        return mark_safe(" and ".join(filter(None, [", ".join(self.links[:-1]), *self.links[-1:]])))

    @property
    def byline(self) -> SafeString:
        if not self.beyond_byline:
            return self.sentence
        first = mark_safe(", ".join(self.links[:AUTHORS_IN_BYLINE]))
        return format_html(
            '{} <span class="et-al">et al. (+{} more)</span>', first, self.beyond_byline
        )


def load_authors(paper_ids: Collection[int], first: int | None = None) -> dict[int, Authors]:
    """Load each paper's authors, or only its `first` ones: a collaboration can have thousands."""
    found: dict[int, Authors] = defaultdict(Authors)
    authorships = Authorship.objects.filter(paper__in=paper_ids)
    leading = authorships if first is None else authorships.filter(position__lt=first)
    before, after = reverse("author", args=["SLUG"]).split("SLUG")  # Once: it is slow.
    for paper_id, slug, name in leading.values_list("paper", "author__slug", "name"):
        url = f"{before}{quote(slug)}{after}"
        found[paper_id].links.append(format_html('<a href="{}">{}</a>', url, name))
        found[paper_id].count += 1
    if cut_short := [pk for pk, authors in found.items() if authors.count == first]:
        rows = authorships.filter(paper__in=cut_short).order_by().values_list("paper")
        for paper_id, count in rows.annotate(Count("position")):
            found[paper_id].count = count
    return found
