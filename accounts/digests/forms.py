"""Validate a reader's digest settings, and the range of a digest's papers to list."""

from django import forms

from accounts.digests.schedule import WEEKLY_HOUR
from accounts.models import Frequency, Weekday


class DigestForm(forms.Form):
    frequency = forms.ChoiceField(label="How often", choices=Frequency.choices)
    weekday = forms.TypedChoiceField(label="Day", choices=Weekday.choices, coerce=int)
    hour = forms.TypedChoiceField(
        label="Time",
        required=False,
        choices=[
            ("", "As soon as the listing is counted"),
            *((hour, f"{hour:02}:00") for hour in range(24)),
        ],
        coerce=int,
        empty_value=None,
        help_text=f"A weekly digest goes at {WEEKLY_HOUR:02}:00 unless you name an hour.",
    )


class RangeForm(forms.Form):
    """Which of a digest's papers to list."""

    start = forms.IntegerField(required=False, min_value=0)
    stop = forms.IntegerField(required=False, min_value=0)
