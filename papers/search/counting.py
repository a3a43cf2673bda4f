"""Select every paper that the index matches, as a queryset that can be counted and grouped."""

from collections.abc import Sequence

from papers.catalogue.taxonomy import Subject
from papers.models import Paper
from papers.models.papers import PaperQuerySet
from papers.search.backends import current_backend
from papers.search.expressions import AllOf, Expression, Phrase, build_expression
from papers.search.query import Query, Term
from papers.search.tokens import tokenise


def select_matches(expression: Expression, subjects: Sequence[Subject] = ()) -> PaperQuerySet:
    """Return the papers that match, hidden or not, in or cross-listed in these subjects."""
    if subjects:
        in_subjects = Query([[Term.for_category(subject.code) for subject in subjects]])
        expression = AllOf((expression, build_expression(in_subjects)))
    return Paper.objects.filter(pk__in=current_backend().select_ids(expression))


def select_phrase(phrase: str, *, in_title: bool = False) -> PaperQuerySet:
    """Return the papers with a phrase in the title or abstract, whatever its plural or hyphens."""
    tokens = tuple(tokenise(phrase))
    if not tokens:
        return Paper.objects.none()
    if in_title:
        return select_matches(build_expression(Query([[Term("title", phrase, tokens, True)]])))
    return select_matches(Phrase(tokens, in_prose=True))
