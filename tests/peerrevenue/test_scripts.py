"""scripts/run's remedies, with a Python that fails at one step."""

import shutil
import subprocess

import pytest

from tests.commands import ROOT

NO_VENV = 'case "$2" in venv) echo "ensurepip is not available"; exit 1;; esac'
NO_INDEX = """case "$2 $3" in
    "venv .venv") mkdir -p .venv/bin; cp "$0" .venv/bin/python;;
    "pip install") echo "No matching distribution found"; exit 1;;
esac"""
WORKS = """case "$2 $3" in
    "venv .venv") mkdir -p .venv/bin; cp "$0" .venv/bin/python;;
    "pip install") echo installed >> installs; cp "$0" .venv/bin/peerrevenue;;
esac
case "$1" in up) echo "serving $2";; esac"""


@pytest.fixture
def run(tmp_path):
    for name in ("scripts", "requirements"):
        shutil.copytree(ROOT / name, tmp_path / name)
    shutil.copy(ROOT / "pyproject.toml", tmp_path)

    def run(python):
        (tmp_path / "python").write_text(f"#!/bin/sh\n{python}\n")
        (tmp_path / "python").chmod(0o755)
        environment = {"PYTHON": str(tmp_path / "python"), "PATH": "/usr/bin:/bin"}
        command = [tmp_path / "scripts/run", "--demo"]
        return subprocess.run(command, env=environment, capture_output=True, text=True)

    return run


@pytest.mark.parametrize(
    ("python", "remedy"),
    [(NO_VENV, "sudo apt install python3-venv"), (NO_INDEX, "Check your connection")],
)
def test_a_failed_step_gets_a_remedy(run, python, remedy):
    result = run(python)
    assert result.returncode == 1
    assert remedy in result.stderr


def test_it_installs_again_only_when_the_pins_change(run, tmp_path):
    installs = []
    for pins in ("a", "a", "b"):
        (tmp_path / "requirements/run.txt").write_text(pins)
        assert run(WORKS).stdout == "serving --demo\n"
        installs.append(len((tmp_path / "installs").read_text().split()))
    assert installs == [2, 2, 4]
