"""Limit the searches whose cost would grow with the number of papers.

The index finds a word's newest papers without reading the rest. It cannot do so for a prefix, or
for common words that seldom stand in the order asked for.
"""

from dataclasses import replace
from datetime import date

from papers.search.backends import Lookup, current_backend
from papers.search.documents import title_label
from papers.search.expressions import AllOf, AnyOf, Expression, Phrase
from papers.search.lexicon import find_completions
from papers.search.query import Query

# A search reads about so many papers at most.
MOST_READ = 10_000
MOST_ENDINGS = 20


def find_common_endings(query: Query) -> dict[str, list[str]]:
    """Map each common prefix in a query to the words that most often begin with it."""
    prefixes = [term.tokens[-1] for term in query.terms if term.is_prefix]
    return {
        prefix: list(words)[:MOST_ENDINGS]
        for prefix, words in zip(prefixes, map(find_completions, prefixes), strict=True)
        if len(words) > MOST_ENDINGS and sum(words.values()) > MOST_READ
    }


def spell_out(expression: Expression, endings: dict[str, list[str]]) -> Expression:
    """Put whole words in place of prefixes. What is excluded stays excluded in full."""
    match expression:
        case Phrase((*head, last), is_prefix=True):
            for prefix, words in endings.items():
                if last in (prefix, title_label(prefix)):
                    label = last.removesuffix(prefix)
                    whole = dict.fromkeys([prefix, *words])
                    phrase = replace(expression, is_prefix=False)
                    return AnyOf(tuple(replace(phrase, tokens=(*head, label + w)) for w in whole))
        case AnyOf(parts) | AllOf(parts):
            return replace(expression, parts=tuple(spell_out(part, endings) for part in parts))
    return expression


def find_horizon(query: Query, lookup: Lookup) -> date | None:
    """Return the earliest day to search, if there are too many papers to read and then reject."""
    if not query.excluded and not any(t.is_quoted and t.field != "author" for t in query.terms):
        return None
    candidates = replace(lookup, expression=_loosen(lookup.expression), limit=MOST_READ)
    day = current_backend().find_day_beyond(candidates)
    return day if day and day > lookup.since else None


def _loosen(expression: Expression) -> Expression:
    """Return what the index must read: the same words in any order, with nothing excluded."""
    match expression:
        case Phrase((*head, last), is_prefix):
            return AllOf((*(Phrase((token,)) for token in head), Phrase((last,), is_prefix)))
        case AnyOf(parts):
            return AnyOf(tuple(map(_loosen, parts)))
        case AllOf(parts):
            return AllOf(tuple(map(_loosen, parts)))
    return expression
