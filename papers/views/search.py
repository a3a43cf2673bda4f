"""The search page."""

from contextlib import suppress

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers

from papers.arxiv import calendar
from papers.search import (
    MAX_LENGTH,
    Query,
    QueryError,
    Results,
    clean_query,
    find_pasted_id,
    find_pasted_paper,
    parse_query,
)
from papers.search.cards import build_result_cards, papers_for_results
from papers.search.results import WINDOW
from papers.views.queries import DayField, read_query

PAGE = 20
LAST_PAGE = WINDOW // PAGE


class SearchOptions(forms.Form):
    sort = forms.ChoiceField(required=False, choices=[("relevance", ""), ("date", "")])
    since = DayField(required=False)
    until = DayField(required=False)
    page = forms.IntegerField(required=False, min_value=1, max_value=LAST_PAGE)


@require_safe
@vary_on_headers("HX-Request")
def search(request: HttpRequest) -> HttpResponse:
    text = request.GET.get("q", "")
    options = read_query(SearchOptions(request.GET))
    context = {"text": text.replace("\0", " "), "options": options, "max_length": MAX_LENGTH}

    paper = find_pasted_paper(text)
    if arxiv_id := paper.arxiv_id if paper else find_pasted_id(text):
        # A reader who is still typing may be one digit short, so only Enter leaves the page.
        if "HX-Request" not in request.headers:
            return redirect("paper", arxiv_id)
        context |= {"arxiv_id": arxiv_id, "pasted": [paper] if paper else []}
    elif text.strip():
        query = parse_query(text)
        if query:
            query.narrow(options["since"], options["until"])
        context |= _find(query, options["sort"] == "date", options["page"] or 1)
    return render(request, "papers/search.html", context)


def _find(query: Query, by_date: bool, page: int) -> dict[str, object]:
    results = Results(query, by_date=by_date, bounded=True)
    if not (results.count or results.cut_at) and (completed := query.completed()):
        wider = Results(completed, by_date=by_date, bounded=True)
        results = wider if wider.count else results
    papers = results.papers((page - 1) * PAGE, page * PAGE, papers_for_results())
    has_more = results.has_more_than_counted or results.count > page * PAGE
    kept = ""
    with suppress(QueryError):
        kept = clean_query(str(results.query))
    return {
        "results": results,
        "papers": papers,
        "cards": build_result_cards(papers, results.query),
        "problems": query.problems,
        "unfinished": query.terms[-1].text if results.query is not query else "",
        "query": kept,
        "earlier": results.cut_at and results.cut_at - calendar.DAY,
        "previous_page": page - 1,
        "next_page": page + 1 if has_more and page < LAST_PAGE else None,
        "is_cut_short": has_more and page == LAST_PAGE,
    }
