"""The Save button. It is built here and not in a template, since a listing has fifty of them."""

from html import escape

from django.http import HttpRequest
from django.urls import reverse
from django.utils.safestring import SafeString

from papers.models import Paper


def write_button(paper: Paper, is_saved: bool, *, out_of_band: bool = False) -> SafeString:
    swap = ' hx-swap-oob="outerHTML:.article .save button"' if out_of_band else ""
    return SafeString(_write_button(escape(paper.arxiv_id), is_saved, swap))


def _write_button(arxiv_id: str, is_saved: bool, extra: str = "") -> str:
    """It names the state that it asks for, so a second press or a stale page undoes nothing."""
    name, pressed, label = ("remove", "true", "Saved") if is_saved else ("save", "false", "Save")
    return (
        f'<button class="button" id="save-{arxiv_id}" name="{name}" value="{arxiv_id}" '
        f'aria-pressed="{pressed}"{extra}>{label}</button>'
    )


class SaveButtons:
    """What the buttons of one page share, which costs one query however many lists it has."""

    def __init__(self, request: HttpRequest, csrf_token: object) -> None:
        url, self.here = reverse("save-paper"), escape(request.get_full_path())
        self.saved: set[int] = set()
        self.opening = (
            f'<form class="save" method="post" action="{url}" hx-post="{url}" '
            'hx-target="find button" hx-swap="outerHTML">'
        )
        if request.user.is_authenticated:  # Reading the lazy token would set a visitor a cookie.
            self.saved = set(request.user.saved_papers.values_list("paper", flat=True))
            self.opening += (
                f'<input type="hidden" name="csrfmiddlewaretoken" value="{csrf_token!s}">'
            )

    def write_form(self, paper: Paper) -> str:
        arxiv_id = escape(paper.arxiv_id)
        return (
            f'{self.opening}<input type="hidden" name="next" value="{self.here}#{arxiv_id}">'
            f"{_write_button(arxiv_id, paper.pk in self.saved)}</form>"
        )
