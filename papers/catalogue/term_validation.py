"""Validate a word and choose its slug, for the admin and for imports alike."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import count

from django.core.exceptions import ValidationError
from django.utils.text import slugify

from papers.models.categories import Group
from papers.text.folding import fold

MAX_LENGTH = 80
MAX_FORMS = 100
MAX_SLUG = 90

_INVISIBLE = re.compile(r"[\xad\u200b\u200e\u200f\u2060\ufeff]")
_JOINERS = re.compile(r"[\s\-\u2010-\u2015\u2212]+")
# Symbols that tell one word from another, and that a slug would otherwise lose.
_SPOKEN = str.maketrans({"+": " plus ", "#": " sharp ", "*": " star ", "&": " and ", "/": " "})
_FAULTS = {
    r"[$\\]": "has TeX in it, but words are never looked for in formulas",
    r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffd]": "has a character that is damaged or unprintable",
    r"^=|^#[A-Z/0]+[?!]$|^#N/A$": "is a spreadsheet's formula or error",
    r"</?[A-Za-z]+>|\*\*\w|\w\*\*": "has HTML or Markdown in it",
    r"^[\W\d_]*$": "has no letter in it",
}


@dataclass(frozen=True)
class Definition:
    name: str
    forms: tuple[str, ...] = ()
    exceptions: tuple[str, ...] = ()
    case_sensitive: bool = False
    field: str = ""
    only_in: tuple[str, ...] = ()


def validate_word(
    name: str,
    forms: Sequence[str] = (),
    exceptions: Sequence[str] = (),
    *,
    case_sensitive: bool = False,
    field: str = "",
    only_in: Sequence[str] = (),
) -> Definition:
    """Tidy a word, or raise `ValidationError`, keyed by `Term`'s fields. Needs no database."""
    name = tidy(name)
    lists = {"forms": _unique(forms), "exceptions": _unique(exceptions)}
    lists["forms"] = tuple(form for form in lists["forms"] if form != name)
    errors = {"name": _find_fault([name]) if name else "The word is missing."}
    for key, phrases in lists.items():
        too_many = f"A word can have at most {MAX_FORMS} {key}."
        errors[key] = too_many if len(phrases) > MAX_FORMS else _find_fault(phrases)
    for key, codes in {"field": [field], "only_in": only_in}.items():
        if unknown := next((code for code in codes if code and code not in Group.values), ""):
            errors[key] = f"The field {unknown[:40]!r} is not one of {', '.join(Group.values)}."
    if any(errors.values()):
        raise ValidationError({key: error for key, error in errors.items() if error})
    fields = tuple(code for code in Group.values if code in only_in)
    return Definition(name, lists["forms"], lists["exceptions"], case_sensitive, field, fields)


def tidy(phrase: str) -> str:
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", phrase)).split())


def identify(name: str) -> str:
    """Return a key that names share if they differ only in case, accents or hyphens."""
    return _JOINERS.sub(" ", fold(name)).replace("’", "'").strip()


def choose_slug(name: str, taken: Collection[str]) -> str:
    """Return a free slug, such as "c-plus-plus". It ends in a number only as a last resort."""
    spoken = identify(name).translate(_SPOKEN)
    base = slugify(spoken, allow_unicode=True)[:MAX_SLUG].strip("-") or "word"
    slugs = (f"{base}-{number}" if number > 1 else base for number in count(1))
    return next(slug for slug in slugs if slug not in taken)


def _unique(phrases: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(tidy, phrases))))


def _find_fault(phrases: Iterable[str]) -> str:
    for phrase in phrases:
        if len(phrase) > MAX_LENGTH:
            return f"{phrase[:30] + '…'!r} is over {MAX_LENGTH} characters long."
        for pattern, fault in _FAULTS.items():
            if re.search(pattern, phrase):
                return f"{phrase!r} {fault}."
    return ""
