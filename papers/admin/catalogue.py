"""Show categories in the admin and, read-only, the rows derived from papers."""

from django.contrib import admin
from django.db.models import Model, Q, QuerySet
from django.http import HttpRequest

from papers.admin.base import BaseAdmin, ReadOnlyAdmin
from papers.admin.large import LargeTableAdmin
from papers.arxiv.ids import parse_id
from papers.models import (
    Author,
    Authorship,
    CacheVersion,
    Category,
    Filing,
    Mention,
    Term,
    TermCount,
    Vector,
)
from papers.models.rising import FieldTrend, PhraseCount
from papers.text.names import parse_authors


@admin.register(Category)
class CategoryAdmin(BaseAdmin[Category]):
    fields = list_display = ("code", "name", "full_name", "group", "active", "same_as")
    labels = {"active": "takes new papers"}
    list_filter = ["group", "active"]
    list_select_related = ["same_as"]
    readonly_fields = ["code", "full_name", "group", "active", "same_as"]
    search_fields = ["code", "name", "full_name"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Category | None = None) -> bool:
        return False


class DerivedAdmin(LargeTableAdmin[Model]):
    """Show rows that are computed from papers, and find them by arXiv id."""

    search_help_text = "An arXiv id."

    def has_change_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False

    def match(self, text: str) -> Q:
        parsed = parse_id(text)
        return Q(paper__arxiv_id=parsed[0]) if parsed else Q(pk__in=[])


def _terms_named(text: str) -> QuerySet[Term]:
    return Term.objects.filter(Q(name__iexact=text) | Q(slug=text))


@admin.register(Author)
class AuthorAdmin(DerivedAdmin):
    list_display = ["name", "slug"]
    search_help_text = "A whole name, or a family name."

    def match(self, text: str) -> Q:
        slugs = [name.slug for name in parse_authors(text)]
        return Q(slug__in=slugs) | Q(family_key__in=slugs)


@admin.register(Authorship)
class AuthorshipAdmin(DerivedAdmin):
    list_display = ["name", "paper", "position"]


@admin.register(Filing)
class FilingAdmin(DerivedAdmin):
    list_display = ["paper", "category", "listed_on"]


@admin.register(Mention)
class MentionAdmin(DerivedAdmin):
    list_display = ["term", "paper", "listed_on", "in_current_text", "in_counted_text"]
    search_help_text = "An arXiv id, or a word."

    def match(self, text: str) -> Q:
        return super().match(text) if parse_id(text) else Q(term__in=_terms_named(text))


@admin.register(Vector)
class VectorAdmin(DerivedAdmin):
    list_display = ["paper", "listed_on"]


@admin.register(TermCount)
class TermCountAdmin(DerivedAdmin):
    list_display = ["term", "listing", "mentions", "papers"]
    search_help_text = "A word."

    def match(self, text: str) -> Q:
        return Q(term__in=_terms_named(text))


@admin.register(PhraseCount)
class PhraseCountAdmin(ReadOnlyAdmin[PhraseCount]):
    fields = list_display = ("listing", "counted_at", "compared")
    ordering = ["-listing"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[PhraseCount]:
        return super().get_queryset(request).defer("packed")


@admin.register(FieldTrend)
class FieldTrendAdmin(ReadOnlyAdmin[FieldTrend]):
    list_display = ["name", "subject", "rank", "papers", "expected"]
    ordering = ["subject", "rank"]
    search_fields = ["name", "subject"]


@admin.register(CacheVersion)
class CacheVersionAdmin(ReadOnlyAdmin[CacheVersion]):
    list_display = ["name", "value"]
