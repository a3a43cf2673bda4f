"""Find an author, and summarise their co-authors, words and categories."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from django.db.models import Count, Exists, OuterRef, Q, QuerySet

from papers.catalogue.selectors import select_papers
from papers.catalogue.taxonomy import Subject, current_taxonomy
from papers.catalogue.vocabulary import current_vocabulary
from papers.models import Author, Authorship, Filing, Mention, Paper, Term
from papers.text.names import compatible, parse_name

SUMMARISED_PAPERS = 500
MAX_TEAM = 50  # Sharing a larger paper says little about who works with whom.
SHOWN = 12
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
class Narrowing:
    """A field or category, a co-author, or both, which tell one of several namesakes apart."""

    subject: Subject | None = None
    coauthor: Author | None = None

    def __bool__(self) -> bool:
        return bool(self.subject or self.coauthor)

    def __str__(self) -> str:
        """Describe it, as in "in Robotics with Bo Quux"."""
        parts = {"in": self.subject, "with": self.coauthor}
        return " ".join(f"{word} {part.name}" for word, part in parts.items() if part)

    @property
    def query(self) -> dict[str, str]:
        """Give the parameters that ask for it in an address."""
        query = {"category": self.subject.code} if self.subject else {}
        return query | ({"with": self.coauthor.slug} if self.coauthor else {})

    def papers_by(self, author: Author) -> QuerySet[Paper]:
        categories = self.subject.categories if self.subject else ()
        papers = select_papers(author=author, categories=categories)
        if self.coauthor:
            return papers.filter(pk__in=self.coauthor.authorships.values("paper"))
        return papers


@dataclass(frozen=True)
class Profile:
    """A summary of an author's newest papers. Each list pairs a thing with its count of papers."""

    author: Author
    narrowing: Narrowing = Narrowing()

    @cached_property
    def paper_ids(self) -> list[int]:
        """List the author's visible papers, as narrowed, newest first."""
        return list(self.narrowing.papers_by(self.author).values_list("pk", flat=True))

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
        counts = Counter(subject for _, subject in self._filings)
        return counts.most_common(SHOWN)

    @cached_property
    def fields(self) -> list[tuple[Subject, int]]:
        """Count the papers in each of arXiv's broad fields, such as Physics."""
        groups = {subject.group: subject for subject in current_taxonomy().groups()}
        filed = dict.fromkeys((paper, subject.group) for paper, subject in self._filings)
        return Counter(groups[group] for _, group in filed if group in groups).most_common()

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

    @cached_property
    def _filings(self) -> list[tuple[int, Subject]]:
        filings = Filing.objects.filter(paper__in=self._newest).order_by("category")
        find = current_taxonomy().find
        rows = filings.values_list("paper", "category")
        return [(paper, subject) for paper, code in rows if (subject := find(code))]

    @property
    def _newest(self) -> list[int]:
        return self.paper_ids[:SUMMARISED_PAPERS]
