"""The public Python API and every released module path still work, wherever the code now is."""

import inspect
import pickle
import re
import sys
import warnings
from importlib import import_module
from pkgutil import resolve_name

import pytest

from papers.lib.renamed import RENAMED
from tests.commands import ROOT, run_program
from tests.factories import make_record
from tests.released import read_lines

MODULES = read_lines("modules.txt")


def read_public_api():
    """Yield each name, and its parameters if it has any. An indented line is a class's member."""
    owner = ""
    for line in read_lines("python_api.txt"):
        name, bracket, parameters = line.strip().removesuffix(")").partition("(")
        if name.startswith("."):
            name = owner + name
        else:
            owner = name
        yield name, inspect.signature(eval(f"lambda {parameters}: None")) if bracket else None


def has_a_file(module):
    path = ROOT.joinpath(*module.split("."))
    return path.with_suffix(".py").is_file() or (path / "__init__.py").is_file()


def find_change(released, current):
    """Say how a call that fitted the released signature could fail to fit the current one."""
    old, new = released.parameters, current.parameters
    if [name for name in new if name in old] != list(old):
        return "a parameter is gone or has moved"
    for position, (name, parameter) in enumerate(new.items()):
        was_optional = name not in old or old[name].default is not parameter.empty
        is_starred = parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
        if was_optional and parameter.default is parameter.empty and not is_starred:
            return f"{name} is now required"
        was_positional = name in old and old[name].kind is parameter.POSITIONAL_OR_KEYWORD
        if was_positional and (parameter.kind, position) != (old[name].kind, list(old).index(name)):
            return f"{name} has lost its position"
    return None


@pytest.fixture(autouse=True)
def _fresh_old_paths():
    """Forget old paths, so that importing one warns again here, and is an error in other tests."""
    yield
    for name in [name for name in MODULES if name in sys.modules and not has_a_file(name)]:
        del sys.modules[name]
        package, _, attribute = name.rpartition(".")
        if has_a_file(package) and inspect.ismodule(vars(sys.modules[package]).get(attribute)):
            delattr(sys.modules[package], attribute)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.django_db(transaction=True)  # peerrevenue.wsgi migrates as it is imported.
def test_every_public_name_imports_and_takes_the_calls_that_it_took():
    changes = {}
    for name, released in read_public_api():
        try:
            thing = resolve_name(name)
        except (ImportError, AttributeError) as error:
            changes[name] = str(error)
            continue
        if released and (change := find_change(released, inspect.signature(thing))):
            changes[name] = change
    assert changes == {}


@pytest.mark.django_db(transaction=True)
def test_the_guide_to_contributing_lists_the_public_api_by_its_present_names():
    guide = (ROOT / "docs/developers/contributing.md").read_text()
    rows = re.findall(r"`([\w.]+)` \(([\w, ]+)\)", guide)
    listed = [resolve_name(f"{path}.{name}") for path, names in rows for name in names.split(", ")]
    names = [line.partition("(")[0] for line in read_lines("python_api.txt") if line[0] != " "]
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        released = {name: resolve_name(name) for name in names}
    unlisted = {name for name, thing in released.items() if thing not in listed}
    assert unlisted == {"papers.calendar", "papers.typesetting"}  # Each heads a list of names.


@pytest.mark.parametrize(
    ("current", "is_a_break"),
    [
        (lambda a, b=1, new=2, *, c, newer=3: None, False),
        (lambda a=1, b=1, c=1: None, False),
        (lambda a, renamed=1, *, c: None, True),
        (lambda a, new=2, b=1, *, c: None, True),
        (lambda a, b, *, c: None, True),
        (lambda a, *, b=1, c: None, True),
        (lambda a, b=1, *, c, new: None, True),
    ],
)
def test_the_comparison_of_signatures_tells_a_break_from_an_addition(current, is_a_break):
    released = inspect.signature(lambda a, b=1, *, c: None)
    assert bool(find_change(released, inspect.signature(current))) == is_a_break


@pytest.mark.django_db(transaction=True)
def test_every_released_module_imports_and_warns_its_importer_if_it_has_moved():
    for name in MODULES:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            import_module(name)
        ours = [w for w in caught if str(w.message).startswith(f"{name} is ")]
        expected = [] if has_a_file(name) else [(DeprecationWarning, __file__)]
        assert [(warning.category, warning.filename) for warning in ours] == expected, name


def test_every_row_leads_from_a_released_name_straight_to_the_real_thing():
    for old, new in RENAMED.items():
        module = old.partition(":")[0]
        assert module in MODULES, f"{old} was never released"
        assert ":" in old or not has_a_file(old), f"the row of {old} hides a file"
        assert has_a_file(new.partition(":")[0]), f"{new} has moved again"
        with warnings.catch_warnings(action="ignore"):
            assert resolve_name(old) == resolve_name(new), old


@pytest.mark.parametrize(
    "statement",
    [
        "import papers.calendar; papers.calendar.spell_day",
        "import accounts.views.private as module; module.private",
        "from papers import calendar; calendar.spell_day",
        "from accounts.views import private; private.private",
        "from accounts.admin import watches",
        "from peerrevenue.backups import archive; archive.write_backup",
        "from markets.orders import *; place_order",
        "from papers.models import Stamp",
        "from papers.models import *; Stamp, Paper",
        "from papers.models.stamps import Stamp",
        "from papers.models import Term; assert Term().STAMP == Term.STAMP == 'vocabulary'",
        "import importlib; importlib.import_module('markets.orders').place_order",
    ],
)
def test_every_form_of_import_works_and_the_warning_points_at_it(statement):
    with pytest.warns(DeprecationWarning, match=" is now ") as caught:
        exec(compile(statement, "program.py", "exec"), {})
    assert {warning.filename for warning in caught} == {"program.py"}


@pytest.mark.parametrize(
    "statement",
    ["import papers.nothing", "from papers.models import Nothing", "import accounts.views.nothing"],
)
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_name_that_never_existed_is_still_an_import_error(statement):
    with pytest.raises(ImportError, match=r"(?i)nothing"):
        exec(statement)


def test_a_pickle_that_names_an_old_path_loads():
    record = make_record()
    today = pickle.dumps(record, protocol=0)
    released = today.replace(type(record).__module__.encode(), b"papers.records")
    with pytest.warns(DeprecationWarning, match="papers.records is now"):
        assert pickle.loads(released) == record


@pytest.mark.slow
@pytest.mark.parametrize(
    "first", ["accounts.views", "markets.arithmetic", "papers.calendar", "peerrevenue.release"]
)
def test_an_old_path_can_be_a_programs_first_import_and_shows_its_warning(tmp_path, first):
    code = f"import {first}, django; django.setup(); from papers.models import Stamp"
    result = run_program(tmp_path, [sys.executable, "-c", code])
    assert result.returncode == 0, result.stderr
    assert f"<string>:1: DeprecationWarning: {first} is now" in result.stderr
