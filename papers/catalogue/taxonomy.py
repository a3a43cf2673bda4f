"""Look up arXiv's groups, archives and categories, which each process keeps in memory."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

from django.urls import reverse

from papers.models import CacheVersion, Category
from papers.models.categories import Group
from papers.text.folding import fold

# Archives that are split into categories. Each of the others is a category itself.
ARCHIVES = {
    **dict(Group.choices),
    "astro-ph": "Astrophysics",
    "cond-mat": "Condensed Matter",
    "nlin": "Nonlinear Sciences",
    "physics": "General and Applied Physics",
}
# Physics is the one group of several archives, and one of those has taken its code.
ALL_PHYSICS = "all-physics"
MAX_COMBINED = 40


@dataclass(frozen=True)
class Subject:
    """What a reader can open or watch: one category, or a whole archive."""

    code: str
    name: str
    group: str
    categories: frozenset[str]
    is_archive: bool

    @cached_property
    def url(self) -> str:
        return reverse("listing", args=[self.code])


class Taxonomy:
    def __init__(self, categories: Iterable[Category], version: str) -> None:
        self.version = version
        self.categories = {category.code: category for category in categories}
        self._subjects: dict[str, Subject] = {}
        archives = defaultdict(list)
        for category in self.categories.values():
            home = self.categories[self.canonical(category.code)]
            subject = Subject(home.code, home.name, home.group, frozenset([home.code]), False)
            self._subjects[category.code.lower()] = subject
            archives[category.archive].append(category)
        for code, name in ARCHIVES.items():
            if members := archives[code]:
                codes = frozenset(self.canonical(member.code) for member in members)
                self._subjects[code] = Subject(code, str(name), members[0].group, codes, True)
        physics = [c.code for c in self.categories.values() if c.group == Group.PHYSICS]
        self._subjects[ALL_PHYSICS] = Subject(
            ALL_PHYSICS, "Physics", Group.PHYSICS, frozenset(map(self.canonical, physics)), True
        )

    def canonical(self, code: str) -> str:
        """Return the category that papers marked with this code are filed in."""
        category = self.categories.get(code)
        return (category and category.same_as_id) or code

    def name(self, code: str) -> str:
        category = self.categories.get(self.canonical(code))
        return category.name if category else code

    def find(self, code: str) -> Subject | None:
        """Return the subject with this code or alias, in any letter case."""
        return self._subjects.get(code.strip().lower())

    def find_named(self, text: str) -> list[Subject]:
        """List the subjects that a typed name could mean.

        Our name for a subject comes first, then arXiv's, and then any name with all of its words.
        """
        names = [(subject.name, subject) for subject in self.open_subjects()]
        full_names = [
            (category.full_name, self._subjects[code.lower()])
            for code, category in self.categories.items()
            if category.active
        ]
        typed = _words(text)
        found = (
            [subject for name, subject in names if _words(name) == typed]
            or [subject for name, subject in full_names if _words(name) == typed]
            or [subject for name, subject in names + full_names if _words(name) > typed]
        )
        return list(dict.fromkeys(found)) if typed else []

    def find_all(self, codes: str) -> list[Subject]:
        """Return the subjects in "cs.DC+cs.OS", or none at all if any is unknown."""
        subjects = [self.find(code) for code in codes.replace(" ", "+").split("+")]
        if len(subjects) > MAX_COMBINED or None in subjects:
            return []
        return list(dict.fromkeys(filter(None, subjects)))

    def fields_of(self, codes: Iterable[str]) -> set[str]:
        """Return the fields, such as "cs" and "physics", that these categories belong to."""
        return {subject.group for code in codes if (subject := self.find(code))}

    def groups(self) -> list[Subject]:
        return [self._subjects[ALL_PHYSICS if g == Group.PHYSICS else g] for g in Group.values]

    def open_subjects(self) -> list[Subject]:
        """List every field, archive and category that takes new papers."""
        return list(dict.fromkeys(s for group in Group.values for s in self.subjects_in(group)))

    def subjects_in(self, group: str) -> list[Subject]:
        """List a group's open subjects: archive by archive, each before its categories."""
        archives: dict[str, list[Subject]] = defaultdict(list)
        for category in self.categories.values():
            if category.group == group and category.active:
                archives[category.archive].append(self._subjects[category.code.lower()])
        subjects = [subject for subject in self.groups() if subject.group == group]
        for code, members in archives.items():
            if code in ARCHIVES:
                subjects.append(self._subjects[code])
            subjects += sorted(members, key=lambda subject: subject.name)
        return list(dict.fromkeys(subjects))


def _words(name: str) -> set[str]:
    return set(re.findall(r"\w+", fold(name))) - {"and"}


def current_taxonomy() -> Taxonomy:
    return _load_taxonomy(CacheVersion.objects.recall(Category.VERSION_NAME))


@lru_cache(maxsize=1)
def _load_taxonomy(version: str) -> Taxonomy:
    return Taxonomy(Category.objects.all(), version)
