"""Turn a query into a condition on tokens, which each database writes in its own syntax."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from papers.catalogue.taxonomy import current_taxonomy
from papers.search import documents
from papers.search.query import Field, Query, Term
from papers.search.tokens import respell, tokenise
from papers.text.names import parse_name

# Left out of a search that has other words, unless quoted.
COMMON_WORDS = frozenset(
    tokenise("a an and are as at be by for from in is it of on or that the this to via we with")
)
_INITIALS_AND_WORD = re.compile(r"(?:[A-Z]\.)+ [a-z]+")
_BEFORE_LAST_INITIALS = re.compile(r"(?<=\w) (?=(?:\w\.[ -]?)+$)")


@dataclass(frozen=True)
class Phrase:
    tokens: tuple[str, ...]
    is_prefix: bool = False
    in_prose: bool = False  # Only the title and the abstract count.
    in_abstract: bool = False


@dataclass(frozen=True)
class AnyOf:
    parts: tuple["Expression", ...]


@dataclass(frozen=True)
class AllOf:
    parts: tuple["Expression", ...]
    without: tuple["Expression", ...] = ()


Expression = Phrase | AnyOf | AllOf


EVERY_PAPER = Phrase((documents.EVERY_PAPER,))


def build_expression(query: Query) -> AllOf:
    clauses = [any_of(map(_match_part, clause)) for clause in main_clauses(query)]
    return AllOf(
        tuple(dict.fromkeys(clauses)) or (EVERY_PAPER,),
        tuple(dict.fromkeys(map(_match_part, query.excluded))),
    )


def main_clauses(query: Query) -> list[list[Term | Query]]:
    """Return the clauses that are more than a common word, or all if none is."""
    main = [clause for clause in query.clauses if not all(map(_is_common, clause))]
    return main or query.clauses


def main_terms(query: Query) -> list[Term]:
    return Query(main_clauses(query)).terms


def match_as_typed(query: Query, *, in_title: bool = False) -> Phrase | None:
    """Match the query's words as one phrase, if it offers no alternatives."""
    clauses = [clause for clause in query.clauses if _plain_terms(clause)]
    if not clauses or any(len(clause) > 1 for clause in clauses):
        return None
    terms = [term for clause in clauses for term in _plain_terms(clause)]
    tokens = [token for term in terms for token in term.tokens]
    return _phrase(tokens, "title" if in_title else "", terms[-1].is_prefix)


def match_in_title(query: Query) -> Expression | None:
    """Match every word of the query in the title."""
    clauses = [
        any_of(_match_words(term, "title") for term in words)
        for clause in main_clauses(query)
        if (words := _plain_terms(clause))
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
    return AnyOf(
        (title, _match_author(" ".join(t.text for t in query.terms if t.field in ("", "all"))))
    )


def _plain_terms(clause: list[Term | Query]) -> list[Term]:
    return [part for part in clause if isinstance(part, Term) and part.field in ("", "all")]


def _is_common(part: Term | Query) -> bool:
    if isinstance(part, Query) or part.field or part.is_quoted or part.is_prefix:
        return False
    return len(part.tokens) == 1 and part.tokens[0] in COMMON_WORDS


def _match_part(part: Term | Query) -> Expression:
    if isinstance(part, Query):
        return build_expression(part)
    if part.field == "author":
        return _match_author(cited_name(part) or part.text)
    if part.field == "cat":
        return _match_category(part.text)
    words = _match_words(part, part.field)
    if not part.name or part.field not in ("", "all"):
        return words
    if _INITIALS_AND_WORD.fullmatch(part.text):  # As "U.S. elections", it may be separate words.
        words = AllOf((Phrase(part.tokens[:-1]), Phrase(part.tokens[-1:])))
    return AnyOf((_match_author(cited_name(part)), words))


def cited_name(term: Term) -> str:
    """Return the name in a term as `parse_name` reads it: "Noether E." is "Noether, E."."""
    return term.name if "," in term.name else _BEFORE_LAST_INITIALS.sub(", ", term.name, count=1)


def spellings(term: Term) -> list[tuple[str, ...]]:
    """Return the runs of tokens that a word stands for.

    "multi-agent" is also "multiagent", and "Müller" is also "Mueller".
    """
    runs = [term.tokens]
    if len(term.tokens) == 2 and not term.is_quoted and (joined := "".join(term.tokens)).isalpha():
        runs.append((joined,))
    if (plain := respell(term.text)) and len(tokens := tokenise(plain)) <= len(term.tokens):
        runs.append(tuple(tokens))
    return runs


def _match_words(term: Term, field: Field) -> Expression:
    return any_of(_phrase(tokens, field, term.is_prefix) for tokens in spellings(term))


def _match_author(text: str) -> Expression:
    names = (parse_name(each.replace("_", " ")) for each in (text, respell(text)) if each)
    return any_of(
        AllOf(tuple(Phrase((label,)) for label in documents.author_labels(name))) for name in names
    )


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
    return any_of(Phrase((label,)) for label in sorted(labels))


def _phrase(tokens: Iterable[str], field: Field, is_prefix: bool) -> Phrase:
    tokens = map(documents.title_label, tokens) if field == "title" else tokens
    return Phrase(tuple(tokens), is_prefix, in_abstract=field == "abs")


def any_of(parts: Iterable[Expression]) -> Expression:
    distinct = tuple(dict.fromkeys(parts))
    return distinct[0] if len(distinct) == 1 else AnyOf(distinct)
