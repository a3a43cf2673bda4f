"""Write and read a backup: a zip of a manifest, the secret key and JSON lines by table."""

import base64
import json
import os
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, time, timedelta
from decimal import Decimal
from pathlib import Path
from uuid import UUID
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from django.conf import settings
from django.db.models import Model
from django.utils import timezone
from django.utils.duration import duration_string

from peerrevenue.ops.backups.tables import CopyError, Progress, Row, columns, take_snapshot

FORMAT = 1
# Queued mail holds secret links, and a restore would send it a second time.
LEFT_EMPTY = {"accounts.QueuedMail"}
MANIFEST = "manifest.json"
SECRET_KEY = "secret-key"


def write_backup(path: Path, progress: Progress) -> int:
    """Write a backup, whole or not at all, and return the number of rows."""
    encode = json.JSONEncoder(default=_spell, separators=(",", ":")).encode
    written = 0
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        draft = Path(scratch, path.name)
        draft.touch(mode=0o600)
        with ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=3) as zipped, take_snapshot() as site:
            made_at = timezone.now()
            for model in site.models:
                with zipped.open(_member(model), "w", force_zip64=True) as member:
                    member.write(f"{encode(columns(model))}\n".encode())
                    for row in () if model._meta.label in LEFT_EMPTY else site.rows(model):
                        member.write(f"{encode(row)}\n".encode())
                        written += 1
                        if not written % 1000:
                            progress(written)
            manifest = {"format": FORMAT, "made_at": made_at, "migrations": site.migrations}
            zipped.writestr(MANIFEST, encode(manifest))
            zipped.writestr(SECRET_KEY, settings.SECRET_KEY)
        with draft.open("r+b") as file:
            os.fsync(file)
        draft.replace(path)
    return written


class Backup:
    def __init__(self, zipped: ZipFile) -> None:
        self._zipped = zipped
        if not {MANIFEST, SECRET_KEY} <= set(zipped.namelist()):
            raise BadZipFile("it has no manifest")
        manifest = json.loads(zipped.read(MANIFEST))
        if manifest.get("format") != FORMAT:
            raise CopyError("This backup comes from another release. Use that one, or a later one.")
        self.migrations = [(app, name) for app, name in manifest["migrations"]]
        self.secret_key = zipped.read(SECRET_KEY).decode()

    def rows(self, model: type[Model]) -> Iterator[Row]:
        names, fields = columns(model), {f.attname: f for f in model._meta.concrete_fields}
        parsers = [fields[name].to_python for name in names]
        if _member(model) not in self._zipped.namelist():
            raise BadZipFile(f"it has no {_member(model)}")
        with self._zipped.open(_member(model)) as member:
            if json.loads(member.readline()) != names:
                raise BadZipFile(f"{_member(model)} has other columns than its migrations make")
            for line in member:
                pairs = zip(parsers, json.loads(line), strict=True)
                yield tuple(None if value is None else parse(value) for parse, value in pairs)


@contextmanager
def open_backup(path: Path) -> Iterator[Backup]:
    try:
        with ZipFile(path) as zipped:
            if damaged := zipped.testzip():
                raise BadZipFile(f"{damaged} fails its checksum")
            yield Backup(zipped)
    except (BadZipFile, EOFError, zlib.error, json.JSONDecodeError) as error:
        raise CopyError(f"{path} is damaged, or is not a backup: {error}.") from None


def _member(model: type[Model]) -> str:
    return f"tables/{model._meta.db_table}.jsonl"


def _spell(value: object) -> str:
    """Encode a value as its field's `to_python` reads it. Django's encoder drops microseconds."""
    match value:
        case date() | time():
            return value.isoformat()
        case timedelta():
            return duration_string(value)
        case bytes() | memoryview():
            return base64.b64encode(value).decode()
        case Decimal() | UUID():
            return str(value)
    raise TypeError(f"A backup cannot hold a {type(value).__name__}.")
