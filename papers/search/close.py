"""Find the close matches of a search: papers with most of its plain words, in any ending.

The index gives the papers that have most of the rarer words, and those few are then scored.
Quotes, fields, prefixes and exclusions must still match.
"""

from collections.abc import Sequence, Set
from dataclasses import dataclass, field, replace

from papers.models import Paper
from papers.search.backends import Lookup, current_backend
from papers.search.expressions import build_expression, cited_name, spellings
from papers.search.lexicon import Lexicon, Word
from papers.search.query import Query, Term
from papers.search.scoring import order_by_score
from papers.search.spelling import find_spelling, guess_token
from papers.search.tokens import STOP_WORDS, tokenise
from papers.text.folding import fold
from papers.text.names import parse_name

MAX_CLOSE = 100
CANDIDATES = 200
MAX_WORDS = 16  # The rarest are looked for.
MAY_BE_A_SLIP = 3  # A word in no more papers may be their authors' slip too.
MAX_REPAIRS = 4
READ_FOR_SPELLING = 20
FILLER = STOP_WORDS | {"al", "et", "i", "me", "my", "you"}


@dataclass(frozen=True)
class CloseMatches:
    ids: list[int] = field(default_factory=list)  # Best first.
    words: list[Word] = field(default_factory=list)
    repairs: dict[str, str] = field(default_factory=dict)  # What each misspelt word was read as.


def find_close_matches(query: Query, lookup: Lookup, exact: Set[int]) -> CloseMatches:
    """Find a query's close matches, within the days and papers of its lookup."""
    plain = Query([clause for clause in query.clauses if all(map(_is_plain, clause))])
    if not plain:
        return CloseMatches()
    firm = Query([c for c in query.clauses if c not in plain.clauses], query.excluded)
    lookup = replace(lookup, expression=build_expression(firm), limit=CANDIDATES + len(exact))
    words, guesses = _choose_words(plain.terms, ends_search=plain.terms[-1:] == query.terms[-1:])
    weights = current_backend().find_sharing(words, lookup) if words else {}
    if not weights and any(term.field != "cat" for term in firm.terms):
        weights = {hit.paper_id: 0 for hit in current_backend().find(lookup)}

    papers = Paper.objects.visible().filter(pk__in=weights.keys() - exact)
    newest = list(papers.order_by("-pk").values_list("pk", flat=True))
    best = order_by_score(newest, words, weights)[:MAX_CLOSE]
    return CloseMatches(best, words, _spell_guesses(guesses, best[:READ_FOR_SPELLING]))


def _is_plain(part: Term | Query) -> bool:
    return isinstance(part, Term) and not (part.field or part.is_quoted or part.is_prefix)


def _choose_words(terms: Sequence[Term], *, ends_search: bool) -> tuple[list[Word], dict[str, str]]:
    """Return the words to look for, in the order typed, and the token guessed for each slip."""
    typed = list(dict.fromkeys(token for term in terms for token in _list_tokens(term)))
    typed = [token for token in typed if token not in FILLER] or typed
    joined = [run[0] for term in terms for run in spellings(term)[1:] if len(run) == 1]
    lexicon = Lexicon([*typed, *joined])

    guesses, meant = {}, {}
    rare = sorted((t for t in typed if lexicon.count(t) <= MAY_BE_A_SLIP), key=lexicon.count)
    for token in rare[:MAX_REPAIRS]:
        word = find_spelling(token, (term.text for term in terms)) or token
        is_last = ends_search and token == typed[-1]
        if lexicon.count(token) and not word.islower():  # A rare name or acronym, and no slip.
            continue
        if guess := guess_token(fold(word), lexicon.family(token), is_last=is_last):
            guesses[word] = meant[token] = guess
    tokens = [each for token in [*typed, *joined] for each in (token, meant.get(token, token))]
    words = (Lexicon(tokens) if meant else lexicon).gather_words(tokens)
    rarest = sorted(words, key=lambda word: word.share)[:MAX_WORDS]
    return [word for word in words if word in rarest], guesses


def _list_tokens(term: Term) -> Sequence[str]:
    """Return a term's tokens. Of a cited name, only the family name tells anything."""
    return tokenise(parse_name(cited_name(term)).family) if term.name else term.tokens


def _spell_guesses(guesses: dict[str, str], paper_ids: Sequence[int]) -> dict[str, str]:
    """Spell each guess as the papers found do. One that none of them has made no difference."""
    columns = ("title_text", "abstract_text", "authors", "comments_text")
    rows = Paper.objects.filter(pk__in=paper_ids).values_list(*columns)  # Read only if needed.
    return {
        typed: spelling.lower() if spelling.istitle() and typed.islower() else spelling
        for typed, token in guesses.items()
        if (spelling := find_spelling(token, map(" ".join, rows)))
    }
