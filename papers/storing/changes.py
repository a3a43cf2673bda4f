"""Notice that a stored paper has a new version, is withdrawn, or has appeared in a journal."""

import re
from collections.abc import Sequence

from django.utils import timezone

from papers.models import Paper, PaperChange

SENTENCE_END = re.compile(r"(?<=[.?!]) (?![a-z\d])")

Kind = PaperChange.Kind


def find_changes(old: Paper, new: Paper) -> list[PaperChange]:
    """Compare a paper as it is stored with the same paper as it is about to be."""

    def change(kind: str, detail: str, **more: str) -> PaperChange:
        return PaperChange(paper_id=old.pk, kind=kind, version=new.version, detail=detail, **more)

    changes = []
    if new.withdrawn and not old.withdrawn:
        changes.append(change(Kind.WITHDRAWN, new.comments_text))
    elif new.version > old.version:
        changes.append(
            change(
                Kind.VERSION,
                "" if new.title_text == old.title_text else old.title_text,
                removed=_find_sentences(old.abstract_text, missing_from=new.abstract_text),
                added=_find_sentences(new.abstract_text, missing_from=old.abstract_text),
            )
        )
    if not old.journal_ref and (new.journal_ref or (new.doi and not old.doi)):
        place = new.journal_ref or f"doi:{new.doi}"
        # OAI-PMH may lag behind a feed, and so take a journal away and then give it back.
        if not PaperChange.objects.filter(paper=old, kind=Kind.PUBLISHED, detail=place).exists():
            changes.append(change(Kind.PUBLISHED, place))
    return changes


def store_changes(changes: Sequence[PaperChange]) -> None:
    """Store changes, in the transaction that writes their papers."""
    for change in changes:
        change.noticed_at = timezone.now()
        if change.kind == Kind.WITHDRAWN:
            # A feed shows a withdrawal as a new version, and may have been read first.
            same = {"paper": change.paper_id, "version": change.version}
            PaperChange.objects.filter(kind=Kind.VERSION, **same).delete()
    PaperChange.objects.bulk_create(changes)


def _find_sentences(text: str, *, missing_from: str) -> str:
    sentences, others = (SENTENCE_END.split(" ".join(t.split())) for t in (text, missing_from))
    known = set(others)
    return " ".join(sentence for sentence in sentences if sentence not in known)
