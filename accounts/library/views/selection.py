"""Save, tag, export or remove the papers that a reader has ticked in a list."""

from collections.abc import Mapping, Sequence

from django.contrib import messages
from django.core.exceptions import BadRequest, ValidationError
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse

from accounts.identity.pending_actions import go_back, survives_sign_in
from accounts.lib.tags import spell_tag
from accounts.library import saving
from accounts.library.citations import cite_saved
from accounts.library.formats import FORMATS, download_citations
from accounts.models import User
from papers.models import Paper
from papers.similarity.related import MAX_SOURCES

MAX_SELECTED = 500


@survives_sign_in("selection")
def act_on_selection(request: HttpRequest, user: User, data: Mapping[str, str]) -> HttpResponseBase:
    if "cancel" in data:
        return go_back(request, data)
    papers = read_selection(data)
    saved = user.saved_papers.filter(paper__in=papers)
    try:
        if not papers:
            raise ValidationError("Tick the papers that you mean first.")
        if data.get("export") in FORMATS:
            return download_citations(cite_saved(saved.order_by("-id")), "selected", data["export"])
        if "related" in data:
            ids = " ".join(paper.arxiv_id for paper in papers[:MAX_SOURCES])
            return redirect(reverse("related", query={"papers": ids}))
        if "remove" in data:
            if "confirmed" not in data and (annotated := saved.annotated().count()):
                context = {"papers": papers, "annotated": annotated, "next": data.get("next", "")}
                return render(request, "accounts/library/confirm_removal.html", context)
            saving.remove_papers(user, papers)
            messages.success(request, f"Removed {_count(len(papers))} from your library.")
        elif "untag" in data:
            _untag(request, user, papers, data["untag"])
        else:
            _save(request, user, papers, saving.clean_tags([data.get("tags", "")]))
    except ValidationError as error:
        messages.error(request, error.message)
    return go_back(request, data)


def read_selection(data: Mapping[str, str]) -> list[Paper]:
    """Return the ticked papers in the list's order. A box's value is one id, or several."""
    boxes = (value for name, value in data.items() if name.startswith("select"))
    ids = list(dict.fromkeys(saving.clean_text(" ".join(boxes)).split()))
    if len(ids) > MAX_SELECTED:
        raise BadRequest(f"Select at most {MAX_SELECTED} papers at a time.")
    found = Paper.objects.visible().for_cards().in_bulk(ids, field_name="arxiv_id")
    return [found[arxiv_id] for arxiv_id in ids if arxiv_id in found]


def _save(request: HttpRequest, user: User, papers: Sequence[Paper], tags: Sequence[str]) -> None:
    # The library shows the last saved first, so this keeps the list's order there.
    additions = [saving.Addition(paper.pk, tags) for paper in reversed(papers)]
    outcomes = saving.add_papers(user, additions)
    if count := sum(outcome.is_saved for outcome in outcomes):
        where = f"under “{', '.join(tags)}”" if tags else "to your library"
        messages.success(request, f"Saved {_count(count)} {where}.")
    for remark in {outcome.remark for outcome in outcomes} - {""}:
        messages.warning(request, remark)


def _untag(request: HttpRequest, user: User, papers: Sequence[Paper], tag: str) -> None:
    tag = spell_tag(user, saving.clean_text(tag))
    saving.untag_papers(user, papers, tag)
    messages.success(request, f"Took “{tag}” off {_count(len(papers))}.")


def _count(papers: int) -> str:
    return f"{papers} paper{pluralize(papers)}"
