"""Validate the library's tags, notes, filters and imports."""

from typing import Any
from uuid import uuid4

from django import forms
from django.core.exceptions import ValidationError

from accounts.library.finding import ORDERS
from accounts.library.references import MAX_BYTES, decode_file
from accounts.library.saving import clean_note, clean_tags


class TagsField(forms.CharField):
    def clean(self, value: Any) -> list[str]:
        return clean_tags([super().clean(value)])


class FilterForm(forms.Form):
    q = forms.CharField(label="search", required=False, max_length=300)
    tag = forms.CharField(required=False, max_length=300)
    untagged = forms.BooleanField(required=False)
    category = forms.CharField(required=False, max_length=300)
    order = forms.ChoiceField(required=False, choices=[(order, order) for order in ORDERS])


class AnnotationForm(forms.Form):
    tags = TagsField(
        required=False,
        help_text="With commas between them.",
        widget=forms.TextInput({"autocapitalize": "none", "autofocus": True}),
    )
    note = forms.CharField(label="Private note", required=False, widget=forms.Textarea({"rows": 4}))

    def clean_note(self) -> str:
        return clean_note(self.cleaned_data["note"])


class ImportForm(forms.Form):
    text = forms.CharField(
        label="Paste arXiv ids, links, DOIs or BibTeX",
        required=False,
        strip=False,
        widget=forms.Textarea(
            {
                "rows": 7,
                "spellcheck": "false",
                "placeholder": "1706.03762\nhttps://arxiv.org/abs/hep-th/9711200",
            }
        ),
    )
    file = forms.FileField(
        label="Or choose a file",
        required=False,
        help_text="BibTeX, RIS or CSV from Zotero, Mendeley, EndNote or this site. "
        "Keywords and groups become tags, and notes come too.",
    )
    tags = TagsField(label="Tag them all", required=False, help_text="Optional.")
    key = forms.UUIDField(required=False, initial=uuid4, widget=forms.HiddenInput)

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if self.errors:
            return data
        upload, text = data["file"], data["text"]
        if bool(upload) == bool(text.strip()):
            raise ValidationError("Either paste some references or choose a file.")
        if upload and upload.size > MAX_BYTES:
            raise ValidationError(f"A file may have {MAX_BYTES // 10**6} MB. Split this one up.")
        return data | {
            "text": decode_file(upload.read()) if upload else text,
            "source": upload.name if upload else "Pasted text",
        }
