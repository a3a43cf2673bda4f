import re

from tests.commands import ROOT


def find(pattern, *paths):
    return {name for path in paths for name in re.findall(pattern, path.read_text(), re.M)}


DOCUMENTED = find(r"^\| `([A-Z_]+)` \|", ROOT / "docs/operators/configuration.md")


def test_the_docs_name_exactly_the_variables_that_are_read():
    code = [ROOT / "peerrevenue/settings.py", ROOT / "peerrevenue/gunicorn.py"]
    assert find(r'(?:env\.read|environ\.get)\(\s*"([A-Z_]+)"', *code) == DOCUMENTED


def test_the_docs_give_the_defaults_that_are_plain_values():
    settings = ROOT / "peerrevenue/settings.py"
    defaults = find(r'env\.read\("(\w+)", env\.\w+, ([\d_.]+|True|False|"http.*")\)', settings)
    documented = dict(find(r"^\| `(\w+)` \| `(\S+)` \|", ROOT / "docs/operators/configuration.md"))
    assert len(defaults) > 10
    for name, code in defaults:
        plain = code.strip('"').replace("_", "").removesuffix(".0")
        assert documented[name] == {"True": "on", "False": "off"}.get(plain, plain)


def test_the_example_file_uses_only_real_variables():
    assert find(r"^#?([A-Z_]+)=", ROOT / "deploy/env.example") - DOCUMENTED == {"POSTGRES_PASSWORD"}
