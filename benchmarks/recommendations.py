"""How well For you finds an author's next paper, beside newest-first and a linear SVM.

    python -m benchmarks.recommendations PAPERS.jsonl.gz [--half tune|report] [--authors 600]

An author's earlier papers stand for a library, and the listing that holds their latest is ranked.
No method sees a name. It takes any file that `import_papers` takes, needs no database, and needs
the `benchmarks` dependency group. docs/developers/ranking.md has the results.
"""

import argparse
import random
import sys
import time
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from pathlib import Path
from zlib import crc32

import numpy as np
from scipy.sparse import csr_matrix, hstack
from sklearn.feature_extraction.text import CountVectorizer, HashingVectorizer, TfidfTransformer
from sklearn.svm import LinearSVC

from papers import typesetting
from papers.arxiv.records import Record
from papers.importing.paper_files import Found, read_papers
from papers.importing.problems import BadFileError
from papers.search.features import Text, make_vector
from papers.similarity.index import Index
from papers.similarity.pool import POOL_SIZE
from papers.similarity.ranking import MAX_LIKED, rank_papers, score_papers
from papers.text.folding import fold
from papers.text.names import parse_authors

SEED = 1
RESAMPLES = 2000
PLAIN_FEATURES = 20_000  # The stronger SVM has more, and also sees a paper's categories.


@dataclass(frozen=True)
class Case:
    """One author. A paper goes by its place in the corpus, which is in order of listing."""

    saved: list[int]
    wanted: list[int]  # More than one if they have several papers in their last listing.
    listing: range


Method = Callable[[Case], np.ndarray]  # Gives the listing's papers, the best first.


def read_corpus(path: Path) -> list[Record]:
    with path.open("rb") as stream:
        found = {f.record.arxiv_id: f.record for f in read_papers(stream) if isinstance(f, Found)}
    return sorted(found.values(), key=lambda record: (record.listed_on, record.arxiv_id))


def list_cases(records: Sequence[Record], half: str) -> list[Case]:
    """Every author of one half who has papers in two listings or more."""
    days: list[date] = [record.listed_on for record in records]
    by_author: dict[str, list[int]] = defaultdict(list)
    for place, record in enumerate(records):
        for slug in {name.slug for name in parse_authors(record.authors) if not name.is_group}:
            by_author[slug].append(place)
    cases = []
    for slug, places in sorted(by_author.items()):
        last = days[places[-1]]
        listing = range(bisect_left(days, last), bisect_right(days, last))
        if places[0] not in listing and ("tune", "report")[crc32(slug.encode()) % 2] == half:
            cut = bisect_left(places, listing.start)
            cases.append(Case(places[:cut], places[cut:], listing))
    return cases


def typeset(record: Record) -> Text:
    title = typesetting.typeset_line(record.title, links=False)
    return Text(title.text, typesetting.typeset(record.abstract).text, record.categories)


def newest_first(case: Case) -> np.ndarray:
    return np.array(case.listing)[::-1]


def for_you(texts: Sequence[Text]) -> Method:
    """The site's own ranking, over the pool that it would have held on the day."""
    vectors = [make_vector(text) for text in texts]

    @lru_cache(maxsize=1)
    def index(start: int, stop: int) -> Index:
        return Index(vectors[start:stop])

    def rank(case: Case) -> np.ndarray:
        start = max(0, min(case.listing.start, case.listing.stop - POOL_SIZE))
        liked = [vectors[place] for place in reversed(case.saved[-MAX_LIKED:])]
        scores = score_papers(index(start, case.listing.stop), liked)
        return start + rank_papers(scores, np.array(case.listing) - start)

    return rank


def count_words(texts: Sequence[Text], features: int) -> csr_matrix:
    """Words and pairs as arxiv-sanity-lite cuts them, the commonest first. Hashing saves time."""
    counter = HashingVectorizer(
        stop_words="english",
        token_pattern=r"\b[a-zA-Z_]\w+\b",
        ngram_range=(1, 2),
        n_features=2**24,
        alternate_sign=False,
        norm=None,
    )
    counts = counter.transform(fold(f"{text.title} {text.abstract}") for text in texts)
    columns, papers = np.unique(counts.indices, return_counts=True)
    return counts[:, columns[np.argsort(-papers, kind="stable")[:features]]]


