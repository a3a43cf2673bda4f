"""Find the spellings and papers that a watch on an author's name would match."""

from dataclasses import dataclass

from django.db.models import Count, QuerySet

from accounts.watching.paper_index import find_relatives, read_name
from accounts.watching.targets import Target
from papers.models import Author, Authorship, Paper
from papers.text.names import compatible


@dataclass(frozen=True)
class Spelling:
    author: Author
    papers: int
    is_exact: bool


def find_spellings(target: Target) -> list[Spelling]:
    """List the exact name, then the names compatible with its initials, most papers first."""
    name = read_name(target.name)
    candidates = Author.objects.filter(slug=target.value) | find_relatives([name])
    authors = {
        author.pk: author
        for author in candidates
        if author.slug == target.value or compatible(name, read_name(author.name))
    }
    authorships = Authorship.objects.filter(author__in=authors, paper__hidden=False).order_by()
    counts = authorships.values_list("author").annotate(Count("paper", distinct=True))
    spellings = [Spelling(authors[pk], n, authors[pk].slug == target.value) for pk, n in counts]
    return sorted(spellings, key=lambda s: (not s.is_exact, -s.papers, s.author.slug))


def papers_by(spellings: list[Spelling]) -> QuerySet[Paper]:
    authorships = Authorship.objects.filter(author__in=[spelling.author for spelling in spellings])
    papers = Paper.objects.visible().filter(pk__in=authorships.values("paper"))
    return papers.for_cards().order_by("-listed_on", "-arxiv_id")
