"""Up to five words on one chart. The address holds the whole comparison, so it can be shared."""

from collections.abc import Sequence
from decimal import Decimal

from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from markets.display.charts import Series, draw_chart
from markets.display.spreadsheets import csv_response
from markets.reports.comparison import MAX_WORDS, Measure, compare_words
from markets.reports.trends import Period
from markets.status.prices import top_movers
from markets.views.forms import CompareQuery
from papers.catalogue.vocabulary import current_vocabulary
from papers.models import Term


@require_safe
def compare(request: HttpRequest) -> HttpResponse:
    query = CompareQuery(request.GET).read()
    terms, fault = _find_terms(f"{query['words']},{query['add']}")
    if query["add"] and not fault:
        options = {"words": _join(terms), "range": query["range"], "show": query["show"]}
        return redirect(reverse("compare", query=options))

    comparison = compare_words(terms, query["range"])
    series = [
        Series(f"word-{number}", comparison.read(term, query["show"]))
        for number, term in enumerate(terms, 1)
    ]
    context = {
        "query": query,
        "fault": fault,
        "words": _join(terms),
        "lines": [
            (term, one, _join([other for other in terms if other != term]))
            for term, one in zip(terms, series, strict=True)
        ],
        "has_room": len(terms) < MAX_WORDS,
        "chart": draw_chart(comparison.days, series),
        "rows": list(zip(comparison.days, *(one.values for one in series), strict=True))[::-1],
        "periods": Period,
        "measures": Measure,
        "names": sorted(term.name for term in current_vocabulary().terms.values()),
        "suggestion": "" if terms else _join([stock.term for stock in top_movers(3)]),
    }
    return render(request, "markets/compare.html", context)


@require_safe
def compare_csv(request: HttpRequest) -> HttpResponse:
    query = CompareQuery(request.GET).read()
    terms, fault = _find_terms(query["words"])
    if fault or not terms:
        raise BadRequest(fault or "Name the words to compare, as in ?words=agent,galaxy.")
    rows = (
        [p.day, term.name, p.papers, p.mentions, _round(p.rate), _round(p.index), _round(p.price)]
        for term, trend in compare_words(terms, query["range"]).trends.items()
        for p in trend.values()
    )
    head = ["day", "word", "papers", "mentions", "rate", "index", "price"]
    return csv_response("word-trends.csv", head, rows)


def _find_terms(names: str) -> tuple[list[Term], str]:
    """By slug, name or any form; and what was wrong with the rest."""
    terms = current_vocabulary().terms
    known = {form.casefold(): t for t in terms.values() for form in (*t.forms, t.name)} | terms
    found: list[Term] = []
    fault = ""
    for name in filter(None, map(str.strip, names.split(","))):
        term = known.get(name.casefold()) or terms.get(name)
        if term is None:
            fault = f"We do not follow “{name}”. The market page lists all the words that we do."
        elif term not in found:
            found.append(term)
    if len(found) > MAX_WORDS:
        fault = f"A chart holds {MAX_WORDS} words. Remove one to add another."
    return found[:MAX_WORDS], fault


def _join(terms: Sequence[Term]) -> str:
    return ",".join(term.slug for term in terms)


def _round(value: Decimal | None) -> Decimal | None:
    return None if value is None else round(value, 4)
