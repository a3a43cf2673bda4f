"""Let curators feature, hide and correct papers in the admin."""

from django import forms
from django.contrib import admin, messages
from django.db import transaction
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils.safestring import SafeString, mark_safe

from papers.admin.large import LargeTableAdmin
from papers.arxiv.ids import parse_id
from papers.curating.papers import MAX_PAPERS, amend_papers
from papers.models import Paper
from papers.search import QueryError, matching_ids

MAX_TITLE = 1000
MAX_ABSTRACT = 10_000
MAX_FOUND = 500


class PaperForm(forms.ModelForm[Paper]):
    corrected_title = forms.CharField(
        label="Corrected title",
        max_length=MAX_TITLE,
        required=False,
        widget=forms.Textarea({"rows": 2, "class": "vLargeTextField"}),
    )
    corrected_abstract = forms.CharField(
        label="Corrected abstract",
        max_length=MAX_ABSTRACT,
        required=False,
        widget=forms.Textarea({"rows": 10, "class": "vLargeTextField"}),
    )

    def clean_corrected_abstract(self) -> str:
        return str(self.cleaned_data["corrected_abstract"]).replace("\r\n", "\n")


class FeaturedOrHiddenFilter(admin.SimpleListFilter):
    title = "featured or hidden"
    parameter_name = "mark"

    def lookups(
        self, request: HttpRequest, model_admin: admin.ModelAdmin[Paper]
    ) -> list[tuple[str, str]]:
        return [("featured", "Featured"), ("hidden", "Hidden")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Paper]) -> QuerySet[Paper]:
        mark = self.value()
        if mark not in ("featured", "hidden"):
            return queryset
        # A subquery, or SQLite walks every paper in the list's order rather than use the index.
        return queryset.filter(pk__in=Paper.objects.filter(**{mark: True}).values("pk"))


@admin.register(Paper)
class PaperAdmin(LargeTableAdmin[Paper]):
    actions = ["feature", "stop_featuring", "hide", "show"]
    form = PaperForm
    labels = {"title_text": "title"}
    list_display = ["arxiv_id", "title_text", "primary_category", "listed_on", "featured", "hidden"]
    list_filter = [FeaturedOrHiddenFilter]
    ordering = ["-listed_on", "-arxiv_id"]
    search_help_text = (
        f"An arXiv id, or any search that the site takes (its newest {MAX_FOUND} results). "
        "A hidden paper is found only by its id."
    )
    facts = ("arxiv_id", "version", "authors", "categories", "listed_on", "day_source", "withdrawn")
    readonly_fields = ("typeset_title", "typeset_abstract", "title", "abstract", *facts)
    fieldsets = [
        (None, {"fields": ["typeset_title", "typeset_abstract", "featured", "hidden"]}),
        (
            "Corrections",
            {
                "description": "Copy arXiv’s TeX and mend it. A correction stands until you "
                "empty it, even if a new version comes, and changes no count already made.",
                "fields": ["title", "corrected_title", "abstract", "corrected_abstract"],
            },
        ),
        ("From arXiv", {"fields": facts}),
    ]

    class Media:
        css = {"all": ["css/math.css"]}

    def match(self, text: str) -> Q:
        if parsed := parse_id(text):
            return Q(arxiv_id=parsed[0])
        try:
            return Q(pk__in=matching_ids(text, limit=MAX_FOUND))
        except QueryError:
            return Q(pk__in=[])

    @admin.display(description="Title, as typeset")
    def typeset_title(self, paper: Paper) -> SafeString:
        return mark_safe(paper.title_html)

    @admin.display(description="Abstract, as typeset")
    def typeset_abstract(self, paper: Paper) -> SafeString:
        return mark_safe(paper.abstract_html)

    def save_model(self, request: HttpRequest, obj: Paper, form: PaperForm, change: bool) -> None:
        if changes := {name: form.cleaned_data[name] for name in form.changed_data}:
            amend_papers([obj.pk], **changes)

    @admin.action(description="Feature", permissions=["change"])
    def feature(self, request: HttpRequest, papers: QuerySet[Paper]) -> None:
        self._amend(request, papers, "Featured", featured=True)

    @admin.action(description="Stop featuring", permissions=["change"])
    def stop_featuring(self, request: HttpRequest, papers: QuerySet[Paper]) -> None:
        self._amend(request, papers, "No longer featured", featured=False)

    @admin.action(description="Hide from readers", permissions=["change"])
    def hide(self, request: HttpRequest, papers: QuerySet[Paper]) -> None:
        self._amend(request, papers, "Hidden", hidden=True)

    @admin.action(description="Show to readers again", permissions=["change"])
    def show(self, request: HttpRequest, papers: QuerySet[Paper]) -> None:
        self._amend(request, papers, "Shown again", hidden=False)

    def _amend(
        self, request: HttpRequest, papers: QuerySet[Paper], done: str, **changes: bool
    ) -> None:
        chosen = list(papers[: MAX_PAPERS + 1])
        if len(chosen) > MAX_PAPERS:
            messages.error(request, f"Choose at most {MAX_PAPERS} papers. Nothing was changed.")
            return
        with transaction.atomic():
            amend_papers([paper.pk for paper in chosen], **changes)
            for paper in chosen:
                self.log_change(request, paper, f"{done}.")
        messages.success(request, f"{done}: {len(chosen)}.")
