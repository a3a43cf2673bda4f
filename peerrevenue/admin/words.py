"""Let curators add, preview and import words in the admin, and open, halt or retire them."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from django.contrib import admin, messages
from django.contrib.admin import helpers
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.utils.decorators import method_decorator
from django.views.decorators.http import require_POST

from markets.lifecycle.curation import halt_word, reopen_word, retire_word
from markets.lifecycle.opening import open_word
from markets.lifecycle.redefining import why_forms_are_frozen
from markets.models import Stock
from markets.pricing.errors import MarketError
from markets.status.prices import latest_stock, why_not_trading
from papers.admin.base import BaseAdmin
from papers.curating.previews import preview_term, preview_word
from papers.curating.proposals import add_term, close_answered_proposals
from papers.importing.word_files import WordFile
from papers.importing.words import WordTally, store_words
from papers.models import Term
from peerrevenue.admin.word_forms import TermForm, TradingForm, UploadForm

MAX_REFUSALS_SHOWN = 100


class StateFilter(admin.SimpleListFilter):
    title = "state"
    parameter_name = "state"
    conditions = {
        "counting": Q(counted_at=None),
        "unopened": Q(counted_at__isnull=False, opens_itself=False, stocks=None),
        **{status: Q(trading=status) for status in Stock.Status.values},
    }

    def lookups(
        self, request: HttpRequest, model_admin: admin.ModelAdmin[Term]
    ) -> list[tuple[str, str]]:
        return [(state, state.capitalize()) for state in self.conditions]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Term]) -> QuerySet[Term]:
        return queryset.filter(self.conditions.get(self.value() or "", Q()))


@admin.register(Term)
class TermAdmin(BaseAdmin[Term]):
    actions = ["open_words", "highlight_words"]
    form = TermForm
    list_display = ["name", "other_forms", "field", "state"]
    list_filter = [StateFilter, "highlighted", "field"]
    ordering = ["slug"]
    search_fields = ["name", "slug", "forms"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Term]:
        stocks = Stock.objects.filter(term=OuterRef("pk")).order_by("-pk")
        return super().get_queryset(request).annotate(trading=Subquery(stocks.values("status")[:1]))

    def get_urls(self) -> list[URLPattern]:
        guard = self.admin_site.admin_view
        return [
            path("import/", guard(self.import_words), name="papers_term_import"),
            path("preview/", guard(self.preview), name="papers_term_preview"),
            path("<int:pk>/preview/", guard(self.preview), name="papers_term_preview"),
            path("<int:pk>/trading/", guard(self.change_trading), name="papers_term_trading"),
            *super().get_urls(),
        ]

    def has_trading_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("markets.change_stock")

    @admin.display(description="Forms")
    def other_forms(self, term: Term) -> str:
        return ", ".join(term.forms)

    @admin.display(ordering="trading")
    def state(self, term: Any) -> str:
        if term.counted_at is None:
            return "Counting"
        return str(
            term.trading or ("no mention yet" if term.opens_itself else "unopened")
        ).capitalize()

    # Editing

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        if term := kwargs.get("obj"):
            stock = latest_stock(term)
            note = stock.note if stock and stock.status != Stock.Status.RETIRED else ""
            context["trading"] = {
                "stock": stock,
                "note": request.POST.get("note", note),
                "why_not": why_not_trading(term),
                "allowed": self.has_trading_permission(request),
            }
            if request.method == "GET":
                context["preview"] = preview_term(term)
        return super().render_change_form(request, context, *args, **kwargs)

    def save_model(self, request: HttpRequest, obj: Term, form: TermForm, change: bool) -> None:
        if not change:
            add_term(obj)
        elif form.changes_matches:
            obj.counted_at = None
            obj.save()
        else:
            obj.save(update_fields=["field", "opens_itself", "highlighted"])
        if "step" in request.POST and form.has_changed():
            messages.success(request, f"Your changes to {obj} are saved.")

    def response_add(
        self, request: HttpRequest, obj: Term, post_url_continue: str | None = None
    ) -> HttpResponse:
        """After a plain Save, go on to the word's page, where it can be opened."""
        response = super().response_add(request, obj, post_url_continue)
        if "_save" in request.POST and "_popup" not in request.POST:
            return redirect("admin:papers_term_change", obj.pk)
        return response

    def response_change(self, request: HttpRequest, obj: Term) -> HttpResponse:
        """Act on the trading panel, which is sent with the word's form so that no edit is lost."""
        if "step" in request.POST:
            return self.change_trading(request, obj.pk)
        if "note" in request.POST and self.has_trading_permission(request):
            self._apply_trading_form(request, obj)
        return super().response_change(request, obj)

    @method_decorator(require_POST)
    def preview(self, request: HttpRequest, pk: int | None = None) -> HttpResponse:
        """Show the form as it was filled in, with what it would match. Save nothing."""
        may_save = self.has_add_permission if pk is None else self.has_change_permission
        if not may_save(request):
            raise PermissionDenied
        term = None if pk is None else self._get_term_or_404(request, pk)
        form = self.get_form(request, term)(request.POST, instance=term)
        with transaction.atomic():
            is_valid = form.is_valid()
        fieldsets: Any = self.get_fieldsets(request, term)
        context = {
            **self.admin_site.each_context(request),
            "title": "Preview, not yet saved",
            "adminform": helpers.AdminForm(form, fieldsets, {}, model_admin=self),
            "errors": helpers.AdminErrorList(form, []),
            "inline_admin_formsets": [],
            "is_popup": False,
            "media": self.media,
            "original": term,
            "preview": is_valid and preview_word(form.instance.as_word()),
        }
        save_url = "../add/" if term is None else "../change/"
        return self.render_change_form(
            request, context, add=not term, change=bool(term), form_url=save_url, obj=term
        )

    def get_deleted_objects(
        self, objs: Sequence[Term] | QuerySet[Term], request: HttpRequest
    ) -> tuple[list[str], dict[str, int], set[str], list[str]]:
        """List only the words, not their many mentions, and protect those with a market record."""
        terms = Term.objects.filter(pk__in=[term.pk for term in objs])
        on_record = terms.filter(Q(stocks__isnull=False) | Q(orders__isnull=False)).distinct()
        protected = [f"The market’s record of {term}. Retire it instead." for term in on_record]
        return [term.name for term in terms], {"words": len(terms)}, set(), protected

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Term]) -> None:
        for term in queryset:
            term.delete()  # One by one, which renews the vocabulary.

    @admin.action(description="Approve for highlighting in abstracts", permissions=["change"])
    def highlight_words(self, request: HttpRequest, terms: QuerySet[Term]) -> None:
        for term in terms.filter(highlighted=False):
            term.highlighted = True
            term.save(update_fields=["highlighted"])
            self.log_change(request, term, "Approved for highlighting.")
            messages.success(request, f"{term} is now highlighted.")

    # Importing

    def import_words(self, request: HttpRequest) -> HttpResponse:
        if not (self.has_add_permission(request) and self.has_change_permission(request)):
            raise PermissionDenied
        form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
        context = {"form": form, "opts": self.opts, "title": "Import words"}
        if form.is_valid():
            words: WordFile = form.cleaned_data["file"]
            tally = self._store_words(request, words, opens=form.cleaned_data["opens"])
            refusals = sorted(words.refusals + tally.refusals, key=lambda refusal: refusal.line)
            context |= {
                "form": UploadForm(),
                "tally": tally,
                "notes": words.notes,
                "refused": len(refusals),
                "refusals": refusals[:MAX_REFUSALS_SHOWN],
            }
        context |= self.admin_site.each_context(request)
        return TemplateResponse(request, "admin/papers/term/import.html", context)

    @transaction.atomic
    def _store_words(self, request: HttpRequest, words: WordFile, *, opens: bool) -> WordTally:
        before = {term.pk: term for term in Term.objects.all()}
        tally = store_words(words.rows, why_forms_are_frozen)
        if not opens:
            opening = [pk for pk, term in before.items() if term.opens_itself]
            Term.objects.exclude(pk__in=opening).update(opens_itself=False)
        for term in Term.objects.all():
            if (old := before.get(term.pk)) is None:
                self.log_addition(request, term, "Imported.")
            elif any(getattr(old, name) != getattr(term, name) for name in TermForm.Meta.fields):
                self.log_change(request, term, "Changed by an import.")
        close_answered_proposals()
        return tally

    # The market

    @admin.action(description="Open for trading", permissions=["trading"])
    def open_words(self, request: HttpRequest, terms: QuerySet[Term]) -> None:
        for term in terms:
            self._take_step(request, term, "open")

    @method_decorator(require_POST)
    def change_trading(self, request: HttpRequest, pk: int) -> HttpResponse:
        if not self.has_trading_permission(request):
            raise PermissionDenied
        self._apply_trading_form(request, self._get_term_or_404(request, pk))
        return redirect("admin:papers_term_change", pk)

    def _apply_trading_form(self, request: HttpRequest, term: Term) -> None:
        """Take the step whose button was pressed. With none, only save the note."""
        form = TradingForm(request.POST)
        for errors in form.errors.values():
            messages.error(request, " ".join(map(str, errors)))
        if form.errors:
            return
        step, note = form.cleaned_data["step"], form.cleaned_data["note"]
        if step:
            self._take_step(request, term, step, note)
        elif Stock.objects.live().filter(term=term).exclude(note=note).update(note=note):
            self.log_change(request, term, f"Changed the note. {note}".strip())

    def _take_step(self, request: HttpRequest, term: Term, step: str, note: str = "") -> None:
        act, done = {
            "open": (partial(open_word, term), "Opened"),
            "halt": (partial(halt_word, term, note), "Halted"),
            "reopen": (partial(reopen_word, term), "Reopened"),
            "retire": (partial(retire_word, term, note), "Retired"),
        }[step]
        try:
            with transaction.atomic():
                act()
                self.log_change(request, term, f"{done}. {note}".strip())
        except MarketError as error:
            messages.error(request, f"{term}: {error}")
        else:
            messages.success(request, f"{done} {term}.")

    def _get_term_or_404(self, request: HttpRequest, pk: int) -> Term:
        if (term := self.get_object(request, str(pk))) is None:
            raise Http404("There is no such word.")
        return term
