"""Hash the code and static files, so that no cache outlives the release that filled it."""

import hashlib
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path

# Those whose static files, templates or pickled objects reach a cache.
LIBRARIES = ("django", "django-htmx")


def fingerprint(folders: Iterable[Path], pattern: str = "*.*") -> str:
    """Return a hash that is the same on every machine with the same files and libraries."""
    digest = hashlib.sha256(" ".join(map(version, LIBRARIES)).encode())
    for folder in folders:
        for path in sorted(folder.rglob(pattern)):
            if path.is_file():
                digest.update(path.relative_to(folder).as_posix().encode() + path.read_bytes())
    return digest.hexdigest()[:12]
