"""Find the stored papers that references without an arXiv id mean."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from accounts.library.references import Reference, merge_repeats
from papers.models import Paper
from papers.search.documents import doi_label, whole_title_label
from papers.search.labels import find_labelled
from papers.search.tokens import tokenise
from papers.text.names import compatible, parse_authors, parse_name


def match_references(references: Sequence[Reference]) -> list[Reference]:
    """Give an id to each reference that names exactly one paper, by DOI or by title and author."""
    labels = [_list_labels(reference) for reference in references]
    papers = defaultdict(list)
    for paper in find_labelled({label for pair in labels for label in pair if label}):
        for label in {_label_title(paper.title_text), *map(doi_label, paper.doi.split())}:
            papers[label].append(paper)
    matched = []
    for reference, (doi, title) in zip(references, labels, strict=True):
        by_doi = papers[doi] if doi else []
        by_title = [p for p in papers[title] if _is_first_author(reference, p)] if title else []
        # An erratum or a proceedings volume shares its DOI, and then the title decides.
        found = [p for p in by_doi if len(by_doi) == 1 or p in by_title] or by_title
        is_certain = len(found) == 1
        matched.append(
            replace(reference, arxiv_id=found[0].arxiv_id, problem="") if is_certain else reference
        )
    return merge_repeats(matched)


def _list_labels(reference: Reference) -> tuple[str, str]:
    """Return the search index's labels for a reference's DOI and title, or "" for either."""
    if reference.arxiv_id:
        return "", ""
    title = reference.first_author and reference.title and _label_title(reference.title)
    return reference.doi and doi_label(reference.doi), title


def _label_title(title: str) -> str:
    return whole_title_label(tokenise(title))


def _is_first_author(reference: Reference, paper: Paper) -> bool:
    cited = parse_name(reference.first_author)
    # A comma may part two authors, as well as a family name from a given one.
    listed = parse_authors(reference.first_author)[:1]
    return any(
        compatible(cited, author)
        or (not cited.given and cited.family_key == author.family_key)
        or any(name.given and compatible(name, author) for name in listed)
        for author in parse_authors(paper.authors)[:1]
    )
