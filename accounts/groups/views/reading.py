"""Show a group's agenda, one of its papers, the meeting, the archive and the leaderboard."""

from collections.abc import Iterable

from django.core.exceptions import BadRequest, ValidationError
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils.text import slugify
from django.views.decorators.http import require_safe

from accounts.groups.access import find_member, find_suggestion
from accounts.groups.agenda import MAX_COMMENT_LENGTH, may_remove
from accounts.groups.archive import cite_discussed, search_archive
from accounts.groups.forms import ArchiveQuery
from accounts.lib.views import private
from accounts.library.formats import FORMATS, download_citations
from accounts.models import Comment, Membership, Suggestion, User
from accounts.models.groups import SuggestionQuerySet
from markets.reports.seasons import list_seasons
from markets.views.leaderboard import build_table
from papers.views.queries import read_query

PAGE_SIZE = 50


def render_page(
    request: HttpRequest, member: Membership, name: str, **context: object
) -> HttpResponse:
    context |= {"member": member, "group": member.group, "tab": name}
    return render(request, f"accounts/groups/{name}.html", context)


@require_safe
@private
def agenda(request: HttpRequest, user: User, group_id: int) -> HttpResponse:
    member = find_member(user, group_id)
    suggestions = member.group.suggestions.agenda().prefetch_related("paper")
    is_alone = member.group.members.count() == 1
    return render_page(
        request, member, "agenda", rows=_list_rows(member, suggestions), is_alone=is_alone
    )


@require_safe
@private
def paper(request: HttpRequest, user: User, group_id: int, arxiv_id: str) -> HttpResponse:
    member = find_member(user, group_id)
    return render_paper(request, member, find_suggestion(member, arxiv_id))


def render_paper(
    request: HttpRequest, member: Membership, suggestion: Suggestion, draft: str = ""
) -> HttpResponse:
    return render_page(
        request,
        member,
        "paper",
        **_describe(member, suggestion),
        may_remove=may_remove(member, suggestion),
        draft=draft,
        max_length=MAX_COMMENT_LENGTH,
    )


@require_safe
@private
def meeting(request: HttpRequest, user: User, group_id: int) -> HttpResponse:
    """Show the paper that `?paper=` names, which a late vote cannot move, or else the first."""
    member = find_member(user, group_id)
    suggestions = member.group.suggestions
    ids = list(suggestions.agenda().values_list("paper__arxiv_id", flat=True))
    filed = suggestions.archive().filter(discussed_on=member.group.today).prefetch_related("paper")
    if not ids:
        return render_page(request, member, "meeting", filed=filed)
    wanted = request.GET.get("paper", "")
    place = ids.index(wanted) if wanted in ids else 0
    return render_page(
        request,
        member,
        "meeting",
        **_describe(member, find_suggestion(member, ids[place])),
        filed=filed,
        number=place + 1,
        total=len(ids),
        previous_id=ids[place - 1] if place else "",
        next_id=next(iter(ids[place + 1 :]), ""),
    )


@require_safe
@private
def archive(request: HttpRequest, user: User, group_id: int) -> HttpResponse:
    member = find_member(user, group_id)
    found = _search_archive(request, member).prefetch_related("paper")
    page = Paginator(found, PAGE_SIZE).get_page(request.GET.get("page"))
    return render_page(
        request, member, "archive", page=page, rows=_list_rows(member, page), formats=FORMATS
    )


@require_safe
@private
def export(request: HttpRequest, user: User, group_id: int, extension: str) -> HttpResponseBase:
    """Download the papers that the archive shows for the same search."""
    member = find_member(user, group_id)
    citations = cite_discussed(_search_archive(request, member))
    return download_citations(citations, slugify(member.group.name) or "archive", extension)


@require_safe
@private
def leaderboard(request: HttpRequest, user: User, group_id: int) -> HttpResponse:
    member = find_member(user, group_id)
    among = list(member.group.members.values_list("user", flat=True))
    tables = [build_table(request, season, among=among) for season in list_seasons()[:1]]
    tables.append(build_table(request, None, "all", among=among))
    return render_page(request, member, "leaderboard", tables=tables)


def _search_archive(request: HttpRequest, member: Membership) -> SuggestionQuerySet:
    try:
        return search_archive(member.group, read_query(ArchiveQuery(request.GET))["q"])
    except ValidationError as error:
        raise BadRequest(error.message) from None


def _list_rows(
    member: Membership, suggestions: Iterable[Suggestion]
) -> list[tuple[Suggestion, bool, int]]:
    """Give each suggestion with whether the member has voted for it, and its comments' number."""
    suggestions = list(suggestions)
    votes = member.user.votes.filter(suggestion__in=suggestions)
    voted = set(votes.values_list("suggestion", flat=True))
    comments = Comment.objects.filter(suggestion__in=suggestions)
    counts = dict(comments.values_list("suggestion").annotate(Count("pk")))
    return [(each, each.pk in voted, counts.get(each.pk, 0)) for each in suggestions]


def _describe(member: Membership, suggestion: Suggestion) -> dict[str, object]:
    return {
        "suggestion": suggestion,
        "paper": suggestion.paper,
        "has_voted": suggestion.votes.filter(user=member.user).exists(),
        "comments": suggestion.comments.select_related("author").order_by("pk"),
    }
