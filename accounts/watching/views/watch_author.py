"""Preview the papers that a typed name matches, before it is watched."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from accounts.lib.views import private
from accounts.models import Kind, User
from accounts.watching.authors import find_spellings, papers_by
from accounts.watching.buttons import describe_button
from accounts.watching.targets import WatchError, find_target
from accounts.watching.watchlists import load_watchlist

PAPERS_SHOWN = 10
SPELLINGS_SHOWN = 20


@require_safe
@private
def preview_author(request: HttpRequest, user: User) -> HttpResponse:
    template = "accounts/watching/author.html"
    typed = request.GET.get("name", "")
    if not typed.strip():
        return render(request, template)
    try:
        target = find_target(Kind.AUTHOR, typed)
    except WatchError as error:
        return render(request, template, {"typed": typed, "error": error}, status=400)

    watchlist = load_watchlist(user)
    button = describe_button(target, watchlist)
    initials = button.watch.initials if button.watch else target.has_initials
    if chosen := request.GET.get("initials"):
        initials = chosen == "yes"
    muted = {mute.value for mute in watchlist.mutes if mute.kind == Kind.AUTHOR}
    spellings = find_spellings(target)
    others = [s for s in spellings if not s.is_exact and s.author.slug not in muted]
    matched = [s for s in spellings if s.is_exact] + (others if initials else [])
    papers = papers_by(matched)
    context = {
        "typed": typed,
        "button": button,
        "initials": initials,
        "others": others[:SPELLINGS_SHOWN],
        "more_others": len(others[SPELLINGS_SHOWN:]),
        "papers": papers[:PAPERS_SHOWN],
        "total": papers.count(),
    }
    return render(request, template, context)
