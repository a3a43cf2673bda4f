"""Select every paper that the index matches, as a queryset that can be counted and grouped."""

from collections.abc import Sequence

from django.db.models import QuerySet

from papers.catalogue.taxonomy import Subject
from papers.models import Paper
from papers.search.backends import current_backend
from papers.search.expressions import AllOf, Expression, build_expression
from papers.search.query import Query, Term


def select_matches(expression: Expression, subjects: Sequence[Subject] = ()) -> QuerySet[Paper]:
    """Return the papers that match, hidden or not, in or cross-listed in these subjects."""
    if subjects:
        in_subjects = Query([[Term.for_category(subject.code) for subject in subjects]])
        expression = AllOf((expression, build_expression(in_subjects)))
    return Paper.objects.filter(pk__in=current_backend().select_ids(expression))
