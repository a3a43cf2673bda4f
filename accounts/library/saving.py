"""Save papers with their tags and notes. Bad input raises `ValidationError`."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Count

from accounts.lib.tags import read_spellings, spell_tag
from accounts.models import Kind, SavedPaper, Tag, User
from accounts.models.library import MAX_TAG_LENGTH
from papers.lib.locks import lock
from papers.models import Paper

MAX_PAPERS = 10_000
MAX_TAGS = 20
MAX_NOTE_LENGTH = 10_000
FULL = f"A library holds {MAX_PAPERS:,} papers, and yours is full. Remove some first."

# Control characters, and the halves of characters that JSON can carry and no database stores.
_UNWRITABLE = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff]")


class Addition(NamedTuple):
    paper_id: int
    tags: Sequence[str] = ()
    note: str = ""


class Outcome(NamedTuple):
    is_saved: bool
    is_new: bool = False
    remark: str = ""


def clean_text(text: str) -> str:
    text = _UNWRITABLE.sub("", re.sub(r"\r\n?", "\n", text))
    return unicodedata.normalize("NFC", text).strip()


def split_tags(texts: Iterable[str]) -> list[str]:
    """Return the distinct tags in some comma-separated texts."""
    names = (" ".join(clean_text(part).split()) for text in texts for part in text.split(","))
    distinct: dict[str, str] = {}
    for name in filter(None, names):
        distinct.setdefault(name.casefold(), name)
    return list(distinct.values())


def clean_tags(texts: Iterable[str]) -> list[str]:
    names = split_tags(texts)
    if len(names) > MAX_TAGS:
        raise ValidationError(f"A paper can have {MAX_TAGS} tags, and that is {len(names)}.")
    for name in names:
        if len(name) > MAX_TAG_LENGTH:
            raise ValidationError(
                f"A tag has at most {MAX_TAG_LENGTH} characters, and “{name[:20]}…” has "
                f"{len(name)}. Put commas between tags."
            )
    return names


def clean_note(text: str) -> str:
    note = clean_text(text)
    if len(note) > MAX_NOTE_LENGTH:
        raise ValidationError(
            f"A note has at most {MAX_NOTE_LENGTH:,} characters, and this has {len(note):,}."
        )
    return note


@transaction.atomic
def save_paper(
    user: User, paper: Paper, *, tags: Iterable[str] | None = None, note: str | None = None
) -> tuple[SavedPaper, bool]:
    """Save a paper, and say if that is new. Tags or a note that are given replace the old."""
    lock(user)
    saved, is_new = user.saved_papers.get_or_create(paper=paper)
    if is_new and user.saved_papers.count() > MAX_PAPERS:
        raise ValidationError(FULL)
    if note is not None:
        saved.note = clean_note(note)
        saved.save(update_fields=["note"])
    if tags is not None:
        names = clean_tags(tags)
        saved.tags.all().delete()
        spellings = read_spellings(user)
        Tag.objects.bulk_create(
            Tag(saved=saved, name=spellings.get(name.casefold(), name)) for name in names
        )
    return saved, is_new


def remove_paper(user: User, paper: Paper, *, unless_annotated: bool = False) -> bool:
    """Remove a paper, and return whether it is now out of the library."""
    saved = user.saved_papers.filter(paper=paper)
    (saved.untagged().filter(note="") if unless_annotated else saved).delete()
    return not saved.exists()


def remove_papers(user: User, papers: Sequence[Paper]) -> None:
    user.saved_papers.filter(paper__in=papers).delete()


def untag_papers(user: User, papers: Sequence[Paper], name: str) -> None:
    Tag.objects.filter(saved__user=user, saved__paper__in=papers, name=name).delete()


@transaction.atomic
def add_papers(user: User, additions: Sequence[Addition]) -> list[Outcome]:
    """Save many papers, each named once. Tags and notes join those that are already there."""
    lock(user)
    known = user.saved_papers.filter(paper__in=[addition.paper_id for addition in additions])
    library = {saved.paper_id: saved for saved in known.prefetch_related("tags")}
    room = max(0, MAX_PAPERS - user.saved_papers.count())
    new = [addition.paper_id for addition in additions if addition.paper_id not in library]
    spellings = read_spellings(user)
    fresh = {paper_id: SavedPaper(user=user, paper_id=paper_id) for paper_id in new[:room]}
    outcomes, tags, renoted = [], [], []
    for paper_id, names, note in additions:
        is_new = paper_id in fresh
        saved = fresh.get(paper_id) or library.get(paper_id)
        if saved is None:
            outcomes.append(Outcome(False, remark=FULL))
            continue
        had = [] if is_new else saved.tag_names
        wanted = split_tags([*had, *names])[len(had) :]
        fitting = [name for name in wanted if len(name) <= MAX_TAG_LENGTH][: MAX_TAGS - len(had)]
        tags += [Tag(saved=saved, name=spellings.setdefault(n.casefold(), n)) for n in fitting]
        remarks = [] if fitting == wanted else ["Tags that were too long or too many are left out."]
        if note not in saved.note:
            whole = f"{saved.note}\n\n{note}".strip()
            saved.note = whole[:MAX_NOTE_LENGTH]
            renoted += [] if is_new else [saved]
            if whole != saved.note:
                remarks.append(f"Its note is cut to {MAX_NOTE_LENGTH:,} characters.")
        outcomes.append(Outcome(True, is_new, " ".join(remarks)))
    SavedPaper.objects.bulk_create(fresh.values())
    SavedPaper.objects.bulk_update(renoted, ["note"], batch_size=200)
    Tag.objects.bulk_create(tags)
    return outcomes


def count_tags(user: User) -> list[tuple[str, int]]:
    """Return each tag with its number of papers, in alphabetical order."""
    tags = Tag.objects.filter(saved__user=user, saved__paper__hidden=False)
    counts = tags.values_list("name").annotate(papers=Count("pk"))
    return sorted(counts, key=lambda row: row[0].casefold())


@transaction.atomic
def rename_tag(user: User, old: str, new: str) -> str:
    """Rename a tag and return its new name. Another tag's name merges them; "" removes it."""
    names = clean_tags([new])
    if len(names) > 1:
        raise ValidationError("A tag cannot hold a comma.")
    lock(user)
    tags = Tag.objects.filter(saved__user=user, name=old)
    watch = user.watches.filter(kind=Kind.RELATED, value=old)
    if not names:
        tags.delete()
        watch.delete()
        return ""
    new = names[0]
    if new.casefold() != old.casefold():
        new = spell_tag(user, new)
        tags.filter(saved__in=user.saved_papers.tagged(new)).delete()
    tags.update(name=new)
    if new != old and user.watches.filter(kind=Kind.RELATED, value=new).exists():
        watch.delete()
    watch.update(value=new, name=new)
    return new
