"""Export a reader's part in groups. It holds no invitation, webhook or other member's words."""

from typing import Any

from django.db.models import F

from accounts.models import User


def export_groups(user: User) -> dict[str, Any]:
    own = {"group_name": F("group__name"), "arxiv_id": F("paper__arxiv_id")}
    parent = {
        "group_name": F("suggestion__group__name"),
        "arxiv_id": F("suggestion__paper__arxiv_id"),
    }
    memberships = user.memberships.order_by("pk")
    return {
        "memberships": list(memberships.values("is_owner", "joined_at", name=F("group__name"))),
        "suggestions": list(user.suggestions.order_by("pk").values("reason", "created_at", **own)),
        "presentations": list(user.presentations.order_by("pk").values("discussed_on", **own)),
        "votes": list(user.votes.order_by("pk").values(**parent)),
        "comments": list(user.comments.order_by("pk").values("text", "created_at", **parent)),
    }
