"""Run axe-core on every kind of page, light and dark, on a desktop and on a phone.

    python -m benchmarks.accessibility URL [TOUR ...] --axe axe.min.js [--screenshots FOLDER]

URL is a site that is running with the same settings. Each tour follows its links, and checks one
page for each route and each parameter: "visitor" signed out, and "reader" and "admin" as its first
operator. Nothing is saved, so a page that needs a row is reached only if the site has one: give the
operator watches, saved papers and trades. It exits with 1 if any fault is serious or critical.
"""

import argparse
import os
import re
import shutil
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal
from urllib.parse import parse_qs, urlsplit

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.template.loader import render_to_string
from django.test import Client, RequestFactory
from django.urls import Resolver404, resolve, reverse
from playwright.sync_api import Browser, Page, Route, sync_playwright

from accounts.digests.subscriptions import unsubscribe_path
from accounts.models import User

SCREENS = {"desktop": (1200, 850), "phone": (375, 740)}
THEMES: tuple[Literal["light", "dark"], ...] = ("light", "dark")
SERIOUS = {"serious", "critical"}
RUN_AXE = "axe.run({resultTypes: ['violations']}).then((results) => results.violations)"

# Pages that a sound site will not show, which are rendered here and served in its place.
FAILURES = {"/broken/": "site/bare_error.html", "/too-often/": "429.html"}
# Pages that no link leads to.
FOR_VISITORS = [
    "/",
    "/search/?q=model",
    "/related/?text=language+models+that+reason",
    "/search/?q=langauge+modles",
    "/trends/?q=language+model,neural+network&category=cs",
    "/search/?q=con*+zzzzzz&sort=date",
    "/abs/1001.99999/",
    "/no-such-page/",
    "/papers/?day=never",
    "/accounts/inactive/",
    "/accounts/confirm-email/",
    "/accounts/confirm-email/expired/",
    "/accounts/password/reset/done/",
    "/accounts/password/reset/key/0-expired/",
    "/accounts/password/reset/key/done/",
    *FAILURES,
]
FOR_READERS = [
    "/",
    "/search/?q=model",
    "/related/?text=language+models+that+reason",
    "/trends/?q=language+model",
    "/today/welcome/",
    "/watchlist/fields/",
    "/accounts/logout/",
    "/accounts/reauthenticate/",
]
FOR_ADMINS = ["/admin/", "/admin/markets/order/add/"]  # The second is forbidden to everyone.


def open_word_card(page: Page) -> None:
    page.locator(".abstract .word").first.focus()
    page.wait_for_selector("#word-card h2")


def open_keyboard_help(page: Page) -> None:
    page.click("#keys-opener")


def open_menu(page: Page) -> None:
    page.locator("main summary").first.click()


def select_papers(page: Page) -> None:
    for box in page.locator(".select-all input").all():  # A visitor has none.
        box.check()


def submit_empty_form(page: Page) -> None:
    form = page.locator("main form[method=post]").first
    with page.expect_navigation():
        form.evaluate("(form) => form.submit()")


def preview_word(page: Page) -> None:
    page.fill("#id_name", "we show")
    with page.expect_navigation():
        page.click("#preview [type=submit]")


def ask_to_retire(page: Page) -> None:
    page.locator(".action-select").first.check()
    page.select_option("[name=action]", "retire")
    with page.expect_navigation():
        page.click("[name=index]")


# What appears only when something is done on a page.
SCENES: dict[str, list[Callable[[Page], None]]] = {
    "/papers/": [open_word_card, open_keyboard_help, open_menu],
    "/watchlist/fields/": [open_menu],
    "/related/": [select_papers],
    "/accounts/signup/": [submit_empty_form],
    "/library/import/": [submit_empty_form],
    "/admin/papers/term/add/": [submit_empty_form, preview_word],
    "/admin/markets/stock/": [ask_to_retire],
}


def find_kinds(path: str) -> set[str]:
    """The route, and the route with each parameter. The admin's only sort and filter a list."""
    parts = urlsplit(path)
    try:
        route = resolve(parts.path).view_name
    except Resolver404:
        return {"not found"}
    if route.startswith("admin:"):
        return {re.sub(r":.*_(history|delete)$", r":\1", route)}
    return {route, *(f"{route} {name}" for name in parse_qs(parts.query) if name != "next")}


