"""Parse what a reader typed into the category, word, author, search or tag to watch."""

import unicodedata
from dataclasses import dataclass

from accounts.models import Kind, Watch
from accounts.models.library import MAX_TAG_LENGTH
from accounts.models.watches import MAX_VALUE_LENGTH
from papers.catalogue.taxonomy import current_taxonomy
from papers.catalogue.vocabulary import current_vocabulary
from papers.models import Author
from papers.search import QueryError, clean_query
from papers.text.folding import fold
from papers.text.names import MAX_NAME_LENGTH, has_initials, parse_name

CHOICES_SHOWN = 6


class WatchError(Exception):
    """A watch or a mute is refused. The message is a sentence for the reader."""


class UnknownWordError(WatchError):
    """It is not one of the site's words, though a search could find it."""


@dataclass(frozen=True)
class Target:
    """Something that can be watched or muted."""

    kind: str
    value: str
    name: str
    has_initials: bool = False  # A name typed as “A. Lee”, which papers mostly spell out.


def find_target(kind: str, text: str) -> Target:
    finders = {
        Kind.CATEGORY: _find_subject,
        Kind.WORD: _find_word,
        Kind.AUTHOR: _find_author,
        Kind.SEARCH: _find_search,
        Kind.RELATED: _find_tag,
    }
    if kind not in Kind.values:
        raise WatchError("Choose a category, a word, an author or a search.")
    return finders[Kind(kind)](_tidy(text))


def parse_scope(text: str) -> str:
    """Read "mine", "all", or codes such as "cs.DC, math", and write it the one way."""
    text = _tidy(text)
    if text in (Watch.MINE, Watch.ALL):
        return text
    codes = "+".join(text.replace(",", " ").replace("+", " ").split())
    scope = "+".join(subject.code for subject in current_taxonomy().find_all(codes))
    if not scope or len(scope) > MAX_VALUE_LENGTH:
        raise WatchError(f"“{text}” is not a list of arXiv’s codes, such as “cs.DC, math”.")
    return scope


def _tidy(text: str) -> str:
    text = " ".join(text.split())
    if not text:
        raise WatchError("That is blank. Type something first.")
    if len(text) > MAX_VALUE_LENGTH:
        raise WatchError(f"That is longer than {MAX_VALUE_LENGTH} characters.")
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in text):
        raise WatchError("That holds a character that is not text.")
    return text


def _find_subject(text: str) -> Target:
    taxonomy = current_taxonomy()
    subjects = [subject] if (subject := taxonomy.find(text)) else taxonomy.find_named(text)
    if not subjects:
        raise WatchError(f"arXiv has no archive or category “{text}”.")
    if len(subjects) > 1:
        choices = ", ".join(f"{s.name} ({s.code})" for s in subjects[:CHOICES_SHOWN])
        more = f", or {len(subjects) - CHOICES_SHOWN} more" if subjects[CHOICES_SHOWN:] else ""
        raise WatchError(f"“{text}” could be {choices}{more}. Type the name or code of one.")
    return Target(Kind.CATEGORY, subjects[0].code, subjects[0].name)


def _find_word(text: str) -> Target:
    terms = current_vocabulary().terms
    typed = fold(text)
    term = terms.get(typed) or next(
        (term for term in terms.values() if typed in map(fold, [term.name, *term.forms])), None
    )
    if term is None:
        raise UnknownWordError(f"“{text}” is not one of the site’s words. Use a search for it.")
    return Target(Kind.WORD, term.slug, term.name)


def _find_author(text: str) -> Target:
    """Accept an author's slug or any name, since its first paper may be still to come."""
    if len(text) > MAX_NAME_LENGTH:
        raise WatchError(f"A name has at most {MAX_NAME_LENGTH} characters.")
    name = parse_name(text)
    if not any(character.isalpha() for character in name.display):
        raise WatchError(f"“{text}” is not a name.")
    known = Author.objects.in_bulk([text, name.slug], field_name="slug")
    if author := known.get(text):
        return Target(Kind.AUTHOR, author.slug, author.name)
    author = known.get(name.slug)
    return Target(
        Kind.AUTHOR, name.slug, author.name if author else name.display, has_initials(name)
    )


def _find_search(text: str) -> Target:
    try:
        query = clean_query(text)
    except QueryError as error:
        raise WatchError(str(error)) from error
    return Target(Kind.SEARCH, query, query)


def _find_tag(text: str) -> Target:
    if len(text) > MAX_TAG_LENGTH:
        raise WatchError(f"A tag has at most {MAX_TAG_LENGTH} characters.")
    return Target(Kind.RELATED, text, text)
