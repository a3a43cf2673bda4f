"""Have the released code describe its API, routes, commands, tasks, modules and Python API."""

# ruff: noqa: E402
import inspect
import json
import os
from pathlib import Path
from pkgutil import resolve_name

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()

from django.conf import settings
from django.core.management import get_commands, load_command_class
from django.db.models import Model
from django.urls import get_resolver
from django.utils.regex_helper import normalize

from peerrevenue.api import api
from peerrevenue.celery import app

OUT = Path(__file__).parent / "c5e867f"
ROOT = settings.PACKAGE_DIR.parent
APPS = ("accounts", "markets", "papers", "peerrevenue")
EXAMPLES = {"extension": "bib"}


def list_routes(patterns, prefix="", namespace=""):
    """Yield an example address for each route, with the route's name."""
    for pattern in patterns:
        regex = prefix + pattern.pattern.regex.pattern.lstrip("^")
        if hasattr(pattern, "url_patterns"):
            inner = f"{pattern.namespace}:" if pattern.namespace else namespace
            yield from list_routes(pattern.url_patterns, regex, inner)
        elif not namespace or (pattern.name or "").endswith(("_changelist", "-json", "-view")):
            template, names = normalize(regex)[0]
            address = "/" + template % {name: EXAMPLES.get(name, "1") for name in names}
            yield address, pattern.name and namespace + pattern.name


def list_arguments(app_label, command):
    parser = load_command_class(app_label, command).create_parser("peerrevenue", command)
    keys = ("option_strings", "dest", "nargs", "required", "choices")
    djangos = django.core.management.BaseCommand().create_parser("", "")._option_string_actions
    ours = [action for action in parser._actions if not djangos.keys() & action.option_strings]
    return [{key: getattr(action, key) for key in keys} for action in ours]


def spell_parameters(function):
    """Write a signature without its types and default values."""
    bare = [
        p.replace(annotation=p.empty, default=p.empty if p.default is p.empty else ...)
        for p in inspect.signature(function).parameters.values()
    ]
    return str(inspect.Signature(bare)).replace("Ellipsis", "...")


def describe(name):
    """Yield a line for a public name and, if it is a class, for each member that we gave it."""
    thing = resolve_name(name)
    if not inspect.isclass(thing):
        yield name + (spell_parameters(thing) if inspect.isfunction(thing) else "")
        return
    is_ours = inspect.isfunction(thing.__init__) or issubclass(thing, tuple)
    has_parameters = is_ours and not issubclass(thing, Model | django.db.models.Choices)
    yield name + (spell_parameters(thing) if has_parameters else "")
    for member, value in sorted(vars(thing).items()):
        source = getattr(value, "fget", None) or getattr(value, "__func__", value)
        is_code = inspect.isfunction(source) and source.__module__.startswith(APPS)
        if member[0] != "_" and (is_code or member.isupper()):
            function = getattr(thing, member)
            yield f"  .{member}{spell_parameters(function) if inspect.isroutine(function) else ''}"


def write(name, lines):
    (OUT / name).write_text("\n".join(lines) + "\n", encoding="utf-8")


app.loader.import_default_modules()
interface = {
    "routes": dict(list_routes(get_resolver().url_patterns)),
    "commands": {
        command: list_arguments(label, command)
        for command, label in sorted(get_commands().items())
        if label in APPS
    },
    "tasks": {
        name: app.amqp.router.route({}, name)["queue"].name
        for name in sorted(app.tasks)
        if name.startswith(APPS)
    },
}
write("interface.json", [json.dumps(interface, indent=1)])
write("openapi.json", [json.dumps(api.get_openapi_schema(), indent=1)])
paths = [path.relative_to(ROOT) for label in APPS for path in (ROOT / label).rglob("*.py")]
modules = [".".join(path.with_suffix("").parts).removesuffix(".__init__") for path in paths]
write("modules.txt", sorted(modules))
# Which names are public is a choice, so they are read from the file and only described here.
lines = (OUT / "python_api.txt").read_text(encoding="utf-8").splitlines()
names = [line.partition("(")[0] for line in lines if not line.startswith(" ")]
write("python_api.txt", [line for name in names for line in describe(name)])
