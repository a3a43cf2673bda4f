"""Select the papers of a category, a word, an author or a day, newest first."""

from collections.abc import Collection
from datetime import date

from django.db.models import Exists, F, OuterRef, QuerySet

from papers.models import Author, Filing, Mention, Paper, Term

# So few papers are quicker to sort than to find by walking back through all the others.
FEW = 2000


def select_papers(
    *,
    categories: Collection[str] = (),
    term: Term | None = None,
    author: Author | None = None,
    day: date | None = None,
) -> QuerySet[Paper]:
    """Return the visible papers that meet every condition given.

    They are sorted by the copy of the listing day in the narrowest index that applies, so that
    the newest are found without reading the rest.
    """
    papers = Paper.objects.visible()
    if day:
        papers = papers.new_on(day)
    if author:
        papers = papers.filter(pk__in=author.authorships.values("paper"))
    sorted_by = "listed_on"
    if term and (author or day):
        mentions = Mention.objects.filter(paper=OuterRef("pk"), term=term, in_current_text=True)
        papers = papers.filter(Exists(mentions))
    elif term:
        papers = papers.filter(mentions__term=term, mentions__in_current_text=True)
        sorted_by = "mentions__listed_on"
    if len(categories) == 1 and not (author or day or term):
        papers = papers.filter(filings__category=min(categories))
        sorted_by = "filings__listed_on"
    elif categories:
        filings = Filing.objects.filter(category__in=categories)
        if author or day or term or filings[FEW:].exists():
            papers = papers.filed_in(categories)
        else:
            papers = papers.filter(pk__in=filings.values("paper"))
    return papers.annotate(day=F(sorted_by)).order_by("-day", "-arxiv_id")
