"""Serve Atom feeds of a category, a word, an author or a search."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, time
from urllib.parse import urlencode

from django.conf import settings
from django.core.exceptions import BadRequest
from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.cache import get_conditional_response, patch_cache_control
from django.utils.encoding import escape_uri_path
from django.views.decorators.http import require_safe

from papers.catalogue.authors import find_author
from papers.catalogue.selectors import select_papers
from papers.catalogue.taxonomy import current_taxonomy
from papers.catalogue.vocabulary import current_vocabulary
from papers.display.atom import NEVER, Entry, feed_response, first_authors
from papers.lib.responses import cached_response, digest
from papers.models import Paper
from papers.search import QueryError, clean_query, matching_ids
from papers.views.authors import read_narrowing

# A feed holds its two newest days whole, so that a reader who polls daily misses nothing.
MIN_ENTRIES = 50
MAX_ENTRIES = 3000
MAX_AUTHORS = 50
CACHE_SECONDS = 900

SUBTITLE = "New papers from arXiv, typeset properly."
DEMO_SUBTITLE = "Invented papers, for a demonstration."


@require_safe
def category_feed(request: HttpRequest, code: str = "") -> HttpResponse:
    subjects = current_taxonomy().find_all(code) if code else []
    if code and not subjects:
        raise Http404(f"arXiv has no archive or category “{code[:60]}”.")
    categories = {c for subject in subjects for c in subject.categories}
    papers = select_papers(categories=categories)
    if not subjects:
        return _respond(request, "All of arXiv", reverse("all-papers"), papers)
    page = reverse("listing", args=["+".join(subject.code for subject in subjects)])
    title = " + ".join(subject.name for subject in subjects)
    if request.GET.get("cross") != "hide":
        return _respond(request, title, page, papers)
    own = papers.filter(primary_category__in=categories)
    title = f"{title}, without cross-lists"
    return _respond(request, title, f"{page}?cross=hide", own, cross="hide")


@require_safe
def word_feed(request: HttpRequest, slug: str) -> HttpResponse:
    term = current_vocabulary().terms.get(slug)
    if term is None:
        raise Http404("There is no such word.")
    title = f"Papers that mention “{term.name}”"
    return _respond(request, title, term.get_absolute_url(), select_papers(term=term))


@require_safe
def author_feed(request: HttpRequest, slug: str) -> HttpResponse:
    author = find_author(slug)
    if author is None:
        raise Http404("We hold no papers under that name.")
    narrowing = read_narrowing(request.GET)
    title = f"Papers by {author.name} {narrowing}".strip()
    page = reverse("author", args=[author.slug], query=narrowing.query)
    return _respond(request, title, page, narrowing.papers_by(author), **narrowing.query)


@require_safe
def search_feed(request: HttpRequest) -> HttpResponse:
    try:
        query = clean_query(request.GET.get("q", ""))
    except QueryError as error:
        raise BadRequest(str(error)) from None
    papers = select_papers().filter(pk__in=matching_ids(query, limit=MAX_ENTRIES))
    page = reverse("search", query={"q": query})
    return _respond(request, f"Search: {query}", page, papers, q=query)


def _respond(
    request: HttpRequest, title: str, page: str, papers: QuerySet[Paper], **query: str
) -> HttpResponse:
    """Answer with a 304 or a cached copy where possible, before any paper's text is read."""
    revisions = _choose_entries(papers)
    path = escape_uri_path(request.path) + (f"?{urlencode(query)}" if query else "")
    etag = f'W/"{digest((settings.SITE_URL, path, title, revisions))}"'

    def build() -> HttpResponse:
        return feed_response(
            _load_entries(list(revisions)),
            site_url=settings.SITE_URL,
            title=f"{title} · Peer Revenue",
            page=page,
            path=path,
            subtitle=DEMO_SUBTITLE if settings.DEMO else SUBTITLE,
        )

    # Ids and revisions can repeat in a restored database, but the taxonomy's version cannot.
    state = etag, current_taxonomy().version
    response = get_conditional_response(request, etag) or cached_response(request, state, build)
    response["ETag"] = etag
    patch_cache_control(response, public=True, max_age=CACHE_SECONDS)
    return response


def _choose_entries(papers: QuerySet[Paper]) -> dict[int, int]:
    """Return the id and revision of each paper that belongs in the feed, in order."""
    newest = papers.values_list("listed_on", flat=True).first()
    if newest is None:
        return {}
    # `day` is the copy of the listing day that `select_papers` sorts by, and so can seek in.
    before = papers.filter(Q(day__lt=newest)).values_list("listed_on", flat=True).first()
    rows = papers.values_list("pk", "revision")
    two_days = dict(rows.filter(Q(day__gte=before or newest))[:MAX_ENTRIES])
    return two_days if len(two_days) >= MIN_ENTRIES else dict(rows[:MIN_ENTRIES])


def _load_entries(ids: Sequence[int]) -> Iterator[Entry]:
    authors = first_authors(ids, MAX_AUTHORS)
    papers = Paper.objects.defer("abstract", "authors", "counted_prose").in_bulk(ids)
    return (_make_entry(papers[pk], authors[pk]) for pk in ids if pk in papers)


def _make_entry(paper: Paper, authors: list[str]) -> Entry:
    title = paper.title_text or "Untitled"
    published = datetime.combine(paper.listed_on, time.min, UTC)
    return Entry(
        paper,
        title=f"Withdrawn: {title}" if paper.withdrawn else title,
        authors=authors,
        published=published,
        updated=max(published, paper.revised_at or NEVER),
        summary=paper.abstract_text,
        html=paper.abstract_html.replace(' href="/', f' href="{settings.SITE_URL}/'),
        pdf_url="" if settings.DEMO else paper.pdf_url,
    )
