"""Check that programs and data made for the released commit still work. See README.md here."""

import json
from pathlib import Path

RELEASE = Path(__file__).parent / "c5e867f"


def read_json(name):
    return json.loads((RELEASE / name).read_text(encoding="utf-8"))


def read_lines(name):
    return (RELEASE / name).read_text(encoding="utf-8").splitlines()
