"""Export one reader's watches and mutes."""

from accounts.models import PrivateFeed, Rule, User, Visit


def export_watches(user: User) -> dict[str, object]:
    """Return the watches, mutes and last visit, but not the feed's secret address."""
    visit = Visit.objects.filter(user=user).first()
    return {
        "watches": [
            {
                **_describe(watch),
                "scope": watch.scope,
                "initials": watch.initials,
                "coauthor": watch.coauthor,
            }
            for watch in user.watches.order_by("pk")
        ],
        "mutes": [_describe(mute) for mute in user.mutes.order_by("pk")],
        "last_visit": visit.seen_at if visit else None,
        "has_private_feed": PrivateFeed.objects.filter(user=user).exists(),
    }


def _describe(rule: Rule) -> dict[str, object]:
    return {
        "kind": rule.kind,
        "value": rule.value,
        "name": rule.name,
        "created_at": rule.created_at,
    }
