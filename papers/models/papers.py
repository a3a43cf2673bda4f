"""Store papers, with their source and typeset text."""

from collections.abc import Collection, Iterable
from datetime import date
from typing import Any, Self

from django.db import models
from django.urls import reverse

from papers.models.categories import Filing
from papers.models.fields import CompressedTextsField, StoredInField, name_stores
from papers.text.matching import prose


class DaySource(models.IntegerChoices):
    """How we know a paper's listing day. A higher source overrules a lower one."""

    ESTIMATED = 1, "estimated from the time of submission"
    DERIVED = 2, "derived from the order of ids"
    OBSERVED = 3, "seen in a feed"


class PaperQuerySet(models.QuerySet["Paper"]):
    def only(self, *fields: str) -> Self:
        return super().only(*name_stores(self.model, fields))

    def defer(self, *fields: Any) -> Self:
        return super().defer(*name_stores(self.model, fields))

    def bulk_update(
        self, objs: Iterable["Paper"], fields: Iterable[str], batch_size: int | None = None
    ) -> int:
        return super().bulk_update(objs, name_stores(self.model, fields), batch_size)

    def visible(self) -> Self:
        return self.filter(hidden=False)

    def for_cards(self) -> Self:
        """Load only the fields that `{% paper_cards %}` needs beyond the cache."""
        return self.only("arxiv_id", "revision", "listed_on", "primary_category", "categories")

    def filed_in(self, categories: Collection[str]) -> Self:
        filings = Filing.objects.filter(paper=models.OuterRef("pk"), category__in=categories)
        return self.filter(models.Exists(filings))

    def in_listings(self) -> Self:
        """Leave out the papers whose day is only an estimate, which belong to no listing."""
        return self.filter(day_source__gt=DaySource.ESTIMATED)

    def new_on(self, day: date) -> Self:
        return self.in_listings().filter(listed_on=day)


class Paper(models.Model):
    """The latest version of a paper. Only `papers.storing.ingest` writes its text."""

    arxiv_id = models.CharField("arXiv id", max_length=32, unique=True)
    version = models.PositiveSmallIntegerField(default=1)
    listed_on = models.DateField()
    day_source = models.PositiveSmallIntegerField(choices=DaySource)
    primary_category = models.ForeignKey(
        "Category", models.PROTECT, related_name="+", db_index=False
    )
    withdrawn = models.BooleanField(default=False)
    hidden = models.BooleanField(default=False, help_text="Readers cannot see it; it still counts.")
    featured = models.BooleanField(default=False)
    counted = models.BooleanField(default=False, help_text="It is in its listing's frozen count.")
    revision = models.PositiveIntegerField(default=1, help_text="Rises with every change.")
    typesetter = models.PositiveSmallIntegerField(help_text="The version that typeset it.")
    arrived_at = models.DateTimeField(
        null=True,
        blank=True,
        help_text="When it came as news. Empty if it came by a back-fill, an import or a look-up.",
    )
    submitted_at = models.DateTimeField(null=True, blank=True)
    revised_at = models.DateTimeField(null=True, blank=True)

    # As arXiv has them. The long columns come last, where SQLite need not read past them.
    categories = models.JSONField(help_text="Codes, the primary first.")
    doi = models.TextField("DOI", blank=True)
    journal_ref = models.TextField("journal reference", blank=True)
    licence = models.TextField(blank=True)
    title = models.TextField()
    authors = models.TextField()
    comments = models.TextField(blank=True)

    corrected_title = models.TextField(blank=True, help_text="TeX to typeset in place of arXiv's.")
    corrected_abstract = models.TextField(
        blank=True, help_text="TeX to typeset in place of arXiv's."
    )

    title_html = models.TextField()
    title_text = models.TextField()
    comments_html = models.TextField(blank=True)
    comments_text = models.TextField(blank=True)
    abstract = models.TextField()
    # Its two typeset forms are so alike that, compressed together, they take less room than one.
    abstracts = CompressedTextsField(default=dict, editable=False)
    abstract_html = StoredInField("abstracts", plain="abstract")
    abstract_text = StoredInField("abstracts", plain="abstract")
    counted_prose = models.TextField(
        blank=True, help_text="The text that it was counted on, if that has since changed."
    )
    counted_categories = models.JSONField(
        null=True, blank=True, help_text="Those that it was counted in, if they have since changed."
    )

    objects = PaperQuerySet.as_manager()

    class Meta:
        indexes = [
            # The last two let a day's papers be counted without reading them.
            models.Index(
                fields=["listed_on", "arxiv_id", "day_source", "hidden"], name="papers_by_day"
            ),
            models.Index(
                fields=["arrived_at"],
                condition=models.Q(arrived_at__isnull=False),
                name="papers_by_arrival",
            ),
            models.Index(
                fields=["listed_on"], condition=models.Q(featured=True), name="featured_papers"
            ),
            models.Index(
                fields=["listed_on"], condition=models.Q(hidden=True), name="hidden_papers"
            ),
            models.Index(fields=["typesetter", "listed_on"], name="papers_by_typesetter"),
        ]

    def __str__(self) -> str:
        return self.arxiv_id

    def save(self, *args: Any, update_fields: Iterable[str] | None = None, **kwargs: Any) -> None:
        fields = update_fields and name_stores(Paper, update_fields)
        super().save(*args, update_fields=fields, **kwargs)

    def get_absolute_url(self) -> str:
        return reverse("paper", args=[self.arxiv_id])

    def refresh_from_db(
        self, using: str | None = None, fields: Iterable[str] | None = None, *args: Any, **kw: Any
    ) -> None:
        super().refresh_from_db(using, fields and name_stores(Paper, fields), *args, **kw)

    @property
    def prose(self) -> str:
        """Return the text that words are looked for in."""
        return f"{prose(self.title_html)}\n{prose(self.abstract_html)}"

    @property
    def day_is_estimated(self) -> bool:
        return self.day_source == DaySource.ESTIMATED

    @property
    def cited_day(self) -> date:
        """Return the day of the first submission, by which arXiv dates a paper."""
        return self.submitted_at.date() if self.submitted_at else self.listed_on

    @property
    def arxiv_doi(self) -> str:
        return f"10.48550/arXiv.{self.arxiv_id}"

    @property
    def dois(self) -> list[str]:
        """List the journal's DOIs, if any, and then arXiv's own."""
        return [*self.doi.split(), self.arxiv_doi]

    @property
    def abstract_url(self) -> str:
        return f"https://arxiv.org/abs/{self.arxiv_id}"

    @property
    def pdf_url(self) -> str:
        return f"https://arxiv.org/pdf/{self.arxiv_id}"

    @property
    def html_url(self) -> str:
        return f"https://arxiv.org/html/{self.arxiv_id}"
