"""Check a reader's membership. Pages and API routes reach a group only through here.

A group that does not exist and one that is someone else's raise the same `Http404`.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import Http404

from accounts.library.finding import find_paper
from accounts.models import Membership, Suggestion, User
from accounts.models.groups import lock_group


def find_member(user: User, group_id: int, *, owner: bool = False) -> Membership:
    member = user.memberships.select_related("group").filter(group__pk=group_id).first()
    if member is None:
        raise Http404("You are in no such group.")
    if owner and not member.is_owner:
        raise PermissionDenied("Only the group’s owner can do that.")
    return member


@contextmanager
def editing(user: User, group_id: int, *, owner: bool = False) -> Iterator[Membership]:
    """Find the member, and hold their group's lock. Every change to a group happens inside this."""
    with transaction.atomic():
        lock_group(group_id)
        yield find_member(user, group_id, owner=owner)


def find_suggestion(member: Membership, arxiv_id: str) -> Suggestion:
    suggestions = member.group.suggestions.with_counts().prefetch_related("paper")
    if (paper := find_paper(arxiv_id)) and (found := suggestions.filter(paper=paper).first()):
        return found
    raise Http404("That paper is not on the group’s agenda or in its archive.")
