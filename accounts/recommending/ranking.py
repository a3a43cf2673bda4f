"""Rank the papers that some watches bring, and choose the top picks. Today and digests share it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from accounts.models import Kind
from accounts.recommending.tastes import NO_TASTE, Taste
from accounts.watching.grouping import Match
from accounts.watching.paper_index import Listed
from papers.similarity.neighbours import keep_suggestible
from papers.similarity.pool import RecentPools
from papers.similarity.ranking import MAX_LIKED, Scores, rank_papers

# On the scale of cosines, where 0.15 is a close match. A watched author alone is as good as that.
WATCH_BONUS: dict[str, float] = {
    Kind.AUTHOR: 0.15,
    Kind.SEARCH: 0.04,
    Kind.RELATED: 0.04,
    Kind.WORD: 0.03,
    Kind.CATEGORY: 0.01,
}
PICKS = 10
MOST_BY_AUTHORS = 25  # Among the picks. Any more lead the rest.
LEAST_BY_OTHERS = 3
# How many picks may come from outside the watches, and the least score of one.
FEW_OUTSIDE = (3, 0.2)
ALL_OUTSIDE = (PICKS, 0.05)  # For a reader who has a library, but no watches.
OUTSIDE = "From outside your watches"


@dataclass(frozen=True)
class Ranking:
    paper_ids: list[int]  # The best first.
    pick_count: int
    by_authors: set[int]  # The papers of watched authors, which come first.
    outside: set[int]  # The picks that no watch brought.
    like: dict[int, int]  # For a paper, the saved one that it is closest to, if that is close.
    matches: list[Match]  # The most telling first.

    @property
    def picks(self) -> list[int]:
        return self.paper_ids[: self.pick_count]

    def list_reasons(self, paper_id: int) -> list[str]:
        """List the watches that bring a paper, as in "By Ann Lee" and "Mentions “agent”"."""
        if paper_id in self.outside:
            return [OUTSIDE]
        reasons = (match.reasons.get(paper_id) for match in self.matches)
        return list(dict.fromkeys(filter(None, reasons)))


def rank_watched(
    papers: Collection[Listed],
    matches: Sequence[Match],
    taste: Taste = NO_TASTE,
    *,
    outside: Collection[int] = (),
    outside_limits: tuple[int, float] = FEW_OUTSIDE,
    pools: RecentPools | None = None,
) -> Ranking:
    """Rank papers that `match_watches` found, for any watchlist and with or without a taste.

    A paper from `outside` is added only if it is a very good match and earns a place among the
    picks. Share `pools` when ranking for many readers.
    """
    matches = sorted(matches, key=lambda m: (-WATCH_BONUS[m.watch.kind], len(m.reasons)))
    categories = frozenset[str]().union(*(match.categories for match in matches))
    # Ties keep this order: the newest day first and, as on arXiv, its cross-lists last.
    papers = sorted(
        papers,
        key=lambda p: (-p.listed_on.toordinal(), p.primary_category not in categories, p.arxiv_id),
    )
    watched = [paper.pk for paper in papers]
    judged = taste.liked.keys() | taste.disliked.keys()
    candidates = [*watched, *sorted(set(outside).difference(watched, judged))]
    scores = taste.score_each(candidates, pools or RecentPools())
    _add_watches(scores, watched, matches)

    most_outside, least_score = outside_limits
    is_wanted = scores.totals >= least_score
    is_wanted[: len(watched)] = True
    order = rank_papers(scores, np.flatnonzero(is_wanted)).tolist()
    ranked, liked = [candidates[at] for at in order], list(taste.liked)
    sources = zip(ranked, scores.sources[order].tolist(), strict=True)
    like = {pk: liked[source] for pk, source in sources if source >= 0}

    strangers = set(ranked).difference(watched)
    contenders = [pk for pk in ranked[:PICKS] if pk in strangers]
    admitted = keep_suggestible(contenders)[:most_outside] if contenders else []
    by_authors = {pk for m in matches if m.watch.kind == Kind.AUTHOR for pk in m.reasons}
    last = {paper.pk for paper in papers if paper.withdrawn} | judged
    ranked = [pk for pk in ranked if pk not in strangers or pk in admitted]
    ranked.sort(key=lambda pk: (pk not in by_authors, pk in last))
    count = count_picks(len(by_authors.intersection(watched)))
    ranked[count:] = [pk for pk in ranked[count:] if pk not in strangers]
    return Ranking(ranked, count, by_authors, strangers.intersection(ranked), like, matches)


def count_picks(by_authors: int) -> int:
    """Return the number of top picks in a list that starts with so many by watched authors."""
    return max(PICKS, min(by_authors, MOST_BY_AUTHORS) + LEAST_BY_OTHERS)


def _add_watches(scores: Scores, paper_ids: Sequence[int], matches: Sequence[Match]) -> None:
    """Add each watch's bonus. Papers that are like no saved one take turns by watch."""
    places = {pk: at for at, pk in enumerate(paper_ids)}
    for number, match in enumerate(matches):
        found = np.array([places[pk] for pk in places.keys() & match.reasons.keys()], np.int64)
        scores.totals[found] += WATCH_BONUS[match.watch.kind]
        scores.interests[found[scores.interests[found] < 0]] = MAX_LIKED + number
