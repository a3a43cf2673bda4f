"""Join every listing's tally into one table of which papers are about which subjects."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from papers.rising.phrases import AS_NOUN, IN_TITLE, REPEATED
from papers.rising.tallies import Tally

MIN_PAPERS = 6

# What tells a subject from filler, as shares of the papers that dwell on a phrase.
MIN_AS_NOUN = 0.5
MIN_AS_THEME = 0.5  # It is in the title, and the abstract comes back to it.
AS_THEME = IN_TITLE | REPEATED

Hashes = NDArray[np.uint32]
Positions = NDArray[np.int32]


@dataclass(frozen=True)
class Usage:
    phrases: Hashes
    filings: NDArray[np.str_]  # Each distinct list of categories.
    # One entry for each paper.
    ids: NDArray[np.int64]
    listing: Positions
    filing: Positions
    kind: Positions  # Papers of a kind share their primary category and their archives.
    # One entry for each subject of each paper.
    paper: Positions
    phrase: Positions
    in_title: NDArray[np.bool_]

    def find_papers_in(self, categories: Collection[str]) -> NDArray[np.bool_]:
        """Mark the papers that are filed in any of these categories, or all if none is given."""
        wanted = set(categories)
        marks = [not (wanted and wanted.isdisjoint(codes.split())) for codes in self.filings]
        return np.array(marks, np.bool_)[self.filing]


def measure_usage(tallies: Iterable[Tally]) -> Usage:
    """Keep the phrases that are used as subjects, and often enough to judge.

    It goes through the tallies three times, and holds only one at a time.
    """
    phrases = _find_subjects(tallies)
    ids, paper, phrase, in_title = [], [], [], []
    numbers: dict[str, int] = {}
    filing: list[int] = []
    for tally in tallies:
        entries, columns = _locate(tally, phrases)
        paper.append((len(filing) + tally.owners[entries]).astype(np.int32))
        phrase.append(columns.astype(np.int32))
        in_title.append(tally.bits[entries] & IN_TITLE > 0)
        ids.append(tally.ids)
        filing += [numbers.setdefault(each, len(numbers)) for each in tally.categories.tolist()]
    _, kinds = np.unique([_name_kind(each.split()) for each in numbers], return_inverse=True)
    return Usage(
        phrases,
        np.array(list(numbers)),
        np.concatenate(ids),
        np.repeat(np.arange(len(ids), dtype=np.int32), list(map(len, ids))),
        np.array(filing, np.int32),
        kinds[filing].astype(np.int32),
        np.concatenate(paper),
        np.concatenate(phrase),
        np.concatenate(in_title),
    )


def _name_kind(codes: Sequence[str]) -> str:
    return " ".join([codes[0], *sorted({code.partition(".")[0] for code in codes})])


def _find_subjects(tallies: Iterable[Tally]) -> Hashes:
    themes = np.concatenate([tally.hashes[tally.bits & AS_THEME == AS_THEME] for tally in tallies])
    hashes, as_theme = np.unique(themes, return_counts=True)
    papers, as_noun = np.zeros((2, len(hashes)))
    for tally in tallies:
        entries, columns = _locate(tally, hashes)
        np.add.at(papers, columns, 1.0)
        np.add.at(as_noun, columns[tally.bits[entries] & AS_NOUN > 0], 1.0)
    is_subject = (as_noun >= MIN_AS_NOUN * papers) & (as_theme >= MIN_AS_THEME * papers)
    return hashes[np.flatnonzero(is_subject & (papers >= MIN_PAPERS))]


def _locate(tally: Tally, hashes: Hashes) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Return the entries of a tally that are among some sorted hashes, and their positions."""
    columns = np.searchsorted(hashes, tally.hashes)
    entries = np.flatnonzero(np.append(hashes, np.uint32(0))[columns] == tally.hashes)
    return entries, columns[entries]
