"""Chromium, driven against a live server. CHROMIUM names the program if it is not on the PATH."""

import os
import re
import shutil

import pytest
from playwright.sync_api import Locator, expect, sync_playwright

from tests.factories import PASSWORD

NAMES = ("chromium", "chromium-browser", "google-chrome")
FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
# htmx catches some errors and only logs them.
SCRIPT_FAULT = re.compile(r"TypeError|ReferenceError|htmx:(swap|target|oob|onLoad)Error")
expect.set_options(timeout=15_000)


@pytest.fixture(scope="package")
def browser():
    program = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, NAMES)), None)
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed.")
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        # Playwright keeps an event loop in this thread, which Django mistakes for async code.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "true")
        yield playwright.chromium.launch(executable_path=program, args=FLAGS)


@pytest.fixture(autouse=True)
def _act_once_scripts_have_run(monkeypatch):
    """Playwright acts as soon as an element shows, which can be before htmx is listening to it."""

    def after_scripts(action):
        def act(locator, *args, **options):
            locator.wait_for(state="attached")
            locator.page.wait_for_load_state("domcontentloaded")
            return action(locator, *args, **options)

        return act

    for name in ("check", "click", "dblclick", "fill", "press"):
        monkeypatch.setattr(Locator, name, after_scripts(getattr(Locator, name)))


@pytest.fixture
def expected_statuses():
    """The 4xx and 5xx statuses that a test means to cause. Add them to this set."""
    return set()


@pytest.fixture
def open_page(browser, live_server, transactional_db, expected_statuses):
    """Opens pages with any of Playwright's context options, such as `has_touch`.

    A script error, an unexpected 4xx or 5xx, a breach of the content security policy or a request
    that leaves the site fails the test.
    """
    contexts, faults = [], []

    def keep_inside(route):
        faults.append(f"Request to {route.request.url}")
        route.abort()

    def check_status(response):
        if response.status >= 400 and response.status not in expected_statuses:
            faults.append(f"{response.status} for {response.request.method} {response.url}")

    def check_console(line):
        if "Security Policy" in line.text or SCRIPT_FAULT.search(line.text):
            faults.append(line.text)

    def open_page(**options):
        options.setdefault("base_url", live_server.url)
        contexts.append(context := browser.new_context(**options))
        context.route(lambda url: not url.startswith(options["base_url"]), keep_inside)
        context.on("response", check_status)
        context.on("console", check_console)
        context.on("weberror", lambda error: faults.append(str(error.error)))
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def page(open_page):
    return open_page()


@pytest.fixture
def sign_in():
    def sign_in(page, user):
        page.goto("/accounts/login/")
        page.fill("main [name=login]", user.email)
        page.fill("main [name=password]", PASSWORD)
        with page.expect_navigation():
            page.press("main [name=password]", "Enter")

    return sign_in
