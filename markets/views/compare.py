"""Keep the addresses of the page that compared words, whose place Trends has taken."""

from decimal import Decimal

from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_safe

from markets.display.spreadsheets import csv_response
from markets.reports.comparison import MAX_WORDS, compare_words
from markets.views.forms import CompareQuery
from papers.catalogue.vocabulary import current_vocabulary
from papers.models import Term


@require_safe
def compare(request: HttpRequest) -> HttpResponse:
    query = CompareQuery(request.GET).read()
    terms = current_vocabulary().terms
    slugs = filter(None, map(str.strip, f"{query['words']},{query['add']}".split(",")))
    names = [terms[slug].name if slug in terms else slug for slug in slugs]
    return redirect(reverse("trends", query={"q": ",".join(names)} if names else None))


@require_safe
def compare_csv(request: HttpRequest) -> HttpResponse:
    query = CompareQuery(request.GET).read()
    terms = _find_terms(query["words"])
    if not 1 <= len(terms) <= MAX_WORDS:
        raise BadRequest(f"Name up to {MAX_WORDS} words to compare, as in ?words=agent,galaxy.")
    rows = (
        [p.day, term.name, p.papers, p.mentions, _round(p.rate), _round(p.index), _round(p.price)]
        for term, trend in compare_words(terms, query["range"]).items()
        for p in trend
    )
    head = ["day", "word", "papers", "mentions", "rate", "index", "price"]
    return csv_response("word-trends.csv", head, rows)


def _find_terms(names: str) -> list[Term]:
    """Find words by slug, name or any form."""
    terms = current_vocabulary().terms
    known = {form.casefold(): t for t in terms.values() for form in (*t.forms, t.name)} | terms
    found = []
    for name in filter(None, map(str.strip, names.split(","))):
        if not (term := known.get(name.casefold()) or terms.get(name)):
            raise BadRequest(f"We do not follow “{name}”. The market page lists all that we do.")
        found.append(term)
    return list(dict.fromkeys(found))


def _round(value: Decimal | None) -> Decimal | None:
    return None if value is None else round(value, 4)
