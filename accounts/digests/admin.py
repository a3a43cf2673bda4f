"""Show digests and readers' subscriptions in the admin."""

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from accounts.digests.records import retry_now
from accounts.digests.subscriptions import change_subscription
from accounts.models import Digest, Frequency, Subscription
from papers.admin.base import BaseAdmin


@admin.register(Digest)
class DigestAdmin(BaseAdmin[Digest]):
    # Not the address, nor the subject, which would give away what a reader watches.
    columns = ("created_at", "user", "status", "papers", "attempt", "error")
    list_display = columns
    fields = readonly_fields = (*columns, "size")
    labels = {"created_at": "date"}
    list_filter = ["status", "created_at"]
    list_select_related = ["user"]
    search_fields = ["user__handle"]
    ordering = ["-pk"]
    show_full_result_count = False
    actions = ["retry"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Digest]:
        return super().get_queryset(request).defer("paper_ids")

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        """Allow only the offered filters. Any other would reveal a hidden column by trial."""
        return lookup.partition("__")[0] in self.list_filter

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Digest | None = None) -> bool:
        return False  # Its papers would be sent again.

    @admin.action(description="Try the failed ones again now", permissions=["change"])
    def retry(self, request: HttpRequest, digests: QuerySet[Digest]) -> None:
        failed = digests.filter(status=Digest.Status.FAILED)
        count = retry_now(Subscription.objects.filter(user__in=failed.values("user")))
        for digest in failed:
            self.log_change(request, digest, "Asked for another attempt.")
        self.message_user(request, f"About to be tried again: {count:,}.")


@admin.register(Subscription)
class SubscriptionAdmin(BaseAdmin[Subscription]):
    columns = ("user", "frequency", "hour", "due_at", "trouble", "failures", "retry_at")
    list_display = columns
    fields = readonly_fields = (*columns, "weekday", "covered_until")
    list_filter = ["frequency", "trouble"]
    list_select_related = ["user"]
    search_fields = ["user__handle"]
    ordering = ["-failures", "pk"]
    actions = ["turn_off"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Subscription | None = None) -> bool:
        return False  # That would turn digests back on for a reader who has unsubscribed.

    @admin.action(description="Turn their digests off", permissions=["change"])
    def turn_off(self, request: HttpRequest, subscriptions: QuerySet[Subscription]) -> None:
        for subscription in subscriptions:
            change_subscription(subscription.user, frequency=Frequency.OFF)
            self.log_change(request, subscription, "Turned off.")
        self.message_user(request, f"Turned off: {len(subscriptions):,}.")
