"""Validate a page's query string with a form."""

from typing import Any

from django import forms
from django.core.exceptions import BadRequest


class DayField(forms.DateField):
    input_formats = ["%Y-%m-%d"]
    default_error_messages = {"invalid": "Write the day as in 2026-08-14."}


def read_query(form: forms.Form) -> dict[str, Any]:
    """Return the form's cleaned data, or raise a 400 that names each parameter at fault."""
    if not form.is_valid():
        raise BadRequest(" ".join(f"{name}: {errors[0]}" for name, errors in form.errors.items()))
    return form.cleaned_data
