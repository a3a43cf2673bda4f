"""Match a watchlist against a `PaperIndex`, and group the papers by watch."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Set
from dataclasses import dataclass, replace
from datetime import datetime

from django.urls import reverse

from accounts.models import Kind, Watch
from accounts.watching.paper_index import Listed, PaperIndex
from accounts.watching.watchlists import Watchlist, categories_in, title_of, url_of


@dataclass(frozen=True)
class Match:
    """The papers that one watch brings, each with the reason that it gives."""

    watch: Watch
    title: str
    categories: frozenset[str]  # Empty unless it is a category watch.
    reasons: Mapping[int, str]


@dataclass(frozen=True)
class Group:
    """The papers that are shown under one watch."""

    match: Match
    papers: list[Listed]
    others: list[Match]  # Those of the reader's other watches that bring some of the same papers.

    @property
    def watch(self) -> Watch:
        return self.match.watch

    @property
    def title(self) -> str:
        return self.match.title

    @property
    def url(self) -> str:
        if self.watch.kind == Kind.AUTHOR and not self.watch.initials:
            return reverse("author", args=[self.watch.value])  # It has a paper, and so a page.
        return url_of(self.watch)

    def why(self, paper_id: int, *, obvious: bool = True) -> str:
        """Give a paper's reasons: "By A. Lee · Mentions “agent”". `obvious` adds the category."""
        matches = [self.match] if obvious or not self.match.categories else []
        reasons = (match.reasons.get(paper_id) for match in [*matches, *self.others])
        return " · ".join(dict.fromkeys(filter(None, reasons)))


def group_papers(
    index: PaperIndex,
    watchlist: Watchlist,
    *,
    arrived_after: datetime | None = None,
    since_watched: bool = False,
    skip: Collection[int] = (),
) -> list[Group]:
    """Group a reader's papers by watch, smallest group first, and each paper once.

    With `since_watched`, a watch brings only the papers that arrived after it was made.
    """
    matches = match_watches(index, watchlist)
    among = {pk for match in matches for pk in match.reasons if pk not in skip}
    if arrived_after:
        among = _arrived(index, among, arrived_after)
    if since_watched:
        matches = [_keep(m, _arrived(index, m.reasons, m.watch.created_at)) for m in matches]
    return share_out(index, matches, among)


def match_watches(index: PaperIndex, watchlist: Watchlist) -> list[Match]:
    """Find each watch's papers, less the muted ones. A paper may be in several matches."""
    muted = find_muted(index, watchlist)
    matches = []
    for watch in watchlist.watches:
        found = index.papers.keys() & index.find_within_scope(watch, watchlist)
        if not found:
            continue
        title = title_of(watch, index.taxonomy)
        categories: frozenset[str] = frozenset()
        if watch.kind == Kind.AUTHOR:
            reasons = _name_authors(index, watch, watchlist, found)
        elif watch.kind == Kind.CATEGORY:
            categories = categories_in([watch.value], index.taxonomy)
            kept = found & _without_muted_cross_lists(index, categories, watchlist)
            reasons = dict.fromkeys(kept - muted, f"In {title}")
        elif watch.kind == Kind.WORD:
            reasons = dict.fromkeys(found - muted, f"Mentions {title}")
        elif watch.kind == Kind.RELATED:
            reasons = dict.fromkeys(found - muted, title)
        else:
            reasons = dict.fromkeys(found - muted, f"Matches your search for {watch.name}")
        matches.append(Match(watch, title, categories, reasons))
    return matches


def find_muted(index: PaperIndex, watchlist: Watchlist) -> set[int]:
    """Return the papers of muted words, authors and searches."""
    return set().union(*(index.find(m) for m in watchlist.mutes if m.kind != Kind.CATEGORY))


def share_out(index: PaperIndex, matches: list[Match], among: set[int]) -> list[Group]:
    """Give each of some papers to the watch that brings the fewest of them."""
    shares = [(match, ids) for match in matches if (ids := match.reasons.keys() & among)]
    shares.sort(key=lambda share: (len(share[1]), bool(share[0].categories), share[0].watch.pk))
    groups, taken = [], set[int]()
    for match, ids in shares:
        if own := ids - taken:
            taken |= own
            others = [other for other, its in shares if other is not match and its & own]
            groups.append(Group(match, _in_reading_order(index, own, match.categories), others))
    return sorted(groups, key=lambda group: len(group.papers))


def _name_authors(
    index: PaperIndex, watch: Watch, watchlist: Watchlist, found: set[int]
) -> dict[int, str]:
    """Map a watched author's papers to "By NAME". Only a mute on that name hides one."""
    muted_names = {mute.value for mute in watchlist.mutes if mute.kind == Kind.AUTHOR}
    return {
        byline.paper_id: f"By {byline.name}"
        for byline in index.find_bylines(watch)
        if byline.paper_id in found and byline.slug not in muted_names
    }


def _without_muted_cross_lists(
    index: PaperIndex, categories: frozenset[str], watchlist: Watchlist
) -> Set[int]:
    # For each category, the narrowest muted subject that holds it: papers must start from there.
    homes: dict[frozenset[str], list[str]] = defaultdict(list)
    subjects = [
        categories_in([mute.value], index.taxonomy)
        for mute in watchlist.mutes
        if mute.kind == Kind.CATEGORY
    ]
    if not subjects:
        return index.filed_in(categories)
    for code in categories:
        homes[min((s for s in subjects if code in s), key=len, default=frozenset())].append(code)
    kept = set(index.filed_in(frozenset(homes.pop(frozenset(), []))))
    for home, codes in homes.items():
        filed = index.papers.keys() & index.filed_in(frozenset(codes))
        kept.update(pk for pk in filed if index.papers[pk].primary_category in home)
    return kept


def _arrived(index: PaperIndex, paper_ids: Collection[int], after: datetime) -> set[int]:
    return {pk for pk in paper_ids if (at := index.papers[pk].arrived_at) and at > after}


def _keep(match: Match, paper_ids: set[int]) -> Match:
    return replace(match, reasons={pk: match.reasons[pk] for pk in paper_ids})


def _in_reading_order(
    index: PaperIndex, paper_ids: set[int], categories: frozenset[str]
) -> list[Listed]:
    """Sort papers by newest day and, as on arXiv, with each day's cross-lists last."""
    return sorted(
        (index.papers[pk] for pk in paper_ids),
        key=lambda paper: (
            -paper.listed_on.toordinal(),
            paper.primary_category not in categories,
            paper.arxiv_id,
        ),
    )
