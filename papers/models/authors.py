"""Store authors' names, and who wrote each paper."""

from django.db import models
from django.urls import reverse


class Author(models.Model):
    """A name, not a person: arXiv does not tell namesakes apart."""

    slug = models.SlugField(max_length=100, unique=True, allow_unicode=True)
    name = models.TextField()
    family_key = models.CharField(max_length=100, db_index=True)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("author", args=[self.slug])


class Authorship(models.Model):
    paper = models.ForeignKey("Paper", models.CASCADE, related_name="authorships", db_index=False)
    author = models.ForeignKey(Author, models.PROTECT, related_name="authorships")
    position = models.PositiveIntegerField()
    name = models.TextField(help_text="As this paper spells it.")

    class Meta:
        ordering = ["paper_id", "position"]
        constraints = [
            models.UniqueConstraint(fields=["paper", "position"], name="one_author_a_position"),
        ]

    def __str__(self) -> str:
        return self.name