def count_categories(texts: Sequence[Text]) -> csr_matrix:
    counter = CountVectorizer(analyzer=lambda codes: [*codes[:1], *codes])
    return counter.fit_transform(text.categories for text in texts)


def svm(matrix: csr_matrix, cost: float, negatives: int) -> Method:
    """A classifier for each reader: their papers against the others that the site held."""

    def rank(case: Case) -> np.ndarray:
        others = np.setdiff1d(np.arange(case.listing.stop), case.saved)
        sample = np.random.default_rng(SEED).permutation(others)[:negatives]
        rows = np.concatenate([case.saved, sample])
        model = LinearSVC(C=cost, class_weight="balanced", dual=True, tol=0.01, random_state=SEED)
        model.fit(matrix[rows], np.arange(len(rows)) < len(case.saved))
        scores = model.decision_function(matrix[case.listing.start : case.listing.stop])
        return case.listing.start + np.argsort(-scores)

    return rank


def judge(method: Method, cases: Sequence[Case]) -> np.ndarray:
    """For each case, the reciprocal rank and the recall at 10."""
    ranks = [1 + np.flatnonzero(np.isin(method(case), case.wanted)) for case in cases]
    return np.array([(1 / found[0], np.mean(found <= 10)) for found in ranks])


def describe(results: np.ndarray, sign: str = "") -> str:
    """Means, with 95% intervals from resampling the authors."""
    draws = np.random.default_rng(SEED).integers(len(results), size=(RESAMPLES, len(results)))
    lows, highs = np.percentile(results[draws].mean(axis=1), [2.5, 97.5], axis=0)
    figures = zip(results.mean(axis=0), lows, highs, strict=True)
    return "".join(
        "{:{s}.3f} ({:{s}.3f} to {:{s}.3f})".format(*f, s=sign).rjust(28) for f in figures
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--half", choices=["tune", "report"], default="tune")
    parser.add_argument("--authors", type=int, default=600, help="how many to draw")
    parser.add_argument("--svm-c", type=float, nargs="+", default=[0.01])
    parser.add_argument("--svm-features", type=int, default=200_000)
    parser.add_argument("--svm-negatives", type=int, default=POOL_SIZE)
    options = parser.parse_args()

    try:
        records = read_corpus(options.file)
    except (OSError, BadFileError) as error:
        sys.exit(f"{options.file} cannot be read: {error}")
    everyone = list_cases(records, options.half)
    if not everyone:
        sys.exit(f"No author of the {options.half} half has papers in two listings.")
    cases = random.Random(SEED).sample(everyone, min(options.authors, len(everyone)))
    cases.sort(key=lambda case: case.listing.start)
    print(f"{len(records):,} papers; {len(cases):,} of {len(everyone):,} authors ({options.half})")

    texts = list(map(typeset, records))
    methods = {"For you": for_you(texts), "Newest first": newest_first}
    words = count_words(texts, options.svm_features)
    both = hstack([words, count_categories(texts)], format="csr")
    for name, counts in (("SVM", words[:, :PLAIN_FEATURES]), ("Stronger SVM", both)):
        matrix = TfidfTransformer(sublinear_tf=True).fit_transform(counts.sorted_indices())
        for cost in options.svm_c:
            methods[f"{name}, C={cost:g}"] = svm(matrix, cost, options.svm_negatives)

    print(f"{'':<30}{'MRR':>28}{'Recall at 10':>28}{'CPU ms':>8}")
    ours = None
    for name, method in methods.items():
        start = time.process_time()
        results = judge(method, cases)
        each = (time.process_time() - start) * 1000 / len(cases)
        print(f"{name:<30}{describe(results)}{each:8.1f}")
        if ours is None:
            ours = results
        else:
            print(f"{'  For you leads by':<30}{describe(ours - results, '+')}", flush=True)


if __name__ == "__main__":
    main()
