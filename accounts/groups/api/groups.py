"""Make, join, list, leave and delete groups."""

from datetime import datetime
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Field, Router, Schema, Status
from ninja.pagination import paginate
from pydantic import ConfigDict

from accounts.groups import membership
from accounts.groups.access import editing, find_member
from accounts.lib.api import caller, refusing_invalid
from accounts.models import Membership
from accounts.models.groups import MAX_NAME_LENGTH
from papers.api.errors import ApiError, ErrorOut
from papers.api.paging import CursorPaging

router = Router()


class GroupIn(Schema):
    model_config = ConfigDict(extra="forbid")

    name: str = Field(max_length=MAX_NAME_LENGTH, examples=["Journal club"])


class InviteIn(Schema):
    model_config = ConfigDict(extra="forbid")

    invite: str = Field(max_length=1000, description="The link, or the code at its end.")


class GroupOut(Schema):
    id: int = Field(alias="group.id")
    name: str = Field(alias="group.name")
    is_owner: bool
    invite: str | None = Field(
        description="The link to join by. Null unless this is the owner's token, and it can write."
    )
    next_meeting: datetime | None = Field(alias="group.next_meeting")

    @staticmethod
    def resolve_invite(member: Membership, context: dict[str, Any]) -> str | None:
        may_invite = member.is_owner and not context["request"].auth.read_only
        return member.group.invite_url if may_invite else None


class MemberOut(Schema):
    handle: str = Field(alias="user.handle")
    is_owner: bool
    joined_at: datetime


@router.get("groups", response=list[GroupOut])
@paginate(CursorPaging)
def list_groups(request: HttpRequest) -> QuerySet[Membership]:
    return caller(request).memberships.select_related("group").order_by("id")


@router.post("groups", response={201: GroupOut})
def create_group(request: HttpRequest, body: GroupIn) -> Status[Membership]:
    with refusing_invalid():
        return Status(201, membership.create_group(caller(request), body.name))


@router.post("groups/join", response={200: GroupOut, 404: ErrorOut})
def join_group(request: HttpRequest, body: InviteIn) -> Membership:
    with refusing_invalid():
        if member := membership.join_group(caller(request), body.invite):
            return member
    raise ApiError(404, "not_found", "That invitation is unknown, or has been revoked.")


@router.get("groups/{group_id}", response=GroupOut)
def read_group(request: HttpRequest, group_id: int) -> Membership:
    return find_member(caller(request), group_id)


@router.delete("groups/{group_id}", response={204: None})
def delete_group(request: HttpRequest, group_id: int) -> Status[None]:
    with editing(caller(request), group_id, owner=True) as owner:
        owner.group.delete()
    return Status(204, None)


@router.post("groups/{group_id}/invite", response=GroupOut)
def replace_invite(request: HttpRequest, group_id: int) -> Membership:
    """Revoke the invitation's link, and make a new one."""
    with editing(caller(request), group_id, owner=True) as owner:
        membership.revoke_invite(owner.group)
    return owner


@router.get("groups/{group_id}/members", response=list[MemberOut])
@paginate(CursorPaging)
def list_members(request: HttpRequest, group_id: int) -> QuerySet[Membership]:
    members = find_member(caller(request), group_id).group.members
    return members.select_related("user").order_by("id")


@router.delete("groups/{group_id}/members/{handle}", response={204: None})
def remove_member(request: HttpRequest, group_id: int, handle: str) -> Status[None]:
    """Leave, with your own handle. The owner may name another, which also replaces the link."""
    user = caller(request)
    is_leaving = handle.lower() == user.handle.lower()
    with refusing_invalid(), editing(user, group_id, owner=not is_leaving) as member:
        if is_leaving:
            membership.leave_group(member)
        else:
            membership.remove_member(member, handle)
    return Status(204, None)
