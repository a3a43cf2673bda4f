"""Provide base classes for every admin page: plain labels, rounded numbers, working links."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from django.contrib import admin
from django.contrib.admin.utils import display_for_field
from django.contrib.admin.views.main import ChangeList
from django.db import models, transaction
from django.http import HttpRequest, HttpResponse

from papers.lib.locks import lock

M = TypeVar("M", bound=models.Model)
Formatter = Callable[[Any], object]


class BaseAdmin(admin.ModelAdmin[M]):
    """Show fields as a curator should see them, in lists, filters and read-only forms."""

    # Headings for the fields whose own names would not tell a curator what they hold.
    labels: Mapping[str, str] = {}

    def get_formatter(self, request: HttpRequest, field: Any) -> Formatter | None:
        """Return the function that shows a field's value, or None to leave that to Django."""
        if isinstance(field, models.FloatField):
            return lambda number: round(number, 3)
        if isinstance(field, models.JSONField):
            return _join_list
        if field.is_relation and not self._may_view(request, field.related_model):
            return str  # Django would link to a page that answers 403.
        return None

    def get_field_ordering(self, field: Any) -> Any:
        """Return what a list sorts by when this field's heading is clicked."""
        return field.name

    def get_list_display(self, request: HttpRequest) -> Any:
        return [self._present(request, name, in_list=True) for name in self.list_display]

    def get_sortable_by(self, request: HttpRequest) -> Any:
        return self.sortable_by  # None means every column, the display functions too.

    def get_changelist_instance(self, request: HttpRequest) -> ChangeList:
        changelist = super().get_changelist_instance(request)
        for spec in changelist.filter_specs:
            spec.title = self.labels.get(getattr(spec, "field_path", ""), spec.title)
        return changelist

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        form = context["adminform"]
        shown = {name: self._present(request, name) for name in form.readonly_fields}
        form.readonly_fields = list(shown.values())
        form.fieldsets = [
            (title, options | {"fields": [shown.get(name, name) for name in options["fields"]]})
            for title, options in form.fieldsets
        ]
        return super().render_change_form(request, context, *args, **kwargs)

    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        """Take one curator's saves in turn, so that a repeated Save sees what the first one did."""
        if request.method != "POST":
            return super().changeform_view(request, *args, **kwargs)
        with transaction.atomic():
            lock(f"admin form of user {request.user.pk}")
            return super().changeform_view(request, *args, **kwargs)

    def log_change(self, request: HttpRequest, obj: M, message: Any) -> Any:
        """Log a save only if it changed something."""
        return super().log_change(request, obj, message) if message else None

    def _may_view(self, request: HttpRequest, model: type[models.Model]) -> bool:
        site = self.admin_site
        if not site.is_registered(model):
            return False
        return site.get_model_admin(model).has_view_permission(request)

    def _present(self, request: HttpRequest, name: Any, *, in_list: bool = False) -> Any:
        """Return a display function in place of a field's name, if it needs a label or a format."""
        field = next((field for field in self.opts.fields if field.name == name), None)
        if field is None or (in_list and field.is_relation):  # A list links to no other model.
            return name
        formatter = self.get_formatter(request, field)
        if formatter is None and name not in self.labels:
            return name

        @admin.display(
            description=self.labels.get(name, field.verbose_name),
            ordering=self.get_field_ordering(field),
        )
        def display(row: M) -> object:
            value = getattr(row, name)
            if formatter and value is not None:
                return formatter(value)
            return display_for_field(value, field, self.get_empty_value_display())

        display.__name__ = name  # Django finds the help text and names the CSS class by it.
        return display


class ReadOnlyAdmin(BaseAdmin[M]):
    """Show rows that nobody adds, changes or deletes by hand."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: M | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: M | None = None) -> bool:
        return False


def _join_list(value: object) -> object:
    if not isinstance(value, list):
        return value
    return ", ".join(str(round(item, 3) if isinstance(item, float) else item) for item in value)
