"""Show the field picker, where a reader watches several categories at once."""

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from accounts.lib.views import private
from accounts.models import Kind, User
from accounts.watching.changes import add_watch
from accounts.watching.fields import list_fields
from accounts.watching.targets import WatchError, find_target
from accounts.watching.watchlists import Watchlist, load_watchlist


def offer_fields(request: HttpRequest, watchlist: Watchlist) -> HttpResponse:
    context = {
        "fields": list_fields(),
        "watched": watchlist.subject_codes,
        "is_new_reader": not watchlist.watches,
    }
    return render(request, "accounts/watching/fields.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
@private
def pick_fields(request: HttpRequest, user: User) -> HttpResponse:
    if request.method != "POST":
        return offer_fields(request, load_watchlist(user))
    try:
        targets = [find_target(Kind.CATEGORY, code) for code in request.POST.getlist("subject")]
        if not targets:
            raise WatchError("Open a field and tick at least one category.")
        is_new_reader = not user.watches.exists() and not user.saved_papers.exists()
        with transaction.atomic():
            for target in dict.fromkeys(targets):
                add_watch(user, target)
    except WatchError as error:
        messages.error(request, str(error))
        return redirect("watch-fields")
    return redirect("welcome" if is_new_reader else "front")
