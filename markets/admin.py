"""Show the market in the admin. Money is read-only here, even for a superuser."""

from collections.abc import Callable
from typing import Any, TypeVar

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import Count, FloatField, Model, QuerySet
from django.db.models.functions import Cast
from django.forms import ModelForm
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import URLPattern, path

from markets.fields import CreditsField, PriceField, SharesField
from markets.lifecycle.curation import halt_word, reopen_word, retire_word
from markets.models import (
    Entry,
    Opening,
    Order,
    Position,
    Result,
    Settlement,
    Snapshot,
    Stock,
    Tick,
    Trader,
    Transfer,
)
from markets.pricing.errors import MarketError
from markets.pricing.formatting import show_credits, show_price, show_shares
from markets.reports import rings, surveillance
from papers.admin.base import BaseAdmin, Formatter

Row = TypeVar("Row", bound=Model)

FORMATTERS: dict[type, Formatter] = {
    CreditsField: show_credits,
    PriceField: show_price,
    SharesField: show_shares,
}


class MarketAdmin(BaseAdmin[Row]):
    """Show market rows. None is added or deleted, and only the fields in `editable` change."""

    editable: tuple[str, ...] = ()
    show_full_result_count = False

    def get_formatter(self, request: HttpRequest, field: Any) -> Formatter | None:
        return FORMATTERS.get(type(field)) or super().get_formatter(request, field)

    def get_field_ordering(self, field: Any) -> Any:
        return Cast(field.name, FloatField()) if isinstance(field, PriceField) else field.name

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Row | None = None) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Row | None = None) -> bool:
        return bool(self.editable) and super().has_change_permission(request, obj)

    def get_readonly_fields(self, request: HttpRequest, obj: Row | None = None) -> list[str]:
        return [field.name for field in self.opts.fields if field.name not in self.editable]

    def save_model(
        self, request: HttpRequest, obj: Row, form: ModelForm[Row], change: bool
    ) -> None:
        # Saving the whole row would undo any trade made since it was read.
        obj.save(update_fields=self.editable)


@admin.register(Stock)
class StockAdmin(MarketAdmin[Stock]):
    editable = ("note",)
    labels = {"traded": "ever traded"}
    list_display = ["term", "status", "price", "index", "day", "traded"]
    list_filter = ["status", "traded", "term__field"]
    search_fields = ["term__name"]
    ordering = ["term__slug", "-pk"]
    actions = ["halt", "reopen", "retire"]

    @admin.action(description="Halt trading", permissions=["change"])
    def halt(self, request: HttpRequest, stocks: QuerySet[Stock]) -> None:
        self._apply(request, stocks, "Halted", lambda stock: halt_word(stock.term, stock.note))

    @admin.action(description="Reopen after a halt", permissions=["change"])
    def reopen(self, request: HttpRequest, stocks: QuerySet[Stock]) -> None:
        self._apply(request, stocks, "Reopened", lambda stock: reopen_word(stock.term))

    @admin.action(description="Retire, closing every position", permissions=["change"])
    def retire(self, request: HttpRequest, stocks: QuerySet[Stock]) -> HttpResponse | None:
        if "confirmed" in request.POST:
            note = request.POST.get("note", "").replace("\0", "")
            self._apply(request, stocks, "Retired", lambda stock: retire_word(stock.term, note))
            return None
        context = {"stocks": stocks.annotate(holders=Count("positions"))}
        return render_page(self, request, "retire.html", "Retire these words?", context)

    def _apply(
        self,
        request: HttpRequest,
        stocks: QuerySet[Stock],
        done: str,
        act: Callable[[Stock], Stock],
    ) -> None:
        changed = []
        for stock in stocks.select_related("term"):
            try:
                if stock.status == Stock.Status.RETIRED:  # Its word may have a live stock by now.
                    raise MarketError("It has been retired.")
                act(stock)
            except MarketError as error:
                self.message_user(request, f"{stock}: {error}", messages.ERROR)
            else:
                self.log_change(request, stock, f"{done}.")
                changed.append(str(stock))
        if changed:
            self.message_user(request, f"{done} {', '.join(changed)}.")


