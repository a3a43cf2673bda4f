"""Fill an empty site from a corpus with `import_papers`, and measure its speed and memory.

    python -m benchmarks.importing CORPUS [--times 10]

Each further copy of the corpus gets earlier ids and weeks. Memory is read from Linux's /proc, and
is that of the command and its children together.
"""

import argparse
import json
import re
import resource
import subprocess
import sys
import time
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path

from django.core.management import call_command
from django.db import connection

from benchmarks.corpus import read_corpus
from papers.models import Paper

COMMAND = [sys.executable, str(Path(__file__).parent.parent / "manage.py"), "import_papers", "-"]


def copy_corpus(corpus: Path, years: int, shift: timedelta) -> Iterator[bytes]:
    for paper in read_corpus(corpus):
        paper["id"] = re.sub(
            r"\d\d", lambda year: f"{int(year[0]) - years:02}", paper["id"], count=1
        )
        paper["announced"] = str(date.fromisoformat(paper["announced"]) - shift)
        yield json.dumps(paper).encode() + b"\n"


def peak_megabytes(pid: int) -> float:
    folder = Path(f"/proc/{pid}")
    own = int((folder / "status").read_text().partition("VmHWM:")[2].split()[0]) * 1024 / 1e6
    children = (folder / f"task/{pid}/children").read_text().split()
    return own + sum(peak_megabytes(int(child)) for child in children)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--times", type=int, default=1)
    options = parser.parse_args()
    call_command("migrate", verbosity=0)
    if Paper.objects.exists():
        raise SystemExit("This site has papers. Name an empty data folder or database.")
    days = [date.fromisoformat(paper["announced"]) for paper in read_corpus(options.corpus)]
    span = timedelta(weeks=(max(days) - min(days)).days // 7 + 1)

    started = time.perf_counter()
    with subprocess.Popen([*COMMAND, "--verbosity=0"], stdin=subprocess.PIPE) as command:
        assert command.stdin
        for number, back in enumerate(reversed(range(options.times)), 1):
            began = time.perf_counter()
            command.stdin.writelines(copy_corpus(options.corpus, back, back * span))
            rate, memory = len(days) / (time.perf_counter() - began), peak_megabytes(command.pid)
            print(f"Copy {number}: {rate:.0f} papers/s, {memory:.0f} MB at most", flush=True)
    seconds, papers = time.perf_counter() - started, Paper.objects.count()
    if command.returncode or papers != len(days) * options.times:
        raise SystemExit(f"The import failed, with {papers:,} papers stored.")
    print(
        f"{papers:,} papers on {connection.display_name}: {papers / seconds:.0f} papers/s, "
        "with starting up, counting the listings and opening the words"
    )
    largest = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e6
    print(f"The largest process took {largest:.0f} MB at most, from start to end.")


if __name__ == "__main__":
    main()
