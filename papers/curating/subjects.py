"""Judge whether a phrase is a subject that papers are about, and make a term of it."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import date
from functools import lru_cache

from papers.catalogue.taxonomy import current_taxonomy
from papers.catalogue.term_validation import MAX_FORMS, identify
from papers.catalogue.vocabulary import Vocabulary, current_vocabulary
from papers.models import Listing, Paper, Term
from papers.search.counting import select_phrase
from papers.search.tokens import tokenise

LISTINGS = 20
MIN_PAPERS = 10
MIN_PERCENT_IN_TITLE = 15  # This keeps out filler such as "novel framework".
MAX_KEY_LENGTH = 200
PAPERS_READ = 200  # To learn how it is spelt.

# An ending, and what the other number has in its place. The first that fits applies.
_NUMBER_RULES = (
    ("(?<=[a-z]{2})ies", "y"),
    ("(?:(?<=ss)|(?<=sh)|(?<=x)|(?<=tch))es", ""),
    ("(ss|us|as|sh|ch|x)", r"\1es"),
    ("(is|ics|ing)", r"\1"),  # These have no regular plural, and stay as they are.
    ("s", ""),
    ("(?<=[^aeiou])y", "ies"),
    ("(?<=[A-Za-z])", "s"),
)
_WORD = re.compile(r"[^\W_]+(?:\.\d\w*|['’]s\b)*[+#*]*")
_JOINED = re.compile(rf"{_WORD.pattern}(?:(?:[ \xa0]|[-‐‑–]+){_WORD.pattern})*")


@dataclass(frozen=True)
class PhraseUse:
    """How many of the latest listings' papers use a phrase, and how many in their titles."""

    papers: int
    in_title: int

    @property
    def shortfall(self) -> str:
        """Say why it is not a subject. Empty if it is one."""
        if self.papers < MIN_PAPERS:
            return (
                f"It takes {MIN_PAPERS} papers in the last {LISTINGS} listings, "
                f"and this has {self.papers or 'none'}."
            )
        if 100 * self.in_title < MIN_PERCENT_IN_TITLE * self.papers:
            return (
                f"It must be in the title of {MIN_PERCENT_IN_TITLE}% of the recent papers that use "
                f"it, and is in {self.in_title:,} of {self.papers:,}."
            )
        return ""


def key_of(phrase: str) -> str:
    """Return the key that a phrase shares with its plural and its other spellings."""
    return " ".join(tokenise(phrase))[:MAX_KEY_LENGTH]


def measure_phrase_use(phrase: str) -> PhraseUse:
    listings = Listing.objects.with_counts().filter(counted_papers__gt=0).order_by("-day")
    days = list(listings.values_list("day", flat=True)[:LISTINGS])
    since = min(days, default=date.max)
    uses = (select_phrase(phrase, in_title=in_title, since=since) for in_title in (False, True))
    return PhraseUse(*(papers.in_listings().filter(listed_on__in=days).count() for papers in uses))


def find_term(phrase: str) -> Term | None:
    """Return the term that a phrase is a form of, whatever its plural, hyphens or case."""
    return _index_by_key(current_vocabulary()).get(key_of(phrase))


def draft_term(phrase: str) -> Term | None:
    """Return an unsaved term, spelt as the latest papers spell it. None if none writes it whole."""
    tokens = tokenise(phrase)
    latest = select_phrase(phrase).order_by("-listed_on").values_list("pk", flat=True)
    papers = Paper.objects.filter(pk__in=list(latest[:PAPERS_READ]))
    votes: Counter[str] = Counter()
    groups: Counter[str] = Counter()
    for paper in papers.only("primary_category", "title_html", "abstracts"):
        for spelling in _find_spellings(paper.prose, tokens):
            # Titles and first words give a common noun capitals, while a name seldom lacks them.
            votes[spelling] += 1 if spelling.istitle() else 3
        if subject := current_taxonomy().find(paper.primary_category_id):
            groups[subject.group] += 1
    spellings: dict[str, str] = {}
    for spelling, _ in votes.most_common(MAX_FORMS - 1):
        spellings.setdefault(identify(spelling), spelling)
    if not spellings:
        return None
    commonest = next(iter(spellings.values()))
    name = spellings.get(identify(commonest).removesuffix("s"), commonest)
    if other := other_number(name):  # It may be yet to appear.
        spellings.setdefault(identify(other), other)
    forms = [spelling for spelling in spellings.values() if spelling != name]
    return Term(name=name, forms=forms, field=max(groups, key=groups.__getitem__, default=""))


def other_number(phrase: str) -> str:
    """Return a singular's regular plural or a plural's singular. Empty if it has no such form."""
    for ending, replacement in _NUMBER_RULES:
        other, changed = re.subn(f"{ending}$", replacement, phrase, count=1)
        if changed:
            return other if other != phrase and tokenise(other) == tokenise(phrase) else ""
    return ""


def _find_spellings(prose: str, tokens: list[str]) -> Iterator[str]:
    """Yield each run of words that has these tokens, with only spaces and hyphens between."""
    words = list(_WORD.finditer(prose))
    for at, first in enumerate(words):
        if tokenise(first[0])[:1] == tokens[:1]:
            for last in words[at : at + len(tokens)]:
                run = re.sub(r"['’]s$", "", prose[first.start() : last.end()])
                if tokenise(run) == tokens and _JOINED.fullmatch(run):
                    yield run


@lru_cache(maxsize=1)
def _index_by_key(vocabulary: Vocabulary) -> dict[str, Term]:
    return index_by_key(vocabulary.terms.values())


def index_by_key(terms: Collection[Term]) -> dict[str, Term]:
    """Index terms by the key of each form. One term's name beats another's form."""
    by_form = {key_of(form): term for term in terms for form in term.forms}
    return by_form | {key_of(term.name): term for term in terms}
