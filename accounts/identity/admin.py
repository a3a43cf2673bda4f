"""Show users and API tokens in the admin."""

from collections.abc import Sequence
from typing import Any

from allauth.account.decorators import secure_admin_login
from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.db.models import QuerySet
from django.forms import CheckboxSelectMultiple, ModelForm
from django.http import HttpRequest

from accounts.identity.users import delete_account, trust_address
from accounts.lib.admin import ReadersOwnAdmin
from accounts.models import ApiToken, User

CURATOR_HINT = "To make a curator, tick both Staff and Curators."

# The admin's own form has no rate limit, so it hands over to the site's.
admin.site.login = secure_admin_login(admin.site.login)  # type: ignore[method-assign]


@admin.register(User)
class UserAdmin(auth_admin.UserAdmin[User]):
    list_display = ["email", "handle", "is_active", "is_staff", "date_joined", "last_login"]
    list_filter = ["is_active", "is_staff", "just_the_papers"]
    search_fields = ["email", "handle"]
    ordering = ["-date_joined"]
    readonly_fields = ["date_joined", "last_login"]
    filter_horizontal = ["user_permissions"]
    fieldsets = [
        (None, {"fields": ["email", "password", "date_joined", "last_login"]}),
        ("Profile", {"fields": ["handle", "time_zone", "just_the_papers"]}),
        (
            "Rights",
            {"fields": ["is_active", "is_staff", "is_superuser", "groups", "user_permissions"]},
        ),
    ]
    add_fieldsets = [(None, {"fields": ["email", "usable_password", "password1", "password2"]})]

    def formfield_for_manytomany(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name == "groups":
            kwargs |= {"widget": CheckboxSelectMultiple, "help_text": CURATOR_HINT}
        return super().formfield_for_manytomany(db_field, request, **kwargs)

    def save_model(
        self, request: HttpRequest, obj: User, form: ModelForm[User], change: bool
    ) -> None:
        super().save_model(request, obj, form, change)
        if "email" in form.changed_data:
            trust_address(obj)

    def delete_model(self, request: HttpRequest, obj: User) -> None:
        delete_account(obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[User]) -> None:
        for user in queryset:
            delete_account(user)

    def get_deleted_objects(
        self, objs: Sequence[User] | QuerySet[User], request: HttpRequest
    ) -> tuple[list[str], dict[str, int], set[str], list[str]]:
        """Count what goes with an account, but list none of it: it is private."""
        _, counts, _, protected = super().get_deleted_objects(objs, request)
        return [user.email for user in objs], counts, set(), protected


@admin.register(ApiToken)
class ApiTokenAdmin(ReadersOwnAdmin):
    """Let staff revoke a token by deleting it, but neither make nor read one."""

    fields = list_display = ("name", "user", "ending", "read_only", "created_at", "active_on")
    search_fields = [*ReadersOwnAdmin.search_fields, "name"]
