"""Arrange a digest's papers as Today does: the top picks, then the rest by watch, best first."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import date

from accounts.models import Suggestion
from accounts.recommending.ranking import rank_watched
from accounts.recommending.suggestions import load_titles, say_why
from accounts.recommending.tastes import Taste
from accounts.watching.grouping import Group
from papers.models import PaperChange
from papers.similarity.pool import RecentPools


@dataclass(frozen=True)
class Contents:
    picks: dict[int, str]  # Why each is picked, by paper id, the best first.
    groups: list[Group]
    days: set[date]
    changes: Sequence[PaperChange] = ()
    suggestions: Sequence[Suggestion] = ()  # They ride along, and never cause a digest.

    def __bool__(self) -> bool:
        return bool(self.picks or self.changes)

    @property
    def paper_ids(self) -> list[int]:
        return [*self.picks, *(paper.pk for group in self.groups for paper in group.papers)]


def arrange(
    groups: Sequence[Group],
    taste: Taste,
    pools: RecentPools,
    outside: Collection[int] = (),
) -> Contents:
    """Rank the papers of some groups, and take the picks out of them."""
    if not groups:
        return Contents({}, [], set())
    papers = [paper for group in groups for paper in group.papers]
    matches = {m.watch.pk: m for group in groups for m in (group.match, *group.others)}
    ranking = rank_watched(papers, list(matches.values()), taste, outside=outside, pools=pools)
    saved = load_titles(map(ranking.like.get, ranking.picks))
    picks = {
        pk: say_why(saved.get(ranking.like.get(pk)), ranking.list_reasons(pk))
        for pk in ranking.picks
    }
    places = {pk: place for place, pk in enumerate(ranking.paper_ids)}
    rest = []
    for group in groups:
        if left := [paper for paper in group.papers if paper.pk not in picks]:
            rest.append(replace(group, papers=sorted(left, key=lambda paper: places[paper.pk])))
    return Contents(picks, rest, {paper.listed_on for paper in papers})
