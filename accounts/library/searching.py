"""Search any set of papers, together with what readers have written about them."""

import re
from collections.abc import Iterable

from django.core.exceptions import ValidationError
from django.db.models import QuerySet

from papers.arxiv.ids import find_ids
from papers.models import Paper
from papers.search import matching_ids
from papers.search.tokens import tokenise
from papers.text.folding import fold

MAX_WORDS = 12

_TERM = re.compile(r'[^\s"]*"[^"]*"?|\S+')
_QUOTES = str.maketrans(dict.fromkeys("“”„", '"'))


def search_papers(
    text: str, papers: QuerySet[Paper], notes: Iterable[tuple[int, str]] = ()
) -> set[int]:
    """Return the ids of the papers that a search finds. `notes` pairs paper ids with more text.

    It finds what the site's search would, and also papers that have each word or quoted phrase
    somewhere, even in a note or as part of a longer word.
    """
    terms = _TERM.findall(text.translate(_QUOTES))
    ids = find_ids(text)
    found = set(papers.filter(arxiv_id__in=ids).values_list("pk", flat=True))
    if len(terms) > MAX_WORDS:
        if ids:  # A pasted citation.
            return found
        raise ValidationError(f"Search for at most {MAX_WORDS} words, or put them in quotes.")
    folded = [(paper_id, _fold(note)) for paper_id, note in notes]
    rows = papers.values_list("pk", "arxiv_id", "title_text", "abstract_text")
    texts = {pk: "\n".join(parts).lower() for pk, *parts in rows.iterator()}
    matches = [_match_term(term, papers, texts, folded) for term in terms] or [set()]
    return found | set.intersection(*matches) | set(matching_ids(text, among=papers))


def _match_term(
    term: str, papers: QuerySet[Paper], texts: dict[int, str], notes: list[tuple[int, str]]
) -> set[int]:
    is_phrase, words = '"' in term, " ".join(term.replace('"', "").split())
    found = set(matching_ids(f"{term}*" if term.isalpha() else term, among=papers))
    if not is_phrase:
        found |= {pk for pk, text in texts.items() if words.lower() in text}
    spellings = _fold(words).split("\n")
    return found | {pk for pk, note in notes if any(s.strip() and s in note for s in spellings)}


def _fold(text: str) -> str:
    """Spell a text twice: without case and accents, and as the site's search cuts it into words."""
    return f"{' '.join(fold(text).split())}\n {' '.join(tokenise(text))} "
