"""Show listings and back-fills in the admin, where a curator can mark a holiday."""

from datetime import date
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest

from papers.admin.base import BaseAdmin, ReadOnlyAdmin
from papers.arxiv import calendar
from papers.models import Backfill, Listing
from papers.storing.counting import mark_none

BY_CURATOR = "A curator marked it as having no listing."


class HolidayForm(forms.ModelForm[Listing]):
    class Meta:
        model = Listing
        fields = ["day", "reason"]
        labels = {"day": "Day with no listing"}
        help_texts = {
            "day": "The market will not wait for it. If papers come after all, they are counted.",
            "reason": "Shown on the status page.",
        }
        error_messages = {
            "day": {"unique": "That day is listed already. If it is incomplete, mark it there."}
        }

    def clean_day(self) -> date:
        day: date = self.cleaned_data["day"]
        if not calendar.is_listing_day(day):
            raise forms.ValidationError("There is never a listing on a Saturday or Sunday.")
        return day


@admin.register(Listing)
class ListingAdmin(BaseAdmin[Listing]):
    actions = ["mark_as_none"]
    change_list_template = "admin/papers/fetch_now.html"
    date_hierarchy = "day"
    labels = {"is_history": "before the market opened"}
    list_display = ["day", "status", "counted_papers", "reason"]
    list_filter = ["status", "is_history"]
    ordering = ["-day"]

    def get_form(
        self, request: HttpRequest, obj: Listing | None = None, change: bool = False, **kwargs: Any
    ) -> type[forms.ModelForm[Listing]]:
        if obj is None:
            kwargs["form"] = HolidayForm
        return super().get_form(request, obj, change, **kwargs)

    def get_readonly_fields(self, request: HttpRequest, obj: Listing | None = None) -> list[str]:
        return [f.name for f in Listing._meta.fields if f.name != "reason"] if obj else []

    def has_delete_permission(self, request: HttpRequest, obj: Listing | None = None) -> bool:
        return False

    def save_model(
        self, request: HttpRequest, obj: Listing, form: forms.ModelForm[Listing], change: bool
    ) -> None:
        if change:
            obj.save(update_fields=["reason"])
        else:
            mark_none(obj.day, obj.reason or BY_CURATOR)

    @admin.action(description="Mark as having no listing", permissions=["change"])
    def mark_as_none(self, request: HttpRequest, listings: QuerySet[Listing]) -> None:
        for listing in listings:
            day = calendar.spell_day(listing.day)
            if mark_none(listing.day, BY_CURATOR):
                self.log_change(request, listing, "Marked as having no listing.")
                messages.success(request, f"The market no longer waits for {day}.")
            else:
                messages.warning(request, f"{day} was left alone, since it is not incomplete.")


@admin.register(Backfill)
class BackfillAdmin(ReadOnlyAdmin[Backfill]):
    list_display = ["__str__", "kind", "started_at", "ended_at"]
    ordering = ["-started_at"]
