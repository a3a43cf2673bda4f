"""Store the vector by which each paper is compared with others."""

from django.db import models


class Vector(models.Model):
    """A paper's words as `papers.similarity` compares them. It can always be made again."""

    paper = models.OneToOneField("Paper", models.CASCADE, primary_key=True, related_name="vector")
    # The paper's own day, repeated so that the newest vectors are one range of one index.
    listed_on = models.DateField()
    nonce = models.PositiveIntegerField(help_text="Drawn afresh at every write.")
    entries = models.BinaryField()

    class Meta:
        indexes = [models.Index(fields=["listed_on", "paper", "nonce"], name="vectors_by_day")]

    def __str__(self) -> str:
        return f"vector of paper {self.paper_id}"
