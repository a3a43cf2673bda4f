"""Order a digest's category sections, with the papers that best suit the reader first."""

from dataclasses import replace

import numpy as np

from accounts.models import User
from accounts.recommending.tastes import load_taste
from accounts.watching.grouping import Group
from papers.similarity.pool import Pool
from papers.similarity.ranking import rank_papers


def order_by_taste(user: User, groups: list[Group], pool: Pool) -> list[Group]:
    """Order papers for a reader. Share one `current_pool()`; papers outside it come last."""
    if not any(group.match.categories and len(group.papers) > 1 for group in groups):
        return groups
    if not user.saved_papers.exists() and not user.dismissals.exists():
        return groups  # Far quicker to ask, and a sweep asks it of every reader.
    taste = load_taste(user)
    if not taste.liked and not taste.disliked:
        return groups
    scores = taste.score(pool)

    def reorder(group: Group) -> Group:
        candidates = np.array(pool.locate(paper.pk for paper in group.papers), np.int64)
        ranked = pool.paper_ids[rank_papers(scores, candidates)].tolist()
        places = {pk: place for place, pk in enumerate(ranked)}
        papers = sorted(group.papers, key=lambda paper: places.get(paper.pk, len(places)))
        return replace(group, papers=papers)

    return [reorder(group) if group.match.categories else group for group in groups]
