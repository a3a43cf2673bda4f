"""Match a typed tag to a reader's own, in any letter case. SQLite ignores case only in ASCII."""

from accounts.models import Tag, User


def spell_tag(user: User, name: str) -> str:
    """Return a tag in this library's letter case."""
    return read_spellings(user).get(name.casefold(), name)


def read_spellings(user: User) -> dict[str, str]:
    names = Tag.objects.filter(saved__user=user).values_list("name", flat=True).distinct()
    return {name.casefold(): name for name in names}
