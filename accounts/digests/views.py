"""Show a reader's digest settings and preview, and unsubscribe them."""

from csp.constants import UNSAFE_INLINE
from csp.decorators import csp_update
from django.contrib import messages
from django.core.paginator import Paginator
from django.forms import model_to_dict
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods, require_safe

from accounts.digests import subscriptions
from accounts.digests.choosing import load_readers
from accounts.digests.composing import PREVIEW_KEY
from accounts.digests.forms import DigestForm, RangeForm
from accounts.digests.previews import choose_preview, preview_digest
from accounts.identity.links import find_unsubscriber
from accounts.lib.views import private
from accounts.models import Frequency, User
from papers.models import Paper
from papers.similarity.neighbours import load_in_order
from papers.views.listings import next_listing_at
from papers.views.queries import read_query

PAPERS_IN_A_PAGE = 300


@private
def digest_settings(request: HttpRequest, user: User) -> HttpResponse:
    subscription = subscriptions.find_subscription(user)
    initial = model_to_dict(subscription, subscriptions.SETTINGS)
    form = DigestForm(request.POST or None, initial=initial)
    if form.is_valid():
        subscriptions.change_subscription(user, **form.cleaned_data)
        messages.success(request, "Your settings are saved.")
        return redirect("digest-settings")
    context = {
        "form": form,
        "next_digest": subscriptions.describe_next_digest(user, subscription),
        "next_listing_at": next_listing_at(),
        "has_watches": user.watches.exists(),
    }
    return render(request, "accounts/settings/digest.html", context)


@require_safe
@csp_update({"style-src": [UNSAFE_INLINE]})  # Mail programs heed no other kind.
@private
def preview(request: HttpRequest, user: User) -> HttpResponse:
    mail = preview_digest(user)
    if mail is None:
        messages.info(request, "No recent paper matches your watchlist, so there is no preview.")
        return redirect("digest-settings")
    if request.GET.get("part") == "text":
        return HttpResponse(mail.body, content_type="text/plain; charset=utf-8")
    return HttpResponse(mail.html)


@require_safe
@private
def digest_papers(request: HttpRequest, user: User, name: str) -> HttpResponse:
    """List the papers that a digest had no room for, in its order."""
    query = read_query(RangeForm(request.GET))
    if name == PREVIEW_KEY:
        [reader] = load_readers([subscriptions.find_subscription(user)])
        paper_ids = choose_preview(reader)[0].paper_ids
    elif digest := user.digests.filter(key=name).first():
        paper_ids = digest.paper_ids
    else:
        raise Http404("That digest is over a month old, or went to another account.")
    wanted = paper_ids[query["start"] : query["stop"]]
    page = Paginator(wanted, PAPERS_IN_A_PAGE).get_page(request.GET.get("page"))
    papers = load_in_order(list(page), Paper.objects.visible().for_cards())
    return render(request, "accounts/digest/papers.html", {"page": page, "papers": papers})


@csrf_exempt  # Mail providers post here on the reader's behalf (RFC 8058). The link is the proof.
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def unsubscribe(request: HttpRequest, token: str) -> HttpResponse:
    """Show the form on GET and unsubscribe on POST, since mail scanners open every link."""
    user = find_unsubscriber(token)
    if user is None:
        raise Http404(
            "That link is incomplete, or its account has another address now or has been deleted. "
            "You can turn digests off in your settings."
        )
    if request.method == "POST":
        subscriptions.change_subscription(user, frequency=Frequency.OFF)
    is_off = subscriptions.find_subscription(user).frequency == Frequency.OFF
    return render(request, "accounts/digest/unsubscribe.html", {"is_off": is_off})
