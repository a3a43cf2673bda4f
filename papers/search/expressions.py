"""Turn a query into a condition on tokens, which each database writes in its own syntax."""

from collections.abc import Iterable
from dataclasses import dataclass

from papers.catalogue.taxonomy import current_taxonomy
from papers.search import documents
from papers.search.query import Query, Term
from papers.search.tokens import tokenise
from papers.text.names import parse_name

# Left out of a search that has other words, unless quoted.
COMMON_WORDS = frozenset(
    tokenise("a an and are as at be by for from in is it of on or that the this to via we with")
)


@dataclass(frozen=True)
class Phrase:
    tokens: tuple[str, ...]
    is_prefix: bool = False
    in_prose: bool = False  # Only the title and the abstract count.


@dataclass(frozen=True)
class AnyOf:
    parts: tuple["Expression", ...]


@dataclass(frozen=True)
class AllOf:
    parts: tuple["Expression", ...]
    without: tuple["Expression", ...] = ()


Expression = Phrase | AnyOf | AllOf


def build_expression(query: Query) -> AllOf:
    clauses = [_any(map(_match_term, clause)) for clause in main_clauses(query)]
    return AllOf(
        tuple(dict.fromkeys(clauses)) or (Phrase((documents.EVERY_PAPER,)),),
        tuple(dict.fromkeys(map(_match_term, query.excluded))),
    )


def main_clauses(query: Query) -> list[list[Term]]:
    """Return the clauses that are more than a common word, or all if none is."""
    main = [clause for clause in query.clauses if not all(map(_is_common, clause))]
    return main or query.clauses


def match_as_typed(query: Query, *, in_title: bool = False) -> Phrase | None:
    """Match the query's words as one phrase, if it offers no alternatives."""
    clauses = [clause for clause in query.clauses if any(term.field == "" for term in clause)]
    if not clauses or any(len(clause) > 1 for clause in clauses):
        return None
    tokens = [token for (term,) in clauses for token in term.tokens]
    return _phrase(tokens, in_title, clauses[-1][0].is_prefix)


def match_in_title(query: Query) -> Expression | None:
    """Match every word of the query in the title."""
    clauses = [
        _any(_match_words(term, in_title=True) for term in words)
        for clause in main_clauses(query)
        if (words := [term for term in clause if term.field == ""])
    ]
    return AllOf(tuple(clauses)) if clauses else None


def match_exactly(query: Query) -> Expression | None:
    """Match the query's words as a whole title, or as one author's name."""
    typed = match_as_typed(query)
    if typed is None:
        return None
    title = Phrase((documents.whole_title_label(typed.tokens),))
    if not 1 < len(typed.tokens) <= documents.MAX_NAME_WORDS:
        return title
    return AnyOf((title, _match_author(" ".join(t.text for t in query.terms if t.field == ""))))


def _is_common(term: Term) -> bool:
    is_bare = term.field == "" and not term.is_quoted and not term.is_prefix
    return is_bare and len(term.tokens) == 1 and term.tokens[0] in COMMON_WORDS


def _match_term(term: Term) -> Expression:
    if term.field == "author":
        return _match_author(term.text)
    if term.field == "cat":
        return _match_category(term.text)
    return _match_words(term, in_title=term.field == "title")


def spellings(term: Term) -> list[tuple[str, ...]]:
    """Return the runs of tokens that a word stands for: "multi-agent" is also "multiagent"."""
    if len(term.tokens) == 2 and not term.is_quoted and (joined := "".join(term.tokens)).isalpha():
        return [term.tokens, (joined,)]
    return [term.tokens]


def _match_words(term: Term, *, in_title: bool) -> Expression:
    return _any(_phrase(tokens, in_title, term.is_prefix) for tokens in spellings(term))


def _match_author(text: str) -> Expression:
    labels = documents.author_labels(parse_name(text.replace("_", " ")))
    return AllOf(tuple(Phrase((label,)) for label in labels))


def _match_category(code: str) -> Expression:
    """Match a category or its aliases, since papers are labelled with arXiv's own codes."""
    taxonomy = current_taxonomy()
    subject = taxonomy.find(code)
    if subject is None:
        return Phrase((documents.category_label(""),))
    inside, split_archives = [], set()
    for category in taxonomy.categories.values():
        if taxonomy.canonical(category.code) in subject.categories:
            inside.append(category)
        else:
            split_archives.add(category.archive)
    labels = {
        documents.category_label(category.code)
        if category.archive in split_archives
        else documents.archive_label(category.archive)
        for category in inside
    }
    return _any(Phrase((label,)) for label in sorted(labels))


def _phrase(tokens: Iterable[str], in_title: bool, is_prefix: bool) -> Phrase:
    return Phrase(tuple(map(documents.title_label, tokens) if in_title else tokens), is_prefix)


def _any(parts: Iterable[Expression]) -> Expression:
    distinct = tuple(dict.fromkeys(parts))
    return distinct[0] if len(distinct) == 1 else AnyOf(distinct)
