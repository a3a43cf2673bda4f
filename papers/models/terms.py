"""Store terms, the papers that mention them, and their counts in each listing."""

from django.db import models
from django.urls import reverse

from papers.models.cache_versions import Versioned
from papers.models.categories import Group
from papers.text.matching import Word


class Term(Versioned):
    """A word or phrase that is highlighted and counted. Readers see "word"."""

    VERSION_NAME = "vocabulary"

    slug = models.SlugField(max_length=100, unique=True, allow_unicode=True)
    name = models.CharField("word", max_length=100)
    forms = models.JSONField(default=list, blank=True, help_text="Other forms, such as plurals.")
    exceptions = models.JSONField(
        default=list, blank=True, help_text="Phrases inside which it does not count."
    )
    case_sensitive = models.BooleanField(default=False, help_text="For acronyms such as RAG.")
    field = models.CharField(max_length=10, choices=Group, blank=True)
    only_in = models.JSONField(
        default=list, blank=True, help_text="The fields whose papers count. Empty for all."
    )
    opens_itself = models.BooleanField(
        default=False, help_text="It starts trading at its first mention, without a curator."
    )
    highlighted = models.BooleanField(
        default=True, help_text="A word that a reader opened is not, until a curator approves it."
    )
    counted_at = models.DateTimeField(
        null=True, blank=True, help_text="Empty until its past mentions have been counted."
    )

    class Meta:
        verbose_name = "word"

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("word", args=[self.slug])

    @property
    def only_in_names(self) -> list[str]:
        return [Group(code).label for code in self.only_in]

    def as_word(self) -> Word:
        forms = (self.name, *self.forms)
        return Word(
            self.slug, forms, tuple(self.exceptions), self.case_sensitive, frozenset(self.only_in)
        )


class Mention(models.Model):
    """A paper's use of a term.

    A replacement can add or drop a word after the paper was counted. Readers are shown the
    current text; the market goes by the counted one.
    """

    paper = models.ForeignKey("Paper", models.CASCADE, related_name="mentions", db_index=False)
    term = models.ForeignKey(Term, models.CASCADE, related_name="mentions", db_index=False)
    # The paper's own day, repeated so that a word's papers are one range of one index.
    listed_on = models.DateField()
    in_current_text = models.BooleanField(default=True)
    in_counted_text = models.BooleanField(default=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["paper", "term"], name="mentioned_once")]
        indexes = [models.Index(fields=["term", "listed_on", "paper"], name="mentions_by_day")]

    def __str__(self) -> str:
        return f"{self.term} in {self.paper}"


class TermCount(models.Model):
    """How many of a listing's papers used a term, frozen when the listing was counted."""

    listing = models.ForeignKey("Listing", models.CASCADE, related_name="counts")
    term = models.ForeignKey(Term, models.CASCADE, related_name="counts", db_index=False)
    papers = models.PositiveIntegerField()
    mentions = models.PositiveIntegerField()

    class Meta:
        verbose_name = "word count"
        constraints = [
            models.UniqueConstraint(fields=["term", "listing"], name="counted_once"),
            models.CheckConstraint(
                condition=models.Q(mentions__lte=models.F("papers")), name="mentions_within_papers"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.term} on {self.listing_id}"
