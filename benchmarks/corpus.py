"""A corpus is JSON lines, gzipped or not, in the shape that docs/importing.md describes."""

import gzip
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any


def read_corpus(path: Path) -> Iterator[dict[str, Any]]:
    with path.open("rb") as file:
        is_gzipped = file.peek(2).startswith(b"\x1f\x8b")
        yield from map(json.loads, filter(bytes.strip, gzip.open(file) if is_gzipped else file))  # noqa: SIM115
