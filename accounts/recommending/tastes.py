"""Load the vectors of the papers that a reader saved or dismissed, and score others by them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from accounts.library.finding import find_saved
from accounts.models import User
from accounts.recommending.dismissals import list_dismissals
from papers.similarity.pool import Pool, RecentPools
from papers.similarity.ranking import MAX_DISLIKED, MAX_LIKED, Scores, score_papers
from papers.similarity.storage import load_vectors


@dataclass(frozen=True)
class Taste:
    """The vectors of a reader's saved and dismissed papers, by paper id, the latest first."""

    liked: dict[int, bytes]
    disliked: dict[int, bytes]

    def score(self, pool: Pool) -> Scores:
        return score_papers(pool.index, list(self.liked.values()), list(self.disliked.values()))

    def score_each(self, paper_ids: Sequence[int], pools: RecentPools) -> Scores:
        """Score papers in the order given. One that is older than every pool scores nothing."""
        size = len(paper_ids)
        scores = Scores(np.zeros(size, np.float32), np.full(size, -1), np.full(size, -1))
        if self.liked or self.disliked:
            for pool, places, positions in pools.locate(paper_ids):
                found = self.score(pool)
                scores.totals[places] = found.totals[positions]
                scores.sources[places] = found.sources[positions]
                scores.interests[places] = found.interests[positions]
        return scores


NO_TASTE = Taste({}, {})


def load_taste(user: User, tag: str = "") -> Taste:
    """Load a reader's taste. A paper that is both saved and dismissed counts as saved."""
    saved = find_saved(user, tag=tag)
    dismissed = list_dismissals(user).exclude(paper__in=user.saved_papers.values("paper"))
    # The ids are chosen first, so that the database sorts no vectors.
    liked = list(saved.values_list("paper", flat=True)[:MAX_LIKED])
    disliked = list(dismissed.values_list("paper", flat=True)[:MAX_DISLIKED])
    vectors = load_vectors(liked + disliked)
    return Taste(*({pk: vectors[pk] for pk in ids if pk in vectors} for ids in (liked, disliked)))
