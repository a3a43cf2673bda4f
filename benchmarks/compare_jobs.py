"""Time the long jobs of two commits side by side: the import, settlement and digests.

    python -m benchmarks.compare_jobs OLD OLD_SITE NEW NEW_SITE CORPUS [--only import]

Each commit runs its own benchmark of each job, both at once, so that both meet the same noise.
Compare their processor time. The sites must be empty, and the import leaves them ready for
`benchmarks.compare`. Loading a bare FTS5 table shows the least that an import could take.
"""

import argparse
import os
import sqlite3
import subprocess
import tempfile
import time
from contextlib import closing
from pathlib import Path

from benchmarks.commits import Checkout, add_sides, check_out_sides
from benchmarks.corpus import read_corpus


def time_bare_index(corpus: Path) -> float:
    """Return the processor seconds taken to read the corpus into one FTS5 table."""
    started = time.process_time()
    rows = ((p["title"], p["abstract"], str(p["authors"])) for p in read_corpus(corpus))
    with tempfile.TemporaryDirectory() as folder, closing(sqlite3.connect(f"{folder}/db")) as db:
        db.execute("CREATE VIRTUAL TABLE papers USING fts5(title, abstract, authors)")
        db.executemany("INSERT INTO papers VALUES (?, ?, ?)", rows)
        db.commit()
    return time.process_time() - started


def run_together(checkouts: tuple[Checkout, Checkout], arguments: list[str]) -> None:
    processes = [each.start("-m", *arguments, stdout=subprocess.PIPE) for each in checkouts]
    for checkout, process in zip(checkouts, processes, strict=True):
        assert process.stdout
        print(f"\n{checkout.commit}: {arguments[0]}\n{process.stdout.read()}", end="")
        _, status, usage = os.wait4(process.pid, 0)
        seconds = usage.ru_utime + usage.ru_stime
        print("It failed." if status else f"{seconds:.1f} s CPU in all", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_sides(parser)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--only", choices=["import", "settlement", "digests"])
    options = parser.parse_args()
    corpus = options.corpus.resolve()
    jobs = {
        "import": ["benchmarks.importing", str(corpus)],
        "settlement": ["benchmarks.settlement", "--listings", "30"],
        "digests": ["benchmarks.digests", str(corpus)],
    }
    with check_out_sides(options) as checkouts:
        for name in [options.only] if options.only else jobs:
            if name == "import":
                print(f"A bare FTS5 table: {time_bare_index(corpus):.1f} s CPU")
            run_together(checkouts, jobs[name])


if __name__ == "__main__":
    main()
