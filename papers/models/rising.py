"""Store words that are not terms yet: rising words, and proposals that wait for a curator."""

from typing import Self

from django.db import models
from django.utils import timezone

from papers.models.categories import Group

MAX_DOUBT = 0.25


class Candidate(models.Model):
    key = models.CharField(
        max_length=200, unique=True, help_text="The word without case, hyphens or plurals."
    )
    name = models.CharField("word", max_length=100)
    forms = models.JSONField(default=list, blank=True)
    field = models.CharField(max_length=10, choices=Group, blank=True)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name


class ProposalQuerySet(models.QuerySet["Proposal"]):
    def waiting(self) -> Self:
        return self.filter(status=Proposal.Status.WAITING)


class Proposal(Candidate):
    """A word that could become a term. A rejected one is kept, so that it never queues again."""

    class Status(models.TextChoices):
        WAITING = "waiting"
        APPROVED = "approved"
        REJECTED = "rejected"

    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    from_readers = models.BooleanField(default=False)
    rose_on = models.DateField("last rose on", null=True, blank=True)
    evidence = models.TextField(blank=True)
    term = models.ForeignKey(
        "Term", models.SET_NULL, null=True, blank=True, related_name="+", verbose_name="became"
    )
    created_at = models.DateTimeField(default=timezone.now)

    objects = ProposalQuerySet.as_manager()


class RisingWordQuerySet(models.QuerySet["RisingWord"]):
    def shown(self) -> Self:
        """Keep those that curators have neither rejected nor made terms, strongest first."""
        decided = Proposal.objects.exclude(status=Proposal.Status.WAITING)
        return self.exclude(key__in=decided.values("key")).order_by("rank")


class RisingWord(Candidate):
    """A phrase whose use has risen. Each comparison of listings replaces all of these rows."""

    rank = models.PositiveIntegerField(unique=True)
    doubt = models.FloatField(
        help_text="Of the rises this strong or stronger, the share that are chance."
    )
    day = models.DateField(help_text="The latest listing.")
    listings = models.PositiveSmallIntegerField(help_text="How many listings the rise spans.")
    papers = models.PositiveIntegerField(help_text="How many of their papers used it.")
    expected = models.FloatField(help_text="How many would have, at its earlier rate.")
    rates = models.JSONField(help_text="Papers in a thousand, by listing, oldest first.")
    related = models.JSONField(help_text="Overlapping phrases that rose with it.")
    examples = models.JSONField(help_text="arXiv ids.")

    objects = RisingWordQuerySet.as_manager()

    @property
    def is_beyond_chance(self) -> bool:
        return self.doubt <= MAX_DOUBT

    @property
    def evidence(self) -> str:
        usual = f"about {self.expected:,.0f}" if self.expected >= 1 else "hardly any"
        recent = f"{self.papers:,} papers in {self.listings} listings"
        return f"{recent}, against {usual} at its earlier rate."


class FieldTrend(models.Model):
    """A phrase that is rising or fading in a field. Each comparison replaces all of these rows."""

    subject = models.CharField(
        max_length=40, blank=True, db_index=True, help_text="Its code. Empty for all of arXiv."
    )
    name = models.CharField("phrase", max_length=100)
    key = models.CharField(max_length=200, help_text="The phrase without case, hyphens or plurals.")
    rank = models.PositiveSmallIntegerField()
    listings = models.PositiveSmallIntegerField(help_text="How many listings count as lately.")
    papers = models.PositiveIntegerField(help_text="How many of their papers were about it.")
    expected = models.FloatField(help_text="How many would have been, at its earlier rate.")
    rates = models.JSONField(help_text="Papers in a thousand, over the history, oldest first.")

    def __str__(self) -> str:
        return self.name

    @property
    def is_rising(self) -> bool:
        return self.papers > self.expected


class PhraseCount(models.Model):
    """The phrases in each of a listing's papers, so that no paper is read twice."""

    listing = models.OneToOneField(
        "Listing", models.CASCADE, primary_key=True, related_name="phrase_count"
    )
    counted_at = models.DateTimeField(null=True, help_text="The listing’s own, when it was read.")
    compared = models.BooleanField(default=False, help_text="The rising words take it in.")
    version = models.PositiveSmallIntegerField(default=1, help_text="Of the rules that read it.")
    packed = models.BinaryField()

    def __str__(self) -> str:
        return f"Phrases of {self.listing_id}"
