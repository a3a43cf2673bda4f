"""Clean what members type."""

from django.core.exceptions import ValidationError

from accounts.library.saving import clean_text


def clean_paragraphs(text: str, what: str, limit: int) -> str:
    """Clean a text, or refuse it as too long. `what` names it, as in "A comment"."""
    text = clean_text(text)
    if len(text) > limit:
        raise ValidationError(f"{what} has at most {limit:,} characters. That has {len(text):,}.")
    return text


def clean_line(text: str, what: str, limit: int) -> str:
    return clean_paragraphs(" ".join(text.split()), what, limit)
