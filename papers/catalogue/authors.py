"""Find an author, and summarise their co-authors, words and categories."""

from dataclasses import dataclass
from functools import cached_property

from django.db.models import Count, Exists, OuterRef, Q, QuerySet

from papers.catalogue.selectors import select_papers
from papers.catalogue.taxonomy import Subject, current_taxonomy
from papers.catalogue.vocabulary import current_vocabulary
from papers.models import Author, Authorship, Filing, Mention, Term
from papers.text.names import compatible, parse_name

SUMMARISED_PAPERS = 500
MAX_TEAM = 50  # Sharing a larger paper says little about who works with whom.
SHOWN = 12
SHOWN_CATEGORIES = 5
NAMES_COMPARED = 200


def find_author(name: str) -> Author | None:
    """Return the author with this slug or name, if readers can see any of their papers."""
    slugs = [name] if name.isprintable() else []
    slugs.append(parse_name(name).slug)
    found = _with_visible_papers().in_bulk(slugs, field_name="slug")
    return next((found[slug] for slug in slugs if slug in found), None)


def _with_visible_papers() -> QuerySet[Author]:
    visible = Authorship.objects.filter(author=OuterRef("pk"), paper__hidden=False)
    return Author.objects.filter(Exists(visible))


@dataclass(frozen=True)
class Profile:
    """A summary of an author's newest papers. Each list pairs a thing with its count of papers."""

    author: Author

    @cached_property
    def paper_ids(self) -> list[int]:
        """List all of the author's visible papers, newest first."""
        return list(select_papers(author=self.author).values_list("pk", flat=True))

    @cached_property
    def collaborations(self) -> set[int]:
        """Find the papers that have too many authors for them to count as co-authors."""
        beyond = Authorship.objects.filter(paper__in=self._newest, position=MAX_TEAM)
        return set(beyond.values_list("paper", flat=True))

    @cached_property
    def coauthors(self) -> list[tuple[Author, int]]:
        shared = Authorship.objects.filter(paper__in=set(self._newest) - self.collaborations)
        counts = shared.exclude(author=self.author).values_list("author")
        ranked = counts.annotate(n=Count("paper", distinct=True)).order_by("-n", "author__slug")
        commonest = dict(ranked[:SHOWN])
        authors = Author.objects.in_bulk(commonest)
        return [(authors[pk], papers) for pk, papers in commonest.items()]

    @cached_property
    def words(self) -> list[tuple[Term, int]]:
        mentions = Mention.objects.filter(paper__in=self._newest, in_current_text=True)
        ranked = mentions.values_list("term__slug").annotate(n=Count("*"))
        terms = current_vocabulary().terms
        commonest = ranked.order_by("-n", "term__slug")[:SHOWN]
        return [(terms[slug], papers) for slug, papers in commonest if slug in terms]

    @cached_property
    def categories(self) -> list[tuple[Subject, int]]:
        filings = Filing.objects.filter(paper__in=self._newest)
        ranked = filings.values_list("category").annotate(n=Count("*")).order_by("-n", "category")
        find = current_taxonomy().find
        return [(subject, n) for code, n in ranked[:SHOWN_CATEGORIES] if (subject := find(code))]

    @cached_property
    def other_spellings(self) -> list[Author]:
        """List the names that could be the same person's: "A. Lee" for "Ann Lee"."""
        first = self.author.slug.partition("-")[0]
        alike = Q(slug__startswith=first) | Q(slug__startswith=f"{first[0]}-")
        family = _with_visible_papers().filter(alike, family_key=self.author.family_key)
        others = family.exclude(pk=self.author.pk).order_by("slug")[:NAMES_COMPARED]
        name = parse_name(self.author.name)
        return [other for other in others if compatible(name, parse_name(other.name))][:SHOWN]

    @property
    def is_of_newest_only(self) -> bool:
        return len(self.paper_ids) > SUMMARISED_PAPERS

    @property
    def _newest(self) -> list[int]:
        return self.paper_ids[:SUMMARISED_PAPERS]
