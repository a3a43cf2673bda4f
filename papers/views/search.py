"""Show the search page."""

import re
from contextlib import suppress

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers

from papers.arxiv import calendar
from papers.catalogue.taxonomy import Subject, current_taxonomy
from papers.search import (
    MAX_LENGTH,
    QueryError,
    clean_query,
    find_pasted_id,
    find_pasted_paper,
    parse_query,
)
from papers.search.page import PAGE, ResultsPage, find_page
from papers.search.query import Query
from papers.search.results import WINDOW
from papers.views.queries import DayField, read_query

LAST_PAGE = WINDOW // PAGE


class SearchOptions(forms.Form):
    sort = forms.ChoiceField(required=False, choices=[("relevance", ""), ("date", "")])
    since = DayField(required=False)
    until = DayField(required=False)
    page = forms.IntegerField(required=False, min_value=1, max_value=LAST_PAGE)
    category = forms.CharField(required=False, max_length=2000)

    def clean_category(self) -> list[Subject]:
        codes = self.cleaned_data["category"].replace("+", " ").split()
        subjects = list(map(current_taxonomy().find, codes))
        if None in subjects:
            raise forms.ValidationError("arXiv has no such archive or category.")
        return list(dict.fromkeys(filter(None, subjects)))


@require_safe
@vary_on_headers("HX-Request")
def search(request: HttpRequest) -> HttpResponse:
    text = request.GET.get("q", "")
    options = read_query(SearchOptions(request.GET))
    context = {
        "text": text.replace("\0", " "),
        "options": options,
        "chosen": "+".join(subject.code for subject in options["category"]),
        "max_length": MAX_LENGTH,
    }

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
            query.keep_to(subject.code for subject in options["category"])
        number = options["page"] or 1
        page = find_page(query, number, by_date=options["sort"] == "date")
        context |= _show(page, number, query, text, options["category"])
    return render(request, "papers/search.html", context)


def _show(
    page: ResultsPage, number: int, query: Query, text: str, chosen: list[Subject]
) -> dict[str, object]:
    kept = ""
    with suppress(QueryError):
        kept = clean_query(str(query))
    return {
        "results": page,
        "respelt": re.sub(r"[^\W_]+", lambda word: page.repairs.get(word[0], word[0]), text),
        "categories": dict.fromkeys([*(chosen if len(chosen) == 1 else []), *page.categories]),
        "problems": query.problems,
        "query": kept,
        "earlier": page.cut_at and page.cut_at - calendar.DAY,
        "previous_page": number - 1,
        "next_page": number + 1 if page.has_next and number < LAST_PAGE else None,
        "is_cut_short": page.has_next and number == LAST_PAGE,
    }
