"""Search and cite the papers that a group has discussed."""

from collections.abc import Iterator

from accounts.library.citations import Citation
from accounts.library.saving import clean_text
from accounts.library.searching import search_papers
from accounts.models import Comment, ReadingGroup
from accounts.models.groups import SuggestionQuerySet
from papers.models import Paper


def search_archive(group: ReadingGroup, text: str) -> SuggestionQuerySet:
    """Return the archive, or what matches in its papers, reasons, comments and presenters."""
    archive = group.suggestions.archive()
    if not (text := clean_text(text)):
        return archive
    filed = group.suggestions.exclude(discussed_on=None)
    notes = [
        *filed.values_list("paper", "reason"),
        *filed.exclude(presenter=None).values_list("paper", "presenter__handle"),
        *Comment.objects.filter(suggestion__in=filed).values_list("suggestion__paper", "text"),
    ]
    papers = Paper.objects.filter(pk__in=filed.values("paper"))
    return archive.filter(paper__in=search_papers(text, papers, notes))


def cite_discussed(archive: SuggestionQuerySet) -> Iterator[Citation]:
    for each in archive.prefetch_related("paper").iterator(200):
        presenter = f", presented by {each.presenter}" if each.presenter else ""
        note = f"Discussed on {each.discussed_on}{presenter}. {each.reason}".strip()
        yield Citation(each.paper, note=note, saved_at=each.created_at)
