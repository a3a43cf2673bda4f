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
    Results,
    clean_query,
    find_pasted_id,
    find_pasted_paper,
    parse_query,
)
from papers.search.authors import find_named_authors
from papers.search.cards import build_result_cards, papers_for_results
from papers.search.close import CloseMatches
from papers.search.marking import Marker
from papers.search.narrowing import list_categories, list_periods
from papers.search.results import WINDOW
from papers.views.queries import DayField, read_query

PAGE = 20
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
        results = Results(query, by_date=options["sort"] == "date", bounded=True, with_close=True)
        context |= _show(results, text, options["page"] or 1, options["category"])
    return render(request, "papers/search.html", context)


def _show(results: Results, text: str, page: int, chosen: list[Subject]) -> dict[str, object]:
    query, start = results.query, (page - 1) * PAGE
    papers = results.papers(start, start + PAGE + 1, papers_for_results())
    papers, has_more = papers[:PAGE], len(papers) > PAGE
    exact = max(results.count - start, 0)
    close = results.close if exact < PAGE else CloseMatches()
    cards = build_result_cards(papers, Marker(query, close.words))
    sample = results.sample + close.ids[:PAGE]
    kept = ""
    with suppress(QueryError):
        kept = clean_query(str(query))
    return {
        "results": results,
        "has_matches": bool(sample),
        "papers": papers,
        "exact_cards": cards[:exact],
        "close_cards": cards[exact:],
        "repairs": close.repairs,
        "respelt": re.sub(r"[^\W_]+", lambda word: close.repairs.get(word[0], word[0]), text),
        "authors": find_named_authors(query, results.sample) if page == 1 else [],
        "categories": dict.fromkeys(
            [*(chosen if len(chosen) == 1 else []), *list_categories(sample)]
        ),
        "periods": list_periods(),
        "problems": query.problems,
        "query": kept,
        "earlier": results.cut_at and results.cut_at - calendar.DAY,
        "previous_page": page - 1,
        "next_page": page + 1 if has_more and page < LAST_PAGE else None,
        "is_cut_short": has_more and page == LAST_PAGE,
    }
