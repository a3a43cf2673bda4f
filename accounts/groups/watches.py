"""Keep a group's own watches, and choose the best papers that they bring."""

from datetime import date

from django.core.exceptions import ValidationError

from accounts.models import Kind, ReadingGroup
from accounts.recommending.ranking import rank_watched
from accounts.recommending.tastes import Taste
from accounts.watching.grouping import match_watches
from accounts.watching.paper_index import PaperIndex
from accounts.watching.targets import WatchError, find_target
from accounts.watching.watchlists import Watchlist
from papers.similarity.ranking import MAX_LIKED
from papers.similarity.storage import load_vectors

KINDS = (Kind.CATEGORY, Kind.WORD, Kind.AUTHOR, Kind.SEARCH)  # A tag is one reader's own.
MAX_WATCHES = 100
MAX_SEARCHES = 25


def add_watch(group: ReadingGroup, kind: str, text: str) -> None:
    """Watch something, inside `access.editing`, whose transaction a refusal rolls back."""
    if kind not in KINDS:
        raise ValidationError("Choose a category, a word, an author or a search.")
    try:
        target = find_target(kind, text)
    except WatchError as error:
        raise ValidationError(str(error)) from None
    options = {"name": target.name, "initials": target.has_initials}
    group.watches.get_or_create(kind=target.kind, value=target.value, defaults=options)
    kinds = list(group.watches.values_list("kind", flat=True))
    if len(kinds) > MAX_WATCHES or kinds.count(Kind.SEARCH) > MAX_SEARCHES:
        raise ValidationError(
            f"A group has at most {MAX_WATCHES} watches, of which {MAX_SEARCHES} searches."
        )


def choose_best(group: ReadingGroup, day: date) -> dict[int, str]:
    """Return why each of a day's top picks is there, by paper id, the best first.

    Papers like those that the group has suggested rank higher. Members' libraries play no part.
    """
    watchlist = Watchlist([watch.as_watch() for watch in group.watches.order_by("pk")], [])
    index = PaperIndex.of_days(day, day, only=watchlist)
    papers = [paper for paper in index.papers.values() if not paper.withdrawn]
    if not papers:
        return {}
    suggested = group.suggestions.visible().order_by("-id").values_list("paper", flat=True)
    liked = list(suggested[:MAX_LIKED])
    vectors = load_vectors(liked)
    taste = Taste({pk: vectors[pk] for pk in liked if pk in vectors}, {})
    ranking = rank_watched(papers, match_watches(index, watchlist), taste)
    return {pk: " · ".join(ranking.list_reasons(pk)) for pk in ranking.picks}