@admin.register(Trader)
class TraderAdmin(MarketAdmin[Trader]):
    editable = ("excluded",)
    labels = {
        "has_traded": "ever traded",
        "hidden": "hidden by choice",
        "excluded": "excluded by a curator",
    }
    list_display = ["__str__", "cash", "has_traded", "hidden", "excluded", "closed_at"]
    list_filter = ["has_traded", "hidden", "excluded"]
    list_select_related = ["user"]
    search_fields = ["user__handle"]
    actions = ["exclude_from_tables", "restore_to_tables"]

    @admin.action(description="Exclude from the leaderboard", permissions=["change"])
    def exclude_from_tables(self, request: HttpRequest, traders: QuerySet[Trader]) -> None:
        self._set_excluded(request, traders, True, "Excluded from the leaderboard")

    @admin.action(description="Restore to the leaderboard", permissions=["change"])
    def restore_to_tables(self, request: HttpRequest, traders: QuerySet[Trader]) -> None:
        self._set_excluded(request, traders, False, "Restored to the leaderboard")

    def _set_excluded(
        self, request: HttpRequest, traders: QuerySet[Trader], excluded: bool, done: str
    ) -> None:
        for trader in traders:
            trader.excluded = excluded
            trader.save(update_fields=["excluded"])
            self.log_change(request, trader, f"{done}.")
        self.message_user(request, f"{done}: {len(traders)}.")

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.opposite_trades)
        return [path("opposite/", view, name="markets_opposite_trades"), *super().get_urls()]

    def opposite_trades(self, request: HttpRequest) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        context = {
            "pairs": surveillance.opposite_traders(),
            "rules": surveillance,
            "rings": rings.find_rings(),
            "ring_rules": rings,
        }
        return render_page(self, request, "opposite.html", "Opposite trades", context)


def render_page(
    owner: MarketAdmin[Any], request: HttpRequest, name: str, title: str, context: dict[str, Any]
) -> HttpResponse:
    common = {**owner.admin_site.each_context(request), "opts": owner.opts, "title": title}
    return TemplateResponse(request, f"admin/markets/{name}", common | context)


@admin.register(Order)
class OrderAdmin(MarketAdmin[Order]):
    list_display = ["id", "placed_at", "trader", "side", "term", "shares", "credits", "status"]
    list_filter = ["status", "side"]
    list_select_related = ["trader__user", "term"]
    search_fields = ["=trader__user__handle", "=term__name"]


@admin.register(Position)
class PositionAdmin(MarketAdmin[Position]):
    list_display = ["trader", "stock", "shares", "cost", "lock"]
    list_select_related = ["trader__user", "stock__term"]
    search_fields = ["=trader__user__handle", "=stock__term__name"]


class EntryInline(admin.TabularInline[Entry, Transfer]):
    model = Entry
    fields = readonly_fields = ("account", "amount")


@admin.register(Transfer)
class TransferAdmin(MarketAdmin[Transfer]):
    list_display = ["id", "at", "trader", "kind", "stock", "shares", "credits", "cash_after"]
    list_filter = ["kind"]
    list_select_related = ["trader__user", "stock__term"]
    search_fields = ["=trader__user__handle", "=stock__term__name"]
    inlines = [EntryInline]


@admin.register(Entry)
class EntryAdmin(MarketAdmin[Entry]):
    list_display = ["id", "transfer", "trader", "account", "amount"]
    list_filter = ["account"]
    list_select_related = ["transfer__trader__user"]

    def trader(self, entry: Entry) -> Trader:
        return entry.transfer.trader


@admin.register(Tick)
class TickAdmin(MarketAdmin[Tick]):
    list_display = ["stock", "day", "papers", "mentions", "index", "price"]
    list_select_related = ["stock__term"]
    search_fields = ["=stock__term__name"]


@admin.register(Settlement)
class SettlementAdmin(MarketAdmin[Settlement]):
    list_display = ["day", "finished_at"]


@admin.register(Snapshot)
class SnapshotAdmin(MarketAdmin[Snapshot]):
    list_display = ["trader", "day", "worth", "season_gain"]
    list_select_related = ["trader__user"]
    search_fields = ["=trader__user__handle"]


@admin.register(Result)
class ResultAdmin(MarketAdmin[Result]):
    list_display = ["trader", "tick", "shares", "change", "stopped_out"]
    list_select_related = ["trader__user", "tick__stock__term"]
    search_fields = ["=trader__user__handle"]


@admin.register(Opening)
class OpeningAdmin(MarketAdmin[Opening]):
    fields = list_display = ("term", "user", "created_at")
    list_select_related = ["term", "user"]
    search_fields = ["term__name", "user__handle"]
