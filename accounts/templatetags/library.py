"""The library's pieces of other pages: Save, a paper's tags and note, and its citation."""

from django import template
from django.template import Context
from django.template.base import Parser, Token

from accounts.library.buttons import SaveButtons
from accounts.library.citations import Citation
from accounts.models import SavedPaper
from papers.models import Paper

register = template.Library()


class SaveButtonNode(template.Node):
    """A plain node, since a simple tag's handling of arguments would cost more than the button."""

    def __init__(self, paper: template.Variable) -> None:
        self.paper = paper

    def render(self, context: Context) -> str:
        request = context.get("request")
        if request is None:
            return ""
        if not hasattr(request, "save_buttons"):
            request.save_buttons = SaveButtons(request, context.get("csrf_token"))
        buttons: SaveButtons = request.save_buttons
        return buttons.write_form(self.paper.resolve(context))


@register.tag
def save_button(parser: Parser, token: Token) -> SaveButtonNode:
    """`{% save_button paper %}`"""
    _, paper = token.split_contents()
    return SaveButtonNode(template.Variable(paper))


@register.simple_tag(takes_context=True)
def find_saved(context: Context, paper: Paper) -> SavedPaper | None:
    user = context["request"].user
    return SavedPaper.objects.filter(user=user, paper=paper).first() if user.pk else None


@register.simple_tag
def cite(paper: Paper) -> Citation:
    return Citation(paper)
