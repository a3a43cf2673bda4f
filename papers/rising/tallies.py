"""Store one listing's phrases as arrays, which can be compared without its text."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from io import BytesIO
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from papers.rising.phrases import describe_paper

VERSION = 2
"""Raise this whenever a listing would get another tally, so that each is read again."""


class Sample(NamedTuple):
    """The fields of a paper that phrases are read from."""

    id: int
    categories: str  # With spaces between, the primary first.
    title: str
    abstract: str

    @property
    def category(self) -> str:
        return self.categories.split()[0]


@dataclass(frozen=True)
class Tally:
    # One entry for each paper.
    ids: NDArray[np.int64]
    categories: NDArray[np.str_]
    sizes: NDArray[np.int64]
    # One entry for each phrase of each paper, paper by paper.
    hashes: NDArray[np.uint32]
    bits: NDArray[np.uint8]

    @classmethod
    def take(cls, papers: Iterable[Sample]) -> Self:
        papers = list(papers)
        described = [describe_paper(paper.title, paper.abstract) for paper in papers]
        return cls(
            np.array([paper.id for paper in papers], np.int64),
            np.array([paper.categories for paper in papers], np.str_),
            np.array([len(phrases) for phrases in described], np.int64),
            np.array([phrase for phrases in described for phrase in phrases], np.uint32),
            np.array([bits for phrases in described for bits in phrases.values()], np.uint8),
        )

    def pack(self) -> bytes:
        file = BytesIO()
        np.savez_compressed(
            file, **{field.name: getattr(self, field.name) for field in fields(self)}
        )
        return file.getvalue()

    @classmethod
    def unpack(cls, packed: bytes) -> Self:
        with np.load(BytesIO(packed)) as arrays:
            return cls(**arrays)

    @property
    def owners(self) -> NDArray[np.int64]:
        """Return the position of the paper that each entry of `hashes` belongs to."""
        return np.repeat(np.arange(len(self.ids)), self.sizes)
