"""Read a group's settings and its archive's query."""

from typing import Any

from django import forms

from accounts.groups.membership import clean_name
from accounts.models import ReadingGroup, Weekday
from accounts.timezones import time_zones


class SettingsForm(forms.ModelForm[ReadingGroup]):
    meeting_weekday = forms.TypedChoiceField(
        label="Meets every",
        choices=[("", "No fixed day"), *Weekday.choices],
        coerce=int,
        empty_value=None,
        required=False,
    )
    meeting_time = forms.TimeField(
        label="At", required=False, widget=forms.TimeInput({"type": "time"}, "%H:%M")
    )
    time_zone = forms.ChoiceField(choices=lambda: [(zone, zone) for zone in time_zones()])

    class Meta:
        model = ReadingGroup
        fields = ["name", "meeting_weekday", "meeting_time", "time_zone"]

    def clean_name(self) -> str:
        return clean_name(self.cleaned_data["name"])

    def clean(self) -> dict[str, Any]:
        super().clean()
        data = self.cleaned_data
        if data.get("meeting_weekday") is None:
            data["meeting_time"] = None
        elif data.get("meeting_time") is None and not self.has_error("meeting_time"):
            self.add_error("meeting_time", "Say at what time the group meets.")
        return data


class ArchiveQuery(forms.Form):
    q = forms.CharField(required=False, max_length=300)