def crawl(page: Page, site: str, starts: list[str]) -> Iterator[str]:
    """Bring the page to each thing that is to be checked, and yield a name for it."""
    waiting, seen = deque(starts), {kind for path in starts for kind in find_kinds(path)}
    scenes, in_admin = dict(SCENES), starts[0].startswith("/admin/")
    while waiting:
        path = waiting.popleft()
        reply = page.request.get(path)
        if "text/html" not in reply.headers.get("content-type", ""):
            continue
        page.goto(path)
        for url in page.evaluate("[...document.links].map((link) => link.href.split('#')[0])"):
            link = url.removeprefix(site)
            is_on_tour = link.startswith("/") and link.startswith("/admin/") == in_admin
            if is_on_tour and not (kinds := find_kinds(link)) <= seen:
                seen |= kinds
                waiting.append(link)
        yield path
        for scene in scenes.pop(path.partition("?")[0], []) if reply.ok else []:
            page.goto(path)
            scene(page)
            yield f"{path} {scene.__name__}"


def check(page: Page, axe: str, picture: Path | None = None) -> dict[str, list[dict[str, Any]]]:
    """The violations on each screen in each theme. It ends on the first screen."""
    page.evaluate(axe)
    found = {}
    for screen, (width, height) in reversed(SCREENS.items()):
        page.set_viewport_size({"width": width, "height": height})
        for theme in THEMES:
            page.emulate_media(color_scheme=theme)
            page.evaluate("document.getAnimations().forEach((transition) => transition.finish())")
            found[f"{screen} {theme}"] = page.evaluate(RUN_AXE)
            if picture:
                page.screenshot(path=f"{picture}-{screen}-{theme}.png")
    return found


def serve_failure(route: Route) -> None:
    request = RequestFactory().get(urlsplit(route.request.url).path)
    request.user = AnonymousUser()
    html = render_to_string(FAILURES[request.path], {"title": "Title", "detail": "Why."}, request)
    route.fulfill(content_type="text/html", body=html)


@contextmanager
def open_page(browser: Browser, site: str, user: User | None) -> Iterator[Page]:
    client = Client()
    with browser.new_context(base_url=site) as context:
        for path in FAILURES:
            context.route(path, serve_failure)
        if user:
            client.force_login(user)
            name = settings.SESSION_COOKIE_NAME
            context.add_cookies([{"name": name, "value": client.cookies[name].value, "url": site}])
        try:
            yield context.new_page()
        finally:
            client.logout()


def report(name: str, found: dict[str, list[dict[str, Any]]]) -> bool:
    """Print each rule that is broken, with an example, and say whether any is serious."""
    rules = {rule["id"]: rule for violations in found.values() for rule in violations}
    print(name, flush=True)
    for key, rule in rules.items():
        modes = [mode for mode in found if any(other["id"] == key for other in found[mode])]
        print(f"  {rule['impact']}: {key} ({', '.join(modes)}): {rule['nodes'][0]['target'][0]}")
    return any(rule["impact"] in SERIOUS for rule in rules.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("url")
    parser.add_argument("tours", nargs="*", default=["visitor", "reader", "admin"])
    parser.add_argument("--axe", type=Path, required=True, help="from the npm package axe-core")
    parser.add_argument("--screenshots", type=Path)
    options = parser.parse_args()
    site, axe = options.url.rstrip("/"), options.axe.read_text()
    operator = User.objects.filter(is_superuser=True, is_active=True).order_by("pk").first()
    if operator is None:
        raise SystemExit("The site needs an operator: see `peerrevenue create_user --help`.")
    tours = {
        "visitor": (None, [*FOR_VISITORS, unsubscribe_path(operator)]),
        "reader": (operator, FOR_READERS),
        "admin": (operator, FOR_ADMINS),
    }
    if not set(options.tours) <= set(tours):
        parser.error(f"The tours are {', '.join(tours)}.")

    # Playwright keeps an event loop in this thread, which Django mistakes for async code.
    os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"
    program = os.environ.get("CHROMIUM") or shutil.which("chromium")
    faulty: list[bool] = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        for tour in options.tours:
            user, starts = tours[tour]
            with open_page(browser, site, user) as page:
                if user and page.request.get(reverse("settings"), max_redirects=0).status != 200:
                    raise SystemExit(f"{site} is not running with these settings.")
                for place in crawl(page, site, starts):
                    slug = re.sub(r"\W+", "-", f"{tour} {place}")[:100]
                    picture = options.screenshots and options.screenshots / slug
                    faulty.append(report(f"{tour} {place}", check(page, axe, picture)))
    print(f"{len(faulty)} pages, of which {sum(faulty)} have a serious or critical fault")
    raise SystemExit(any(faulty) or not faulty)


if __name__ == "__main__":
    main()
