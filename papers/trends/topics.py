"""Read what a trend is of: phrases or searches, and the field that they are counted in."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date

from django.core.exceptions import ValidationError

from papers.catalogue.taxonomy import Subject, current_taxonomy
from papers.models.papers import PaperQuerySet
from papers.search import MAX_LENGTH, parse_query
from papers.search.counting import count_matches, keep_to, select_matches
from papers.search.expressions import Expression, Phrase, build_expression

MAX_TOPICS = 5
MAX_NAMED_SUBJECTS = 3

_UP_TO_A_COMMA = re.compile(r'(?:["“„][^"“”]*["“”]?|\$[^$]*\$|[^,])+')
_PLAIN_WORDS = re.compile(r"[A-Za-z]+(?:[ -][A-Za-z]+){0,2}")
_INNER_CAPITAL = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")
_OPERATOR = re.compile(r"\b(?:AND|OR|NOT)\b")


@dataclass(frozen=True)
class Field:
    """Some of arXiv's subjects, with their cross-lists. With none, it is all of arXiv."""

    subjects: tuple[Subject, ...] = ()

    def __str__(self) -> str:
        if len(self.subjects) > MAX_NAMED_SUBJECTS:
            return f"{self.subjects[0].code} and {len(self.subjects) - 1} other fields"
        *others, last = [s.name if s.is_archive else s.code for s in self.subjects] or [
            "all fields"
        ]
        return f"{', '.join(others)} and {last}" if others else last

    @property
    def code(self) -> str:
        return "+".join(subject.code for subject in self.subjects)

    @property
    def categories(self) -> frozenset[str]:
        return frozenset().union(*(subject.categories for subject in self.subjects))


@dataclass(frozen=True)
class Topic:
    """A phrase in the title or abstract, or a search."""

    text: str
    expression: Expression
    since: date = date.min
    until: date = date.max

    @property
    def is_phrase(self) -> bool:
        return isinstance(self.expression, Phrase)

    @property
    def as_search(self) -> str:
        return f'"{self.text}"' if self.is_phrase else self.text

    @property
    def other_spelling(self) -> str:
        """Return a phrase run together or, for "FlashAttention", apart. Empty if there is none."""
        if not (self.is_phrase and _PLAIN_WORDS.fullmatch(self.text)):
            return ""
        joined = re.sub("[ -]", "", self.text)
        other = joined if joined != self.text else _INNER_CAPITAL.sub(" ", joined)
        return other.lower() if other != self.text else ""

    def count_in(self, field: Field, without: Collection[int]) -> dict[date, int]:
        counts = count_matches(keep_to(field.subjects, self.expression), without)
        return {day: n for day, n in counts.items() if self.since <= day <= self.until}

    def papers_in(self, field: Field, since: date, until: date = date.max) -> PaperQuerySet:
        days = max(since, self.since), min(until, self.until)
        papers = select_matches(keep_to(field.subjects, self.expression), *days)
        return papers.visible().in_listings()


def read_field(codes: str) -> Field:
    """Read codes such as "cs.DC+cs.OS" or "cs.DC, math". Raise `ValidationError` for any other."""
    wanted = "+".join(re.findall(r"[^\s,+]+", codes))
    if wanted.lower() in ("", "all"):
        return Field()
    if subjects := current_taxonomy().find_all(wanted):
        return Field(tuple(subjects))
    raise ValidationError(f"“{codes[:80]}” is not one of arXiv’s codes, such as cs.LG or math.")


def read_topics(text: str) -> list[Topic]:
    """Read the topics between commas, without repeats. Raise `ValidationError` with the cause."""
    if len(text) > MAX_LENGTH:
        raise ValidationError(f"Keep it to {MAX_LENGTH} characters.")
    topics: dict[object, Topic] = {}
    for part in filter(str.strip, _UP_TO_A_COMMA.findall(text)):
        topic = read_topic(part)
        topics.setdefault((topic.expression, topic.since, topic.until), topic)
    if len(topics) > MAX_TOPICS:
        raise ValidationError(f"A chart holds {MAX_TOPICS} phrases, and that is {len(topics)}.")
    return list(topics.values())


def read_topic(text: str) -> Topic:
    """Read plain words as one phrase. With quotes, a field or an operator, they are a search."""
    text = " ".join("".join(c if c.isprintable() else " " for c in text).split())
    query = parse_query(text)
    if query.problems:
        raise ValidationError(query.problems[0])
    if not query.clauses:
        raise ValidationError(f"“{text}” has no word to look for.")
    is_search = (
        _OPERATOR.search(text)
        or query.excluded
        or (query.since, query.until) != (date.min, date.max)
        or any(term.field or term.is_quoted or term.is_prefix for term in query.terms)
    )
    if is_search:
        return Topic(text, build_expression(query), query.since, query.until)
    tokens = tuple(token for term in query.terms for token in term.tokens)
    return Topic(text, Phrase(tokens, in_prose=True))
