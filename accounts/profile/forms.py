"""Define the forms for a reader's profile and for a new API token."""

from django import forms

from accounts.timezones import time_zones


def _time_zone_choices() -> list[tuple[str, str]]:
    return [(name, name.replace("_", " ")) for name in time_zones()]


class ProfileForm(forms.Form):
    handle = forms.CharField(
        max_length=30,
        help_text="Your name in groups and on the leaderboard. Nobody sees your address.",
        widget=forms.TextInput({"autocapitalize": "none", "spellcheck": "false"}),
    )
    time_zone = forms.ChoiceField(
        choices=_time_zone_choices, help_text="Your digest keeps to this clock."
    )
    just_the_papers = forms.BooleanField(
        required=False, help_text="No prices, ticker or highlights, on pages or in mail."
    )


class TokenForm(forms.Form):
    name = forms.CharField(label="What is it for?", max_length=100)
    read_only = forms.BooleanField(
        label="Read-only",
        required=False,
        help_text="It can read all that is yours, but cannot save, change or trade.",
    )
