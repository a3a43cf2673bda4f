"""Read a corpus: JSON lines, gzipped or not, as docs/curators/importing.md describes them."""

import gzip
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any


def read_corpus(path: Path) -> Iterator[dict[str, Any]]:
    with path.open("rb") as file:
        is_gzipped = file.read(2) == b"\x1f\x8b"
    with (gzip.open if is_gzipped else open)(path, "rt", encoding="utf-8") as lines:
        for number, line in enumerate(lines, 1):
            if not line.strip():
                continue
            try:
                paper = json.loads(line)
                yield {
                    "id": number,
                    **paper,
                    "title": paper["title"],
                    "abstract": paper["abstract"],
                }
            except (ValueError, KeyError, TypeError) as error:
                raise ValueError(f"line {number} is not a paper ({error!r})") from error
