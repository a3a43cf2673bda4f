"""Show the work that is related to a pasted text, to some papers or to a tag."""

from django import forms
from django.contrib.auth.views import redirect_to_login
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import get_template
from django.views.decorators.http import require_safe

from accounts.library.finding import find_saved, find_tag_or_404
from accounts.library.saving import count_tags
from accounts.models import User
from papers.arxiv.ids import find_ids
from papers.models import Paper
from papers.search import find_pasted_id
from papers.similarity.neighbours import load_in_order
from papers.similarity.related import MAX_SOURCES, Topic
from papers.views.queries import read_query

PAGE_SIZE = 20
MAX_TEXT = 2500  # It travels in the address, and an abstract has at most 1,920 characters.
MAX_CITATION = 300  # A longer text is a paragraph, even if it cites a paper.
SOURCES_NAMED = 3


class RelatedOptions(forms.Form):
    text = forms.CharField(required=False, max_length=2 * MAX_TEXT)  # A new line is sent as two.
    papers = forms.CharField(required=False, max_length=5000)
    tag = forms.CharField(required=False, max_length=300)


@require_safe
def related_work(request: HttpRequest) -> HttpResponse:
    options = read_query(RelatedOptions(request.GET))
    user = request.user if isinstance(request.user, User) else None
    text, tag = options["text"], ""
    if not options["tag"]:
        cited = len(text) <= MAX_CITATION and find_pasted_id(text)
        sources = _find_papers(cited or options["papers"])
    elif user:
        tag = find_tag_or_404(user, options["tag"])
        sources = list(find_saved(user, tag=tag).values_list("paper", flat=True))
    else:
        return redirect_to_login(request.get_full_path())

    topic = Topic.of_papers(sources) if sources else Topic.of_text(text)
    saved = list(user.saved_papers.values_list("paper", flat=True)) if user else []
    page = Paginator(topic.rank(without=saved), PAGE_SIZE).get_page(request.GET.get("page"))
    papers = load_in_order(list(page), Paper.objects.all())
    shared = topic.find_shared(list(page))
    note = get_template("accounts/related/_note.html")
    context = {
        "text": text,
        "max_text": MAX_TEXT,
        "tag": tag,
        "tags": count_tags(user) if user else [],
        "sources": load_in_order(sources[:SOURCES_NAMED], Paper.objects.all()),
        "further_sources": len(sources[SOURCES_NAMED:MAX_SOURCES]),
        "unused_sources": len(sources[MAX_SOURCES:]),
        "page": page,
        "papers": papers,
        "notes": {p.pk: note.render({"paper": p, "shared": shared[p.pk]}) for p in papers},
    }
    return render(request, "accounts/related/related.html", context)


def _find_papers(text: str) -> list[int]:
    ids = find_ids(text)
    found = dict(Paper.objects.visible().filter(arxiv_id__in=ids).values_list("arxiv_id", "pk"))
    if text and not found:
        raise Http404("We do not hold that paper. Paste its abstract instead.")
    return [found[arxiv_id] for arxiv_id in ids if arxiv_id in found]
