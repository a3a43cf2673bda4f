"""The Save button. It is built here and not in a template, since a listing has fifty of them."""

from html import escape
from typing import Self

from django.http import HttpRequest
from django.middleware.csrf import get_token
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe

from papers.models import Paper


def write_button(paper: Paper, is_saved: bool, *, out_of_band: bool = False) -> SafeString:
    """It names the state that it asks for, so a second press or a stale page undoes nothing."""
    arxiv_id = escape(paper.arxiv_id)
    name, label = ("remove", "Saved") if is_saved else ("save", "Save")
    swap = ' hx-swap-oob="outerHTML:.article .save button"' if out_of_band else ""
    return mark_safe(
        f'<button class="button" id="save-{arxiv_id}" name="{name}" value="{arxiv_id}" '
        f'aria-pressed="{"true" if is_saved else "false"}"{swap}>{label}</button>'
    )


class SaveButtons:
    """What the buttons of one page share, which costs one query however many lists it has."""

    def __init__(self, request: HttpRequest) -> None:
        url, user = reverse("save-paper"), request.user
        self.saved: set[int] = set()
        self.opening = (
            f'<form class="save" method="post" action="{url}" hx-post="{url}" '
            'hx-target="find button" hx-swap="outerHTML">'
        )
        if user.is_authenticated:
            self.saved = set(user.saved_papers.values_list("paper", flat=True))
            token = get_token(request)
            self.opening += f'<input type="hidden" name="csrfmiddlewaretoken" value="{token}">'
        self.opening += f'<input type="hidden" name="next" value="{escape(request.get_full_path())}'

    @classmethod
    def of(cls, request: HttpRequest) -> Self:
        if "save_buttons" not in vars(request):
            vars(request)["save_buttons"] = cls(request)
        buttons: Self = vars(request)["save_buttons"]
        return buttons

    def form(self, paper: Paper) -> SafeString:
        button = write_button(paper, paper.pk in self.saved)
        return mark_safe(f'{self.opening}#{escape(paper.arxiv_id)}">{button}</form>')
