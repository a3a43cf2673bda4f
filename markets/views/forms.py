"""Validate what the market's pages are sent."""

from typing import Any

from django import forms
from django.core.exceptions import BadRequest

from markets.models import Side
from markets.pricing.amounts import parse_amount
from markets.pricing.errors import InvalidOrderError
from markets.reports.trends import Period
from markets.trading.quotes import Amount
from papers.models.categories import Group


class QueryForm(forms.Form):
    """The options in a page's address."""

    def read(self) -> dict[str, Any]:
        """Return the options, with defaults filled in. Raise `BadRequest` with the cause."""
        for name, errors in self.errors.items():
            raise BadRequest(f"“{name}” in the address is wrong. {errors[0]}")
        return {name: self.cleaned_data[name] or f.initial for name, f in self.fields.items()}


class TrendQuery(QueryForm):
    range = forms.TypedChoiceField(
        choices=Period.choices, coerce=Period, required=False, initial=Period.QUARTER
    )


class WordQuery(TrendQuery):
    day = forms.DateField(input_formats=["%Y-%m-%d"], required=False)


class CompareQuery(TrendQuery):
    words = forms.CharField(max_length=1000, required=False, initial="")
    add = forms.CharField(max_length=1000, required=False, initial="")


class MarketQuery(QueryForm):
    COLUMNS = ("word", "price", "listing", "week", "month", "volume")

    q = forms.CharField(max_length=200, required=False, initial="")
    field = forms.ChoiceField(choices=[("all", "all"), *Group.choices], required=False, initial="")
    sort = forms.ChoiceField(
        choices=[(sign + name, name) for name in COLUMNS for sign in ("", "-")],
        required=False,
        initial="-price",
    )


class SeasonQuery(QueryForm):
    season = forms.DateField(
        input_formats=["%Y-%m"],
        required=False,
        error_messages={"invalid": "Give a month, such as 2026-08."},
    )


class TicketForm(forms.Form):
    """An order as it is typed: first to be quoted, then to be placed."""

    DEFAULTS = {"side": Side.BUY.value, "amount": "100", "unit": "credits", "limit": ""}

    side = forms.ChoiceField(choices=Side.choices)
    unit = forms.ChoiceField(choices=[("credits", "credits"), ("shares", "shares")])
    amount = forms.CharField(error_messages={"required": "Enter an amount to see its quote."})
    limit = forms.CharField(required=False)

    def clean_amount(self) -> Amount:
        return self._parse("amount", self.cleaned_data.get("unit", "shares"))

    def clean_limit(self) -> Amount:
        return self._parse("limit", "limit", "Your limit is wrong. ")

    @property
    def amounts(self) -> dict[str, Amount]:
        """Return the amounts as `quote_order` and `place_order` take them."""
        data = self.cleaned_data
        return {data["unit"]: data["amount"], "limit": data["limit"]}

    @property
    def fault(self) -> str:
        return next((str(errors[0]) for errors in self.errors.values()), "")

    def _parse(self, name: str, kind: str, preface: str = "") -> Amount:
        text = self.cleaned_data[name]
        try:
            return parse_amount(text, kind) if text else None
        except InvalidOrderError as error:
            raise forms.ValidationError(f"{preface}{error}") from None
