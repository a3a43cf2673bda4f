"""Make, join, leave and hand over groups. A refusal raises `ValidationError`.

Functions that take a `Membership` are called inside `access.editing`.
"""

from django.core.exceptions import ValidationError
from django.db import transaction

from accounts.groups.texts import clean_line
from accounts.library.saving import clean_text
from accounts.models import Inbox, Membership, ReadingGroup, User
from accounts.models.groups import MAX_NAME_LENGTH, invent_invite_code, lock_group
from papers.lib.locks import lock

MAX_GROUPS = 20  # For one reader.
MAX_MEMBERS = 200


def clean_name(name: str) -> str:
    if name := clean_line(name, "A group’s name", MAX_NAME_LENGTH):
        return name
    raise ValidationError("Give the group a name.")


@transaction.atomic
def create_group(user: User, name: str, *, reuse: bool = False) -> Membership:
    """Make a group. With `reuse`, return the one of that name that the reader owns, if any."""
    name = clean_name(name)
    lock(user)
    if reuse and (owner := user.memberships.filter(is_owner=True, group__name=name).first()):
        return owner
    _check_room_for_a_group(user)
    group = ReadingGroup.objects.create(name=name, time_zone=user.time_zone)
    return group.members.create(user=user, is_owner=True)


def find_invited(invite: str) -> ReadingGroup | None:
    """Return the group that an invitation's link, or the code at its end, leads to."""
    code = clean_text(invite).rstrip("/").rpartition("/")[2]
    return ReadingGroup.objects.filter(invite_code=code).first()


@transaction.atomic
def join_group(user: User, invite: str) -> Membership | None:
    """Join a group, or stay in it. Return None if the invitation is unknown or revoked."""
    lock(user)
    if group := find_invited(invite):
        lock_group(group.pk)
    if group is None or not find_invited(invite):  # It may have been revoked during the wait.
        return None
    if member := group.members.filter(user=user).first():
        return member
    _check_room_for_a_group(user)
    if group.members.count() >= MAX_MEMBERS:
        raise ValidationError(f"A group has at most {MAX_MEMBERS} members, and this one is full.")
    # Its agenda is new to them, though it may be older than what they were last done with.
    Inbox.objects.filter(user=user).update(seen_suggestion=0, seen_suggestion_before=0)
    return group.members.create(user=user)


def revoke_invite(group: ReadingGroup) -> None:
    """Replace the invitation's link with a new one, which only the owner sees."""
    group.invite_code = invent_invite_code()
    group.save(update_fields=["invite_code"])


def leave_group(member: Membership) -> None:
    if member.is_owner and member.group.members.count() > 1:
        raise ValidationError("Hand the group over to another member before you leave it.")
    member.end()


def remove_member(owner: Membership, handle: str) -> None:
    """Remove a member, and revoke the link that would let them back in."""
    if member := _find_other(owner, handle):
        member.end()
        revoke_invite(owner.group)


def hand_over(owner: Membership, handle: str) -> None:
    heir = _find_other(owner, handle)
    if heir is None:
        raise ValidationError("No other member has that handle.")
    for member, is_owner in ((owner, False), (heir, True)):
        member.is_owner = is_owner
        member.save(update_fields=["is_owner"])


def _find_other(member: Membership, handle: str) -> Membership | None:
    others = member.group.members.exclude(pk=member.pk)
    return others.filter(user__handle__iexact=clean_text(handle)).first()


def _check_room_for_a_group(user: User) -> None:
    if user.memberships.count() >= MAX_GROUPS:
        raise ValidationError(f"A reader is in at most {MAX_GROUPS} groups. Leave one first.")
