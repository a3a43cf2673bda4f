"""A paper's own page."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from papers.arxiv.ids import parse_id
from papers.models import Paper
from papers.taxonomy import current_taxonomy
from papers.vocabulary import current_vocabulary


@require_safe
def paper(request: HttpRequest, arxiv_id: str) -> HttpResponse:
    parsed = parse_id(arxiv_id)
    if parsed is None:
        raise Http404(f"“{arxiv_id}” is not an arXiv id. One looks like 2608.01234.")
    found = Paper.objects.visible().filter(arxiv_id=parsed[0]).first()
    if found is None:
        raise Http404("We do not hold that paper.")
    if arxiv_id != found.arxiv_id:
        return redirect(found)
    taxonomy, vocabulary = current_taxonomy(), current_vocabulary()
    slugs = sorted(vocabulary.matcher.find(found.prose))
    context = {
        "paper": found,
        "authors": list(found.authorships.select_related("author")),
        "categories": list(dict.fromkeys(map(taxonomy.find, found.categories))),
        "terms": [vocabulary.terms[slug] for slug in slugs],
    }
    return render(request, "papers/paper.html", context)
