"""Rank the past week's papers, read or not, for the API's `for-you`, and explain each."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np
from django.db.models import QuerySet

from accounts.models import User
from accounts.recommending.ranking import WATCH_BONUS
from accounts.recommending.tastes import load_taste
from accounts.watching.grouping import Match, find_muted, match_watches
from accounts.watching.paper_index import PaperIndex
from accounts.watching.watchlists import Watchlist, load_watchlist
from papers.models import Paper
from papers.similarity.index import Floats
from papers.similarity.neighbours import keep_suggestible, load_in_order
from papers.similarity.pool import Pool, current_pool
from papers.similarity.ranking import rank_papers

MAX_DAYS = 7
MAX_SUGGESTIONS = 200


@dataclass(frozen=True)
class Explained:
    paper: Paper
    like: Paper | None  # The saved paper that it is closest to, if that is close enough to say.
    watches: list[str]  # As in "By Ann Lee" and "Mentions “agent”".

    @property
    def why(self) -> str:
        return say_why(self.like, self.watches)


@dataclass(frozen=True)
class Suggestions:
    paper_ids: list[int]  # The best first.
    like: dict[int, int]
    matches: list[Match]

    def explain(self, paper_ids: Sequence[int], papers: QuerySet[Paper]) -> list[Explained]:
        """Load these suggestions through a queryset, each with the reasons for it."""
        saved = load_titles(map(self.like.get, paper_ids))
        return [
            Explained(paper, saved.get(self.like.get(paper.pk)), self._list_watches(paper.pk))
            for paper in load_in_order(paper_ids, papers)
        ]

    def _list_watches(self, paper_id: int) -> list[str]:
        reasons = (match.reasons.get(paper_id) for match in self.matches)
        return list(dict.fromkeys(filter(None, reasons)))


def say_why(like: Paper | None, watches: Sequence[str]) -> str:
    """Give the reasons for a paper as one line of plain text."""
    return " · ".join([*([f"Like “{like.title_text}”, which you saved"] if like else []), *watches])


def load_titles(paper_ids: Iterable[int | None]) -> dict[int | None, Paper]:
    """Load just enough of some saved papers to name them as reasons."""
    titles = Paper.objects.visible().only("arxiv_id", "title_text", "title_html")
    return titles.in_bulk(set(filter(None, paper_ids)))


def suggest_papers(user: User, *, tag: str = "", days: int = MAX_DAYS) -> Suggestions:
    """Suggest papers from the `days` up to the latest listing. With a tag, watches add nothing."""
    pool, taste, watchlist = current_pool(), load_taste(user, tag), load_watchlist(user)
    if not pool.days:
        return Suggestions([], {}, [])
    recent = [day for day in pool.days if (pool.days[0] - day).days < days]
    first, last = recent[-1], recent[0]
    matches, muted = _apply_watchlist(watchlist, first, last)
    if tag:
        matches = []

    scores = taste.score(pool)
    scores = scores._replace(totals=scores.totals + _add_up_bonuses(matches, pool))
    is_wanted = scores.sources >= 0
    is_wanted[pool.locate(pk for match in matches for pk in match.reasons)] = True
    is_wanted[pool.locate(muted | _find_judged(user, first))] = False
    is_wanted[len(recent) :] = False

    ranked = rank_papers(scores, np.flatnonzero(is_wanted))[: 2 * MAX_SUGGESTIONS]
    paper_ids, liked = pool.paper_ids[ranked].tolist(), list(taste.liked)
    sources = zip(paper_ids, scores.sources[ranked].tolist(), strict=True)
    like = {pk: liked[source] for pk, source in sources if source >= 0}
    kept = keep_suggestible(paper_ids)[:MAX_SUGGESTIONS]
    return Suggestions(kept, like, matches)


def _apply_watchlist(watchlist: Watchlist, first: date, last: date) -> tuple[list[Match], set[int]]:
    """Return the watches' matches, the most valuable first, and the ids of muted papers."""
    index = PaperIndex.of_days(first, last, only=watchlist)
    matches = sorted(match_watches(index, watchlist), key=lambda m: -WATCH_BONUS[m.watch.kind])
    muted = find_muted(index, watchlist)
    # As on Today, no mute hides a watched author's paper.
    return matches, muted.difference(*(match.reasons for match in matches))


def _add_up_bonuses(matches: Sequence[Match], pool: Pool) -> Floats:
    bonuses = np.zeros(pool.index.size, np.float32)
    for match in matches:
        bonuses[pool.locate(match.reasons)] += WATCH_BONUS[match.watch.kind]
    return bonuses


def _find_judged(user: User, since: date) -> set[int]:
    """Return the recent papers that a reader has already saved or dismissed."""
    saved = user.saved_papers.filter(paper__listed_on__gte=since).values_list("paper", flat=True)
    dismissed = user.dismissals.filter(paper__listed_on__gte=since).values_list("paper", flat=True)
    return {*saved, *dismissed}
