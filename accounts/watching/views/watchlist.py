"""Show a reader's watches and mutes, and narrow or remove them."""

from dataclasses import dataclass
from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from accounts.lib.views import private
from accounts.models import Kind, Mute, Rule, User, Watch
from accounts.models.watches import MAX_VALUE_LENGTH
from accounts.watching.changes import MAX_RULES, MAX_SEARCHES, adjust_watch
from accounts.watching.feeds import find_feed
from accounts.watching.targets import WatchError, parse_scope
from accounts.watching.watchlists import load_watchlist, title_of, url_of
from papers.catalogue.taxonomy import current_taxonomy
from papers.catalogue.vocabulary import current_vocabulary
from papers.lib.writes import WRITE_ERRORS


@dataclass(frozen=True)
class Row:
    """A watch or a mute, as the watchlist shows it."""

    rule: Rule
    title: str
    url: str
    is_gone: bool  # A curator has removed the word.


class ScopeForm(forms.Form):
    CHOSEN = "chosen"

    where = forms.ChoiceField(
        choices=[
            (Watch.MINE, "In the categories that I watch"),
            (Watch.ALL, "In all of arXiv"),
            (CHOSEN, "In these categories:"),
        ],
        widget=forms.RadioSelect,
    )
    codes = forms.CharField(required=False, max_length=MAX_VALUE_LENGTH)

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if self.errors:
            return data
        # Typing codes and nothing else is as good as choosing the button above them.
        by_codes = data["where"] == self.CHOSEN or self.changed_data == ["codes"]
        try:
            data["scope"] = parse_scope(data["codes"] if by_codes else data["where"])
        except WatchError as error:
            self.add_error("codes", str(error))
        return data


@require_safe
@private
def watchlist(request: HttpRequest, user: User) -> HttpResponse:
    taxonomy, terms = current_taxonomy(), current_vocabulary().terms
    found = load_watchlist(user)
    watches: dict[str, list[Row]] = {kind: [] for kind in Kind.values}
    mutes: list[Row] = []
    for rule in sorted(found.rules, key=lambda rule: rule.name.casefold()):
        is_gone = rule.kind == Kind.WORD and rule.value not in terms
        row = Row(rule, title_of(rule, taxonomy), url_of(rule), is_gone)
        (watches[rule.kind] if isinstance(rule, Watch) else mutes).append(row)
    context = {
        "watches": watches,
        "mutes": mutes,
        "subjects": taxonomy.open_subjects(),
        "words": sorted((term.name for term in terms.values()), key=str.casefold),
        "feed_url": _feed_url(request, user),
        "max_rules": MAX_RULES,
        "max_searches": MAX_SEARCHES,
    }
    return render(request, "accounts/watching/watchlist.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
@private
def change_scope(request: HttpRequest, user: User, watch_id: int) -> HttpResponse:
    watch = get_object_or_404(user.watches.exclude(kind=Kind.CATEGORY), pk=watch_id)
    initial = {"where": watch.scope}
    if watch.scope not in (Watch.MINE, Watch.ALL):
        initial = {"where": ScopeForm.CHOSEN, "codes": watch.scope.replace("+", ", ")}
    form = ScopeForm(request.POST if request.method == "POST" else None, initial=initial)
    if form.is_valid():
        adjust_watch(watch, scope=form.cleaned_data["scope"])
        return redirect("watchlist")
    context = {"form": form, "title": title_of(watch, current_taxonomy())}
    return render(request, "accounts/watching/scope.html", context)


@require_POST
@private
def remove_watch(request: HttpRequest, user: User, watch_id: int) -> HttpResponse:
    name = _delete_rule(user, Watch.objects.filter(pk=watch_id).first())
    return _confirm_removal(request, f"You have stopped watching {name}.")


@require_POST
@private
def remove_mute(request: HttpRequest, user: User, mute_id: int) -> HttpResponse:
    name = _delete_rule(user, Mute.objects.filter(pk=mute_id).first())
    return _confirm_removal(request, f"You have unmuted {name}.")


def _delete_rule(user: User, rule: Watch | Mute | None) -> str:
    """Delete the reader's watch or mute, and return its name. An earlier press may have done so."""
    if rule is None:
        return "it"
    if rule.user_id != user.pk:
        raise Http404
    rule.delete()
    return rule.name


def _confirm_removal(request: HttpRequest, outcome: str) -> HttpResponse:
    if "HX-Request" in request.headers:
        return render(request, "accounts/watching/_removed.html", {"outcome": outcome})
    messages.success(request, outcome)
    return redirect("watchlist")


def _feed_url(request: HttpRequest, user: User) -> str:
    """Return the address of the reader's feed, or nothing if their first cannot be saved now."""
    try:
        return request.build_absolute_uri(find_feed(user).get_absolute_url())
    except WRITE_ERRORS:
        return ""
