"""Write a corpus several times over, each copy under earlier days and ids of its own.

python -m benchmarks.repeat CORPUS 10 | peerrevenue import_papers /dev/stdin
"""

import argparse
import json
from collections import Counter
from datetime import date, timedelta
from pathlib import Path

from benchmarks.corpus import read_corpus


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("times", type=int)
    options = parser.parse_args()
    days = {date.fromisoformat(row["announced"]) for row in read_corpus(options.corpus)}
    span = timedelta(weeks=(max(days) - min(days)).days // 7 + 1)
    serials: Counter[str] = Counter()
    for copy in reversed(range(options.times)):
        for row in read_corpus(options.corpus):
            day = date.fromisoformat(row["announced"]) - copy * span
            serials[month := f"{day:%y%m}"] += 1
            print(json.dumps(row | {"id": f"{month}.{serials[month]:05}", "announced": str(day)}))


if __name__ == "__main__":
    main()
