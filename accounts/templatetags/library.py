"""The library's pieces of other pages: Save, a paper's tags and note, and its citation."""

from django import template
from django.http import HttpRequest
from django.template import Context

from accounts.library.buttons import SaveButtons
from accounts.library.citations import Citation
from accounts.models.library import SavedPaper
from papers.models import Paper

register = template.Library()


@register.simple_tag(takes_context=True)
def save_button(context: Context, paper: Paper) -> str:
    request: HttpRequest | None = context.get("request")
    return SaveButtons.of(request).form(paper) if request else ""


@register.simple_tag(takes_context=True)
def find_saved(context: Context, paper: Paper) -> SavedPaper | None:
    user = context["request"].user
    return SavedPaper.objects.filter(user=user, paper=paper).first() if user.pk else None


@register.simple_tag
def cite(paper: Paper) -> Citation:
    return Citation(paper)
