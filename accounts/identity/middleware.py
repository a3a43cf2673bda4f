"""Answer the second click of a double click on an account form with the reply to the first.

A browser drops the first reply, and its cookies with it. Handled afresh, the second click would
find the address taken, the link used up or the password changed.
"""

import time

from django.core.cache import cache
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import salted_hmac

from papers.middleware import View

REPEAT_SECONDS = 5
LONGEST_WAIT_SECONDS = 15


def replay_double_clicks(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        is_account_form = request.method == "POST" and request.path.startswith("/accounts/")
        if not (is_account_form and (token := request.POST.get("csrfmiddlewaretoken"))):
            return get_response(request)
        # Django masks the token anew for each page, so it names one page in one browser. With
        # the origin in the key, another site cannot hand a browser a reply that it has prepared.
        key = f"form:{_hash(token, request.headers.get('Origin'))}"
        form = _hash(request.get_full_path(), sorted(request.POST.lists()))
        if not cache.add(key, (form, None), LONGEST_WAIT_SECONDS):
            if earlier := _wait_for_reply(key, form):
                return earlier
            cache.set(key, (form, None), LONGEST_WAIT_SECONDS)
        response = get_response(request)
        if response.status_code == 302:  # Every form here redirects when it has been accepted.
            cache.set(key, (form, response), REPEAT_SECONDS)
        else:
            cache.delete(key)
        return response

    return middleware


def _wait_for_reply(key: str, form: str) -> HttpResponse | None:
    deadline = time.monotonic() + LONGEST_WAIT_SECONDS
    while (earlier := cache.get(key)) == (form, None) and time.monotonic() < deadline:
        time.sleep(0.05)
    return earlier[1] if earlier and earlier[0] == form else None


def _hash(*parts: object) -> str:
    return salted_hmac(__name__, repr(parts), algorithm="sha256").hexdigest()
