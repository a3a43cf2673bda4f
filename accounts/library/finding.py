"""Filter and order a library, the same way for its page, its exports and the API."""

from django.db.models import Count
from django.http import Http404

from accounts.lib.tags import spell_tag
from accounts.library.saving import clean_text
from accounts.library.searching import search_papers
from accounts.models import Tag, User
from accounts.models.library import SavedPaperQuerySet
from papers.arxiv.ids import parse_id
from papers.catalogue.taxonomy import Subject, current_taxonomy
from papers.models import Filing, Paper

ORDERS = {
    "saved": ("-id",),
    "newest": ("-paper__listed_on", "-paper__arxiv_id"),
    "oldest": ("paper__listed_on", "paper__arxiv_id"),
}


def find_saved(
    user: User,
    *,
    q: str = "",
    tag: str = "",
    untagged: bool = False,
    category: str = "",
    order: str = "",
) -> SavedPaperQuerySet:
    saved = user.saved_papers.visible()
    if q := clean_text(q):
        papers = Paper.objects.filter(saves__user=user)
        saved = saved.filter(paper__in=search_papers(q, papers, _list_own_words(user)))
    if tag:
        saved = saved.tagged(spell_tag(user, clean_text(tag)))
    if untagged:
        saved = saved.untagged()
    if category:
        saved = saved.filed_in(current_taxonomy().canonical(clean_text(category)))
    return saved.order_by(*ORDERS[order or "saved"])


def count_categories(user: User) -> list[tuple[Subject, int]]:
    """Count the library's papers in each category, the largest first."""
    filings = Filing.objects.filter(paper__saves__user=user, paper__hidden=False)
    counts = filings.values_list("category").annotate(n=Count("pk")).order_by("-n", "category")
    taxonomy = current_taxonomy()
    return [(subject, papers) for code, papers in counts if (subject := taxonomy.find(code))]


def find_paper(reference: str) -> Paper | None:
    """Return the paper that an id or a link names, if readers may see it."""
    parsed = parse_id(reference)
    return Paper.objects.visible().filter(arxiv_id=parsed[0]).first() if parsed else None


def find_tag_or_404(user: User, text: str) -> str:
    """Return a tag as this reader's library spells it."""
    tag = spell_tag(user, clean_text(text))
    if not user.saved_papers.tagged(tag).exists():
        raise Http404(f"No paper in your library has the tag “{tag[:60]}”.")
    return tag


def _list_own_words(user: User) -> list[tuple[int, str]]:
    """List a reader's notes and tags, each with its paper's id."""
    return [
        *user.saved_papers.exclude(note="").values_list("paper", "note"),
        *Tag.objects.filter(saved__user=user).values_list("saved__paper", "name"),
    ]
