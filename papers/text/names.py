"""Read arXiv's author strings, and decide which spellings are one name."""

import hashlib
import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from papers.text.folding import fold
from papers.typesetting import typeset_line

MAX_KEY_LENGTH = 100
MAX_NAME_LENGTH = 200

PARTICLES = frozenset(
    """af al ap av bin bint da dal dalla das de degli dei del dela della delle dello dem den der des
    di do dos du el ibn la las le les lo los op st te ten ter van vande vanden vander vom von zu zum
    zur 't ’t""".split()  # noqa: SIM905
)

SUFFIXES = frozenset({"Jr", "Jr.", "jr", "jr.", "Jnr", "Sr", "Sr.", "Snr", "II", "III", "IV"})
GROUP_WORDS = frozenset(
    """collab collaboration collaborations committee community consortia consortium contributors
    experiment group initiative investigators network observatory project survey team teams
    """.split()  # noqa: SIM905
)

# In brackets a "group" or an "observatory" is somebody's affiliation, so fewer words count there.
_BRACKETED_GROUP = re.compile(
    r"(?:for|on behalf of) .*|[^,()]* collaborations?|the [^,()]* (?:consortium|team)",
    re.IGNORECASE,
)
_ON_BEHALF = re.compile(
    r"(?:^| )(?:for(?= the )|on behalf of|^for|with (?:\w+ ){0,2}(?:appendix|appendices) by) ",
    re.IGNORECASE,
)
_ET_AL = re.compile(r"\bet\.?[ ~]?al\b\.?|\band (?:\d+ )?others\b")
_BRACKET = re.compile(r"\\.|[()\[\]]")
_SEPARATOR = re.compile(r"\\[^&]|(\\?&|[,;:，、]|(?<![^ ])(?:and|AND)(?![^ ]))")
_FOOTNOTE_MARK = re.compile(
    r"\$\^[^$]{0,30}\$|\\(?:textsuperscript|thanks|inst|footnote)\b(?:\{[^{}]{0,200}\})?|[*†‡]"
)
# The feeds read "Wei (Ann) Lee" as two people with one name each, the first from "Ann".
_SPLIT_NICKNAME = re.compile(
    r"((?:^ ?|,  )[\w-]{1,40}) \([A-Z][a-z]{1,20}\),  (?=[\w-]{1,40}\b(?! \w))"
)
_NICKNAME = re.compile(r"“[^“”]*”")
_NEEDS_NO_TYPESETTING = re.compile(r"(?:[a-zA-ZÀ-ɏ. ]++|-(?!-))*+")
_GLUED_INITIAL = re.compile(r"(?<=\b[A-Z])\.(?=[A-Z][a-zà-ÿ]{2})")
_COMMA = re.compile(r",(?<!\\,) ?")
_PLAIN_NAME = re.compile(r"[A-Z][A-Za-z.]*+(?:(?: [A-Z]|-[A-Za-z])[A-Za-z.]*+)*+")
_TIE = re.compile(r"(?<!\\)~")
_LETTER = re.compile(r"[^\W\d_]")
_ASCII_WORD = re.compile("[a-z0-9]+")
_APOSTROPHES = str.maketrans("", "", "'’‘ʼ`")


class Name(NamedTuple):
    display: str
    given: str
    family: str
    suffix: str
    is_group: bool
    slug: str
    """The identity of the author's page. It may hold letters and marks of any script."""
    family_key: str

    @property
    def filed(self) -> str:
        """Return the name with the family name first, as in "van Dijk, Ann, Jr."."""
        return ", ".join(filter(None, [self.family, self.given, self.suffix]))


def parse_authors(source: str) -> list[Name]:
    """Split arXiv's one string of authors into people and groups, in order.

    A group is listed once. People are not merged: a large collaboration has several "Y. Wang".
    """
    names: list[Name] = []
    groups: set[str] = set()
    for part in _list_names(source):
        if names and part in SUFFIXES:
            names[-1] = _read(f"{names[-1].display} {part}")
            continue
        name = _read(part)
        if name.slug in groups or not _LETTER.search(name.display):
            continue
        if name.is_group:
            groups.add(name.slug)
        names.append(name)
    return names


def parse_name(source: str) -> Name:
    """Read one name as arXiv lists it or a reader types it, "Lee, Ann" included."""
    source = " ".join(source[: MAX_NAME_LENGTH * 10].split())
    if _is_plain(source):
        return _read(source)
    parts = list(_split(_ET_AL.sub("", _drop_affiliations(source)), at_and=False))
    suffixes = [part for part in parts[1:] if part in SUFFIXES]
    parts = [part for part in parts if part not in suffixes] or [""]
    if len(parts) == 2 and source.count(",") > len(suffixes) and not _names_a_group(source):
        parts = [f"{parts[1]} {parts[0]}"]
    return _read(" ".join([parts[0].removeprefix("and "), *suffixes[:1]]))


def has_initials(name: Name) -> bool:
    """Tell whether any given name is cut to its initial, as in "J. Smith" or "John R. Smith"."""
    return any(len(given) == 1 for given in _given_names(name))


