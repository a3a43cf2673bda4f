"""Define the admin's forms to edit a word, change its trading and upload words."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile

from markets.lifecycle.curation import MAX_NOTE_LENGTH
from markets.lifecycle.redefining import why_forms_are_frozen
from papers.catalogue.term_validation import identify, validate_word
from papers.importing.problems import BadFileError
from papers.importing.word_files import MAX_BYTES, WordFile, read_words
from papers.models import Term
from papers.models.categories import Group

# The fields that decide what a word matches, and so what its price is a price of.
MATCHING_FIELDS = ("name", "forms", "exceptions", "case_sensitive", "only_in")


class LinesField(forms.Field):
    """A list of phrases, one on each line."""

    widget = forms.Textarea({"rows": 3, "cols": 40})

    def prepare_value(self, value: list[str] | str | None) -> str | None:
        return "\n".join(value) if isinstance(value, list) else value

    def to_python(self, value: str | None) -> list[str]:
        return [line.strip() for line in (value or "").splitlines() if line.strip()]


class TermForm(forms.ModelForm[Term]):
    class Meta:
        model = Term
        fields = [*MATCHING_FIELDS, "field", "opens_itself", "highlighted"]

    only_in = forms.MultipleChoiceField(
        choices=Group.choices,
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="For a word with other senses elsewhere. With none ticked, every paper counts.",
    )
    exceptions = LinesField(
        required=False, help_text="Phrases inside which it does not count, one on each line."
    )
    forms = LinesField(required=False, help_text="Plurals and other spellings, one on each line.")

    changes_matches = False

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if self.errors:
            return data
        word = validate_word(
            data["name"], data["forms"], data["exceptions"], only_in=data["only_in"]
        )
        data.update(name=word.name, forms=list(word.forms), exceptions=list(word.exceptions))
        data["only_in"] = list(word.only_in)
        term = self.instance
        is_renamed = not term.pk or identify(term.name) != identify(word.name)
        for name in Term.objects.exclude(pk=term.pk).values_list("name", flat=True):
            if name == word.name or (is_renamed and identify(name) == identify(word.name)):
                raise ValidationError({"name": f"“{name}” is already a word."})
        self.changes_matches = any(data[name] != getattr(term, name) for name in MATCHING_FIELDS)
        if term.pk and self.changes_matches and (reason := why_forms_are_frozen(term)):
            raise ValidationError(reason)
        return data


class TradingForm(forms.Form):
    STEPS = ("open", "halt", "reopen", "retire")

    step = forms.ChoiceField(choices=[(step, step) for step in STEPS], required=False)
    note = forms.CharField(max_length=MAX_NOTE_LENGTH, required=False)
    confirmed = forms.BooleanField(required=False)

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if data.get("step") == "retire" and not data["confirmed"]:
            raise ValidationError("Retiring closes every position. Tick the box to confirm it.")
        return data


class UploadForm(forms.Form):
    file = forms.FileField()
    opens = forms.BooleanField(
        required=False, label="Open them for trading as soon as they are counted"
    )

    def clean_file(self) -> WordFile:
        upload: UploadedFile[bytes] = self.cleaned_data["file"]
        try:
            return read_words(upload.read(MAX_BYTES + 1))
        except BadFileError as error:
            raise ValidationError(f"{upload.name}: {error}.") from error
