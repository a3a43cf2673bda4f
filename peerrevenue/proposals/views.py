"""Rising words, and proposing one."""

from collections.abc import Mapping
from typing import NamedTuple

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from accounts.identity.pending_actions import survives_sign_in
from accounts.models import User
from markets.display.charts import draw_sparkline
from papers.catalogue.term_validation import MAX_LENGTH
from papers.models import Paper, RisingWord
from papers.rising.detection import MIN_LISTINGS
from papers.rising.showing import load_examples
from peerrevenue.models import MAX_REASON_LENGTH
from peerrevenue.proposals.nominations import nominations_of, propose_word

OWN_SHOWN = 10
SMOOTHING = 5  # A week of listings, since one alone is mostly noise.


class Row(NamedTuple):
    word: RisingWord
    examples: list[Paper]
    is_proposed: bool

    @property
    def line(self) -> str:
        rates = self.word.rates
        ends = range(min(SMOOTHING, len(rates)), len(rates) + 1)
        return draw_sparkline([sum(rates[:end][-SMOOTHING:]) for end in ends])


@require_safe
def rising(request: HttpRequest) -> HttpResponse:
    return _show(request)


@survives_sign_in("peerrevenue.views.rising.propose")
def propose(request: HttpRequest, user: User, data: Mapping[str, str]) -> HttpResponse:
    try:
        nomination = propose_word(user, data.get("word", ""), data.get("reason", ""))
    except ValidationError as error:
        return _show(request, error=" ".join(error.messages), typed=data)
    messages.success(request, f"Thank you. The curators will look at “{nomination.proposal}”.")
    return redirect("rising")


def _show(
    request: HttpRequest, error: str = "", typed: Mapping[str, str] | None = None
) -> HttpResponse:
    words = list(RisingWord.objects.shown())
    own, proposed = [], set()
    if (user := request.user).is_authenticated:
        own = list(nominations_of(user)[:OWN_SHOWN])
        among_these = nominations_of(user).filter(proposal__key__in=[word.key for word in words])
        proposed = set(among_these.values_list("proposal__key", flat=True))
    examples = load_examples(words)
    rows = [Row(word, examples[word.key], word.key in proposed) for word in words]
    context = {
        "day": words[0].day if words else None,
        "sure": [row for row in rows if row.word.is_beyond_chance],
        "unsure": [row for row in rows if not row.word.is_beyond_chance],
        "own": own,
        "error": error,
        "typed": typed,
        "limits": {"word": MAX_LENGTH, "reason": MAX_REASON_LENGTH, "listings": MIN_LISTINGS},
    }
    return render(request, "rising/rising.html", context, status=422 if error else 200)
