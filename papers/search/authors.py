"""Tell which authors a search names, so that their pages can be offered."""

from collections.abc import Sequence

from django.db.models import Count

from papers.models import Author
from papers.search.documents import MAX_NAME_WORDS
from papers.search.expressions import cited_name
from papers.search.query import Query
from papers.search.tokens import respell
from papers.text.names import Name, parse_name

MAX_OFFERED = 5


def find_named_authors(query: Query, paper_ids: Sequence[int]) -> Sequence[Author]:
    """Return the authors of some papers whose name is the whole search, most papers first."""
    terms = [term for term in query.terms if term.field != "cat"]
    if any(term.field in ("title", "abs") for term in terms):
        return []
    typed = parse_name(" ".join(cited_name(t) or t.text.replace("_", " ") for t in terms))
    words = typed.slug.split("-")
    if not (terms and paper_ids) or len(words) > MAX_NAME_WORDS:
        return []
    # The family name may come first or last, and its "ue" may be an umlaut.
    keys = {typed.family_key, *words}
    keys |= {key.replace("ue", "u").replace("oe", "o").replace("ae", "a") for key in keys}
    authors = Author.objects.filter(authorships__paper__in=paper_ids, family_key__in=keys)
    ranked = authors.annotate(papers=Count("authorships")).order_by("-papers", "slug")
    return [author for author in ranked if _has_name(author, typed)][:MAX_OFFERED]


def _has_name(author: Author, typed: Name) -> bool:
    """Tell whether each word typed is in the name. An initial need only fit if it comes first."""
    names = author.slug.split("-") + parse_name(respell(author.name) or author.name).slug.split("-")
    first, *others = typed.slug.split("-")
    return first in (*names, names[0][0]) and all(w in names or len(w) == 1 for w in others)
