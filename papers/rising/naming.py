"""Name each rising phrase as a reader would write it, and merge those that overlap."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from papers.catalogue.term_validation import identify
from papers.rising.detection import Rise
from papers.rising.phrases import hash_key, read_uses
from papers.rising.tallies import Sample

PAPERS_READ = 12  # For each rise, to learn how it is spelt.
LOWER_CASE_VOTES = 3  # A common noun often has a capital, and a name seldom lacks one.


@dataclass
class Finding:
    rise: Rise
    key: str
    name: str
    forms: list[str]
    category: str
    examples: list[int]  # From that category first, since elsewhere it may mean something else.
    related: list[str] = field(default_factory=list)

    @property
    def is_one_word(self) -> bool:
        return " " not in self.key

    def accounts_for(self, other: "Finding") -> bool:
        """Tell whether they share a word, and this one's papers are half of the other's rise."""
        if self.is_one_word or set(self.key.split()).isdisjoint(other.key.split()):
            return False
        shared = set(self.rise.paper_ids).intersection(other.rise.paper_ids)
        return 2 * len(shared) >= other.rise.excess


def name_rises(
    rises: Sequence[Rise],
    load_papers: Callable[[Sequence[int]], Iterable[Sample]],
    known_keys: Iterable[str] = (),
) -> list[Finding]:
    """Merge overlapping phrases, and leave out the known ones with all that they account for."""
    spelt = (_spell(rise, list(load_papers(rise.paper_ids[:PAPERS_READ]))) for rise in rises)
    findings = [finding for finding in spelt if finding]
    heads: dict[str, Finding] = {}
    placed: list[tuple[Finding, Finding]] = []  # Each with the one that it is shown under.
    for finding in sorted(findings, key=lambda finding: finding.is_one_word):
        head = next((head for other, head in placed if other.accounts_for(finding)), finding)
        if head is finding:
            heads[finding.key] = finding
        elif not (finding.is_one_word or f" {finding.key} " in f" {head.key} "):
            head.related.append(finding.name)
        placed.append((finding, head))
    new = heads.keys() - {part for key in known_keys for part in _parts(key)}
    return [finding for finding in findings if finding.key in new]


def _parts(key: str) -> Iterator[str]:
    """Yield a key and its runs of several words, such as "large language" in a longer phrase."""
    yield key
    words = key.split()
    for start in range(len(words)):
        yield from (" ".join(words[start:end]) for end in range(start + 2, len(words) + 1))


def _spell(rise: Rise, papers: Sequence[Sample]) -> Finding | None:
    votes: Counter[tuple[str, str]] = Counter()
    for paper in papers:
        # Titles are full of capitals, so abstracts have the say.
        for text, weight in ((paper.title, 1), (paper.abstract, PAPERS_READ)):
            for key, spelling, _ in read_uses(text):
                if hash_key(key) == rise.phrase:
                    votes[key, spelling] += weight * (LOWER_CASE_VOTES if spelling.islower() else 1)
    if not votes:  # Its papers have been rewritten since.
        return None
    (key, commonest), _ = votes.most_common(1)[0]
    spellings: dict[str, str] = {}
    for (its_key, spelling), _ in votes.most_common():
        if its_key == key:
            cased = spelling.lower() if commonest.islower() else spelling
            spellings.setdefault(identify(spelling), cased)
    name, *forms = sorted(spellings.values(), key=len)  # The singular first.
    [(category, _)] = Counter(paper.category for paper in papers).most_common(1)
    ranked = sorted(papers, key=lambda p: (p.category != category, rise.paper_ids.index(p.id)))
    return Finding(rise, key, name, forms, category, [paper.id for paper in ranked])
