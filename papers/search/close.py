"""Find the close matches of a search: papers with most of its plain words, in any ending.

The index gives the papers that have most of the rarer words. Those few are then scored here by
BM25, the same way for both databases. Quotes, fields, prefixes and exclusions must still match.
"""

from collections import Counter
from collections.abc import Sequence, Set
from dataclasses import dataclass, field, replace
from itertools import pairwise

from papers.models import Paper
from papers.search.backends import Lookup, current_backend
from papers.search.expressions import build_expression, spellings
from papers.search.lexicon import Lexicon, Word
from papers.search.query import Query, Term
from papers.search.spelling import find_spelling, guess_token
from papers.search.tokens import STOP_WORDS, tokenise
from papers.text.folding import fold

MAX_CLOSE = 100
MAX_WORDS = 16  # The rarest are looked for.
MAX_FORMS = 6
MAX_REPAIRS = 4
FILLER = STOP_WORDS | {"al", "et", "i", "me", "my", "you"}

# BM25's usual constants: how soon repeats stop counting, and how much length counts against them.
SATURATION = 1.2
LENGTH_PENALTY = 0.75
USUAL_LENGTH = 200  # Tokens in a paper's title, twice, and abstract.
TITLE_REPEATS = 2
NEIGHBOURS = 0.5  # What two words gain for standing together as typed, of the lesser's weight.


@dataclass(frozen=True)
class CloseMatches:
    ids: list[int] = field(default_factory=list)  # Best first.
    words: list[Word] = field(default_factory=list)
    repairs: dict[str, str] = field(default_factory=dict)  # What each unknown word was read as.


def find_close_matches(query: Query, lookup: Lookup, exact: Set[int]) -> CloseMatches:
    """Find a query's close matches, within the days and papers of its lookup."""
    plain = Query([clause for clause in query.clauses if all(map(_is_plain, clause))])
    if not plain:
        return CloseMatches()
    firm = Query([c for c in query.clauses if c not in plain.clauses], query.excluded)
    lookup = replace(lookup, expression=build_expression(firm), limit=MAX_CLOSE + len(exact))
    words, guesses = _choose_words(plain.terms, ends_search=plain.terms[-1:] == query.terms[-1:])
    weights = current_backend().find_sharing(words, lookup) if words else {}
    if not weights and any(term.field != "cat" for term in firm.terms):
        weights = {hit.paper_id: 0 for hit in current_backend().find(lookup)}

    papers = Paper.objects.visible().filter(pk__in=weights.keys() - exact)
    scorer = _Scorer(words)
    scored = [
        (scorer.score(title, abstract, weights[pk]), pk, f"{title} {abstract} {authors}")
        for pk, title, abstract, authors in papers.values_list(
            "pk", "title_text", "abstract_text", "authors"
        )
    ]
    best = sorted(scored, reverse=True)[:MAX_CLOSE]
    repairs = {
        typed: spelling.lower() if spelling.istitle() and typed.islower() else spelling
        for typed, token in guesses.items()
        if (spelling := find_spelling(token, (text for _, _, text in best)))
    }
    return CloseMatches([pk for _, pk, _ in best], words, repairs)


def _is_plain(part: Term | Query) -> bool:
    return isinstance(part, Term) and not (part.field or part.is_quoted or part.is_prefix)


def _choose_words(terms: Sequence[Term], *, ends_search: bool) -> tuple[list[Word], dict[str, str]]:
    """Return the words to look for, in the order typed, and the token guessed for each unknown."""
    typed = list(dict.fromkeys(token for term in terms for token in term.tokens))
    typed = [token for token in typed if token not in FILLER] or typed
    joined = [run[0] for term in terms for run in spellings(term)[1:] if len(run) == 1]
    lexicon = Lexicon([*typed, *joined])

    guesses, meant = {}, {}
    for token in [token for token in typed if not lexicon.count(token)][:MAX_REPAIRS]:
        word = find_spelling(token, (term.text for term in terms)) or token
        guess = guess_token(fold(word), is_last=ends_search and token == typed[-1])
        # "walked" is another ending of "walking", and so no slip for "talked".
        if guess and guess in (lexicon.family(token) or [guess]):
            guesses[word] = meant[token] = guess
    tokens = [meant.get(token, token) for token in [*typed, *joined]]
    lexicon = Lexicon(tokens) if meant else lexicon

    words = {}
    for token in tokens:
        if family := lexicon.family(token):
            forms = tuple(dict.fromkeys([token, *list(family)[:MAX_FORMS]]))
            words[min(family)] = lexicon.make_word(forms, sum(family.values()))
    rarest = sorted(words.values(), key=lambda word: word.share)[:MAX_WORDS]
    return [word for word in words.values() if word in rarest], guesses


class _Scorer:
    def __init__(self, words: Sequence[Word]) -> None:
        self.weights = [word.weight for word in words]
        self.numbers = {form: n for n, word in enumerate(words) for form in word.forms}

    def score(self, title: str, abstract: str, weight_found: float) -> float:
        """Score a paper, given the total weight of the words that the index found in it."""
        tokens = tokenise(title) * TITLE_REPEATS + tokenise(abstract)
        numbers = list(map(self.numbers.get, tokens))
        pairs = set(pairwise(numbers))
        damping = SATURATION * (1 + LENGTH_PENALTY * (len(tokens) / USUAL_LENGTH - 1))
        # Every word found counts as one use, since it may be among the authors or comments.
        score = weight_found
        for number, uses in Counter(numbers).items():
            if number is not None:
                score += self.weights[number] * (uses * (SATURATION + 1) / (uses + damping) - 1)
                if (number, number + 1) in pairs:
                    score += NEIGHBOURS * min(self.weights[number : number + 2])
        return score
