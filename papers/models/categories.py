"""Store arXiv's categories, and which papers are filed in each."""

from django.db import models

from papers.models.cache_versions import Versioned


class Group(models.TextChoices):
    """arXiv's eight fields, which readers pick from first."""

    CS = "cs", "Computer Science"
    MATH = "math", "Mathematics"
    PHYSICS = "physics", "Physics"
    STAT = "stat", "Statistics"
    EESS = "eess", "Electrical Engineering"
    Q_BIO = "q-bio", "Quantitative Biology"
    Q_FIN = "q-fin", "Quantitative Finance"
    ECON = "econ", "Economics"


class Category(Versioned):
    VERSION_NAME = "taxonomy"

    code = models.CharField(max_length=40, primary_key=True)
    name = models.CharField(max_length=100, help_text="The short name that readers see.")
    full_name = models.CharField(max_length=100, help_text="As arXiv has it.")
    group = models.CharField(max_length=10, choices=Group, blank=True)
    active = models.BooleanField(default=True, help_text="It takes new papers.")
    same_as = models.ForeignKey(
        "self",
        models.PROTECT,
        null=True,
        blank=True,
        related_name="aliases",
        help_text="For an alias or a closed archive: the category that its papers are filed in.",
    )

    class Meta:
        ordering = ["code"]
        verbose_name_plural = "categories"

    def __str__(self) -> str:
        return self.code

    @property
    def archive(self) -> str:
        return self.code.partition(".")[0]


class Filing(models.Model):
    """A paper's place in a category. Aliases are folded, so each paper is in a category once."""

    paper = models.ForeignKey("Paper", models.CASCADE, related_name="filings", db_index=False)
    category = models.ForeignKey(Category, models.PROTECT, related_name="filings", db_index=False)
    # The paper's own day, repeated so that a category's page is one range of one index.
    listed_on = models.DateField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["paper", "category"], name="filed_once")]
        indexes = [models.Index(fields=["category", "listed_on", "paper"], name="filings_by_day")]

    def __str__(self) -> str:
        return f"{self.paper} in {self.category_id}"
