"""Suggest, vote for, present, comment on and file a group's papers.

Call these inside `access.editing`. Doing any of it twice is the same as doing it once, and a
refusal raises `ValidationError`.
"""

from django.core.exceptions import PermissionDenied, ValidationError

from accounts.groups.texts import clean_line, clean_paragraphs
from accounts.models import Comment, Membership, ReadingGroup, Suggestion
from accounts.models.groups import MAX_REASON_LENGTH
from papers.models import Paper

MAX_AGENDA = 200
MAX_PAPERS = 5_000  # With the archive.
MAX_COMMENTS = 200  # On one paper.
MAX_GROUP_COMMENTS = 20_000
MAX_COMMENT_LENGTH = 2_000


def suggest(member: Membership, paper: Paper, reason: str = "") -> bool:
    """Put a paper on the agenda, and tell whether it is new to the group.

    If it is not, its suggester's reason is replaced and anyone else's becomes a comment.
    """
    reason = clean_line(reason, "A reason", MAX_REASON_LENGTH)
    suggestions = member.group.suggestions
    if known := suggestions.filter(paper=paper).first():
        if reason and known.suggested_by_id == member.user_id:
            known.reason = reason
            known.save(update_fields=["reason"])
        elif reason:
            add_comment(member, known, reason)
        return False
    _check_room_on_agenda(member.group)
    if suggestions.count() >= MAX_PAPERS:
        raise ValidationError(f"A group holds {MAX_PAPERS:,} papers. Remove some first.")
    suggestions.create(paper=paper, suggested_by=member.user, reason=reason)
    return True


def may_remove(member: Membership, suggestion: Suggestion) -> bool:
    is_own = suggestion.suggested_by_id == member.user_id and not suggestion.discussed_on
    return member.is_owner or is_own


def remove_paper(member: Membership, paper: Paper | None) -> None:
    """Take a paper out of the group, with its votes and comments."""
    for suggestion in member.group.suggestions.filter(paper=paper):
        if not may_remove(member, suggestion):
            raise PermissionDenied(
                "Only the owner can remove a paper or, until it is discussed, its suggester."
            )
        suggestion.delete()


def set_vote(member: Membership, suggestion: Suggestion, *, wanted: bool) -> None:
    if wanted:
        suggestion.votes.get_or_create(user=member.user)
    else:
        suggestion.votes.filter(user=member.user).delete()


def set_presenting(member: Membership, suggestion: Suggestion, *, wanted: bool) -> None:
    """Volunteer to present a paper, or step down. The owner may also clear another's offer."""
    if suggestion.presenter_id in (None, member.user_id) or (member.is_owner and not wanted):
        suggestion.presenter = member.user if wanted else None
        suggestion.save(update_fields=["presenter"])
    elif wanted:
        raise ValidationError(f"{suggestion.presenter} has already offered to present that paper.")


def set_discussed(member: Membership, suggestion: Suggestion, *, wanted: bool) -> None:
    """File a paper under the group's date, or put it back on the agenda."""
    if wanted == bool(suggestion.discussed_on):
        return
    if not wanted:
        _check_room_on_agenda(member.group)
    suggestion.discussed_on = member.group.today if wanted else None
    suggestion.save(update_fields=["discussed_on"])


def add_comment(member: Membership, suggestion: Suggestion, text: str) -> Comment:
    """Add a comment, unless it repeats the member's last one on this paper."""
    text = clean_paragraphs(text, "A comment", MAX_COMMENT_LENGTH)
    if not text:
        raise ValidationError("That comment is blank. Type something first.")
    last = suggestion.comments.filter(author=member.user).order_by("pk").last()
    if last and last.text == text:
        return last
    if suggestion.comments.count() >= MAX_COMMENTS:
        raise ValidationError(f"A paper takes {MAX_COMMENTS} comments, and this one has them.")
    if Comment.objects.filter(suggestion__group=member.group).count() >= MAX_GROUP_COMMENTS:
        raise ValidationError(f"A group holds {MAX_GROUP_COMMENTS:,} comments. Delete some first.")
    return suggestion.comments.create(author=member.user, text=text)


def delete_comment(member: Membership, suggestion: Suggestion, comment_id: int) -> None:
    for comment in suggestion.comments.filter(pk=comment_id):
        if not member.is_owner and comment.author_id != member.user_id:
            raise PermissionDenied("Only its author or the group’s owner can delete a comment.")
        comment.delete()


def _check_room_on_agenda(group: ReadingGroup) -> None:
    if group.suggestions.visible().filter(discussed_on=None).count() >= MAX_AGENDA:
        raise ValidationError(f"An agenda holds {MAX_AGENDA} papers. Discuss or remove some first.")
