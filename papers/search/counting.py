"""Select or count every paper that the index matches."""

from collections.abc import Collection, Sequence
from datetime import date

from papers.catalogue.taxonomy import Subject
from papers.models import Paper
from papers.models.papers import PaperQuerySet
from papers.search.backends import current_backend
from papers.search.expressions import AllOf, Expression, Phrase, build_expression
from papers.search.query import Query, Term
from papers.search.tokens import tokenise


def keep_to(subjects: Sequence[Subject], expression: Expression) -> Expression:
    """Match only papers in, or cross-listed in, some subjects. With none, match any."""
    if not subjects:
        return expression
    in_subjects = Query([[Term.for_category(subject.code) for subject in subjects]])
    return AllOf((expression, build_expression(in_subjects)))


def count_matches(expression: Expression, without: Collection[int]) -> dict[date, int]:
    """Count each day's matches, hidden or not, but for the papers with some ids."""
    return current_backend().count_by_day(expression, without)


def select_matches(
    expression: Expression, since: date = date.min, until: date = date.max
) -> PaperQuerySet:
    """Return the papers that match, hidden or not. Days given here spare reading the others."""
    return Paper.objects.filter(pk__in=current_backend().select_ids(expression, since, until))


def select_phrase(phrase: str, *, in_title: bool = False, since: date = date.min) -> PaperQuerySet:
    """Return the papers with a phrase in the title or abstract, whatever its plural or hyphens."""
    tokens = tuple(tokenise(phrase))
    if not tokens:
        return Paper.objects.none()
    if in_title:
        return select_matches(
            build_expression(Query([[Term("title", phrase, tokens, True)]])), since
        )
    return select_matches(Phrase(tokens, in_prose=True), since)
