"""The released routes, commands, task names and settings are all still offered."""

import runpy
from ipaddress import ip_network

import pytest
from django.core.management import get_commands, load_command_class
from django.urls import resolve
from django.views.generic import RedirectView

from peerrevenue.celery import app
from tests.released import read_json

pytestmark = pytest.mark.filterwarnings("ignore:.* found in sys.modules:RuntimeWarning")

RELEASED = read_json("interface.json")

# A variable, a value that is not its default, and the settings that follow from it.
VARIABLES = [
    ("ADMIN_EMAIL", "op@example.org", {"ADMINS": [("Operator", "op@example.org")]}),
    ("API_REQUESTS_PER_MINUTE", "7", {"API_REQUESTS_PER_MINUTE": 7}),
    ("ARXIV_DELAY", "4.5", {"ARXIV_DELAY": 4.5}),
    ("ARXIV_FEED_URL", "http://127.0.0.1:2/", {"ARXIV_FEED_URL": "http://127.0.0.1:2"}),
    ("ARXIV_FETCH", "on", {"ARXIV_FETCH": True}),
    ("ARXIV_OAI_URL", "http://127.0.0.1:2/oai", {"ARXIV_OAI_URL": "http://127.0.0.1:2/oai"}),
    ("ARXIV_TIMEOUT", "7", {"ARXIV_TIMEOUT": 7}),
    ("DATABASE_URL", "postgres://127.0.0.1:2/papers", {"DATABASES/default/NAME": "papers"}),
    ("DEFAULT_FROM_EMAIL", "us@example.org", {"DEFAULT_FROM_EMAIL": "us@example.org"}),
    ("EMAIL_URL", "smtp+tls://127.0.0.1:2", {"EMAIL_PORT": 2, "EMAIL_USE_TLS": True}),
    ("HSTS", "off", {"SECURE_HSTS_SECONDS": 0}),
    ("LOG_REQUESTS", "on", {"LOGGING/loggers/peerrevenue.requests/level": "INFO"}),
    ("MARKET_DEPTH", "7", {"MARKET_DEPTH": 7}),
    ("PEERREVENUE_DEBUG", "on", {"DEBUG": True}),
    ("PEERREVENUE_DEMO", "on", {"DEMO": True}),
    ("REDIS_URL", "redis://127.0.0.1:2/0", {"CELERY_BROKER_URL": "redis://127.0.0.1:2/0"}),
    ("REQUESTS_PER_MINUTE", "7", {"REQUESTS_PER_MINUTE": 7}),
    ("SECRET_KEY", "invented" * 5, {"SECRET_KEY": "invented" * 5}),
    ("SIGNUP", "example.org", {"SIGNUP": ["example.org"]}),
    ("SITE_URL", "http://example.net", {"SITE_URL": "http://example.net"}),
    ("TRUSTED_PROXIES", "127.0.0.0/8", {"TRUSTED_PROXIES": [ip_network("127.0.0.0/8")]}),
]


def test_every_address_leads_to_the_route_of_the_same_name_or_redirects():
    for address, name in RELEASED["routes"].items():
        match = resolve(address)
        is_redirected = getattr(match.func, "view_class", None) is RedirectView
        assert is_redirected or match.view_name == name, address


@pytest.mark.parametrize("command", RELEASED["commands"])
def test_a_command_takes_the_arguments_that_it_took_and_needs_no_others(command):
    parser = load_command_class(get_commands()[command], command).create_parser("", command)
    actions = {action.dest: action for action in parser._actions}
    released = RELEASED["commands"][command]
    for argument in released:
        action = actions[argument["dest"]]
        assert set(argument["option_strings"]) <= set(action.option_strings)
        assert action.nargs == argument["nargs"] or action.nargs in ("?", "*")
    positional = [argument["dest"] for argument in released if not argument["option_strings"]]
    assert [d for d, a in actions.items() if not a.option_strings][: len(positional)] == positional
    required = {argument["dest"] for argument in released if argument["required"]}
    assert {dest for dest, action in actions.items() if action.required} <= required


@pytest.mark.parametrize(("name", "queue"), RELEASED["tasks"].items())
def test_a_task_keeps_its_name_and_its_queue(name, queue):
    app.loader.import_default_modules()
    assert name in app.tasks
    assert app.amqp.router.route({}, name)["queue"].name == queue


@pytest.mark.parametrize(("variable", "text", "expected"), VARIABLES, ids=[v[0] for v in VARIABLES])
def test_a_setting_has_the_effect_that_it_had(monkeypatch, tmp_path, variable, text, expected):
    monkeypatch.setenv("PEERREVENUE_DATA_DIR", str(tmp_path))
    monkeypatch.setenv("SITE_URL", "https://example.org")
    monkeypatch.setenv(variable, text)
    settings = runpy.run_module("peerrevenue.settings")
    assert settings["DATA_DIR"].is_relative_to(tmp_path)
    for path, value in expected.items():
        found = settings
        for key in path.split("/"):
            found = found[key]
        assert found == value


def test_the_number_of_web_processes_can_still_be_set(monkeypatch):
    monkeypatch.setenv("WEB_CONCURRENCY", "7")
    assert runpy.run_module("peerrevenue.gunicorn")["workers"] == 7
