"""Find what a reader's groups have lately suggested, for Today and the digest."""

from datetime import datetime

from django.db.models import Q

from accounts.models import Suggestion, User
from accounts.models.groups import SuggestionQuerySet


def list_new_suggestions(user: User, since: datetime) -> SuggestionQuerySet:
    """List the undiscussed papers suggested since then, newest first.

    The whole agenda is new to a reader who has joined since.
    """
    joined = user.memberships.filter(joined_at__gt=since).values("group")
    agendas = Suggestion.objects.agenda().filter(group__in=user.memberships.values("group"))
    new = agendas.filter(Q(created_at__gt=since) | Q(group__in=joined))
    return new.prefetch_related("group", "paper").order_by("-id")
