"""Provide the tags that show a reader's groups on other pages, and typeset what members write."""

from collections.abc import Iterable
from datetime import timedelta

from django import template
from django.contrib.auth.models import AnonymousUser
from django.template import Context
from django.utils import timezone
from django.utils.safestring import SafeString, mark_safe

from accounts.groups.news import list_new_suggestions
from accounts.models import User
from papers.models import Paper
from papers.text.names import parse_authors
from papers.typesetting import typeset, typeset_line

register = template.Library()

NEW_FOR = timedelta(days=7)
MOST_ON_TODAY = 20
AUTHORS_SHOWN = 4


@register.filter
def tex_line(text: str) -> SafeString:
    return mark_safe(typeset_line(text).html)


@register.filter
def tex_paragraphs(text: str) -> SafeString:
    return mark_safe(typeset(text).html)


@register.filter
def first_authors(paper: Paper) -> str:
    names = [name.display for name in parse_authors(paper.authors)]
    return ", ".join(names[:AUTHORS_SHOWN]) + (" et al." if names[AUTHORS_SHOWN:] else "")


@register.filter
def groups_with(user: User, paper: Paper) -> str | None:
    return user.name_groups_with(paper.pk)


@register.filter
def groups_with_each(user: User | AnonymousUser, papers: Iterable[Paper]) -> list[str | None]:
    """List what each paper's card says of the reader's groups, for the key of a cached list."""
    if not (isinstance(user, User) and user.reading_groups):
        return []
    return [user.name_groups_with(paper.pk) for paper in papers]


@register.inclusion_tag("accounts/groups/_on_paper.html", takes_context=True)
def paper_groups(context: Context, paper: Paper) -> dict[str, object]:
    """Say which of the reader's groups have a paper, and offer to suggest it to the others."""
    groups = context["request"].user.reading_groups
    if not groups:
        return {"paper": paper}
    found = paper.suggestions.with_counts().filter(group__in=groups).prefetch_related("group")
    having = {suggestion.group_id for suggestion in found}
    others = [group for group in groups if group.pk not in having]
    reason = context["request"].GET.get("reason", "")  # Typed before the paper was fetched.
    return {"reason": reason, "paper": paper, "suggestions": found, "others": others}


@register.inclusion_tag("accounts/groups/_on_today.html", takes_context=True)
def new_in_groups(context: Context, seen_id: int) -> dict[str, object]:
    user = context["request"].user
    if not user.reading_groups:
        return {}
    new = list_new_suggestions(user, timezone.now() - NEW_FOR).filter(pk__gt=seen_id)
    return {"suggestions": list(new[:MOST_ON_TODAY])}