def compatible(a: Name, b: Name) -> bool:
    """Tell whether two names could be one person, as "J. R. Smith" and "John Smith" could."""
    if a.slug == b.slug:
        return True
    if a.is_group or b.is_group or a.family_key != b.family_key:
        return False
    if a.suffix and b.suffix and _words(a.suffix) != _words(b.suffix):
        return False
    ours, theirs = _given_names(a), _given_names(b)
    if not ours or not theirs:
        return False
    if "".join(ours) == "".join(theirs):
        return True
    hyphenated = ["-" in name.given.partition(" ")[0] for name in (a, b)]
    if len(ours[0]) > 1 and len(ours) != len(theirs) and ours[0] == theirs[0] and any(hyphenated):
        return False  # "Wei-Jie" is one name, not "Wei" with a middle name.
    return all(x == y or x == y[0] or y == x[0] for x, y in zip(ours, theirs, strict=False))


def _list_names(source: str) -> Iterator[str]:
    if "$" in source or "\\" in source:
        source = _FOOTNOTE_MARK.sub("", source)
    if "(" in source or ")" in source or "[" in source:
        source = _drop_affiliations(_SPLIT_NICKNAME.sub(r"\1 ", source))
    for part in _COMMA.split(" ".join(source.split())):
        if _is_plain(part):
            yield part
        else:
            yield from _split(_ET_AL.sub("", part))


def _is_plain(source: str) -> bool:
    """Tell whether a name is just capitalised words, as nine in ten are, and needs no parsing."""
    return _PLAIN_NAME.fullmatch(source) is not None and "AND" not in source


def _given_names(name: Name) -> list[str]:
    given = _NICKNAME.sub("", name.given)
    if len(given) <= 3 and given.isupper() and not name.family.isupper():
        given = " ".join(given)  # "JR Smith"
    return _words(given)


def _names_a_group(text: str) -> bool:
    return not GROUP_WORDS.isdisjoint(_ASCII_WORD.findall(text.lower()))


def _drop_affiliations(source: str) -> str:
    """Remove what is in brackets, unless it names a group that the paper is written for."""
    opened: list[int] = []
    spans: list[tuple[int, int]] = []
    for bracket in _BRACKET.finditer(source):
        if bracket[0] in "([":
            opened.append(bracket.start())
        elif bracket[0] in ")]":
            start = opened.pop() if opened else bracket.start()
            while spans and spans[-1][0] > start:
                spans.pop()
            spans.append((start, bracket.end()))
    kept, position = [], 0
    for start, end in spans:
        inside = source[start + 1 : end - 1].strip()
        inside = inside.partition(":")[0]
        is_group = _BRACKETED_GROUP.fullmatch(inside) and _names_a_group(inside)
        kept += [source[position:start], f", {inside}," if is_group else " "]
        position = end
    # A bracket that never closes takes no more than the rest of its own name with it.
    return re.sub(r"[(\[][^,]*", "", "".join(kept) + source[position:])


def _split(source: str, *, at_and: bool = True) -> Iterator[str]:
    parts, position = [], 0
    for separator in _SEPARATOR.finditer(source):
        if not separator[1]:
            continue
        part = source[position : separator.start()]
        if separator[1][-1] in "&dD" and (
            not at_and or _joins_one_group(part, source[separator.end() : separator.end() + 80])
        ):
            continue
        parts.append(part)
        position = separator.end()
    for part in [*parts, source[position:]]:
        pieces = _ON_BEHALF.split(part.strip(), maxsplit=1)
        if len(pieces) > 1 and _names_a_group(pieces[0]):  # "Team for the Study of…"
            pieces = [part]
        yield from filter(None, map(str.strip, pieces))


def _joins_one_group(before: str, after: str) -> bool:
    """Tell "the ATLAS and CMS Collaborations" from "Ann Lee and the CMS Collaboration"."""
    words = _ON_BEHALF.split(before)[-1].split()
    after = re.split("[,;:]| and ", after)[0]
    return (
        len([word for word in words if word.lower() != "the"]) == 1
        and _names_a_group(after)
        and not after.lower().startswith(" the ")
    )


def _read(source: str) -> Name:
    if not _NEEDS_NO_TYPESETTING.fullmatch(source):
        source = _FOOTNOTE_MARK.sub("", source[: MAX_NAME_LENGTH * 10])
        source = typeset_line(_TIE.sub(" ", source), links=False).text
    source = _GLUED_INITIAL.sub(". ", source).replace(". -", ".-")
    words = source[:MAX_NAME_LENGTH].split()
    display = " ".join(words)
    if len(words) > 1 and _names_a_group(display):
        display = re.sub("^the ", "", display)
        key = _make_key(re.sub("^The ", "", display))
        return Name(display, "", display, "", True, key, key)

    suffix = words.pop() if len(words) > 1 and words[-1] in SUFFIXES else ""
    start = len(words) - 1
    # A capital "Van", "Le" or "Di" that comes first is a given name.
    while start > 0 and words[start - 1].lower().rstrip(".") in PARTICLES:
        if start == 1 and not words[0].islower():
            break
        start -= 1
    given, family = " ".join(words[:start]), " ".join(words[start:])
    slug = _make_key(_NICKNAME.sub("", display) if "“" in given else display)
    return Name(display, given, family, suffix, False, slug, _make_key(family))


def _words(text: str) -> list[str]:
    text = fold(text).translate(_APOSTROPHES)
    if text.isascii():
        return _ASCII_WORD.findall(text)
    return "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in text).split()


def _make_key(text: str) -> str:
    key = "-".join(_words(text))
    if key and len(key) <= MAX_KEY_LENGTH:
        return key
    digest = hashlib.sha256((key or text).encode()).hexdigest()[:8]
    return f"{key[: MAX_KEY_LENGTH - 9].rstrip('-') or 'author'}-{digest}"
