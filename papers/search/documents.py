"""Build the tokens and labels that the search index holds for a paper.

Beside its words a paper has labels, tokens that no word can equal. They answer `title:`, `author:`
and `cat:` from a short list in the index, without reading where in a paper a word stands.
"""

import hashlib
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import combinations
from typing import NamedTuple

from papers.models import Paper
from papers.search.tokens import MAX_TOKEN_LENGTH, respell, tokenise
from papers.text.names import Name, parse_authors, parse_name

SOURCE_FIELDS = (
    "listed_on",
    "categories",
    "doi",
    "authors",
    "title_text",
    "abstracts",
    "comments_text",
)

EVERY_PAPER = ":all"
BREAK = ":"  # Keeps a phrase from running on, as from one author into the next.
AROUND_RESPELT = 3  # Words on each side, so that a phrase can hold the other spelling.
MAX_NAME_WORDS = 5
# PostgreSQL takes 1 MB a paper. The labels of 3,000 authors come to about 150 kB.
MAX_TEXT_BYTES = 40_000
MAX_AUTHORS_BYTES = 200_000


class Document(NamedTuple):
    """A paper as it is indexed. Each text is tokens with spaces between."""

    paper_id: int
    day: date
    title: str
    abstract: str
    comments: str
    authors: str
    title_labels: str
    labels: str


def build_document(paper: Paper, names: Sequence[Name] | None = None) -> Document:
    """Build a paper's document from `SOURCE_FIELDS`. Pass `names` if they are already parsed."""
    title = _tokenise_both_spellings(paper.title_text)
    names = parse_authors(paper.authors) if names is None else names
    names = [*names, *(parse_name(plain) for name in names if (plain := respell(name.display)))]
    labels = [
        EVERY_PAPER,
        whole_title_label(tokenise(paper.title_text)),
        *map(doi_label, paper.doi.split()),
        *(category_label(code) for code in paper.categories),
        *(archive_label(code.partition(".")[0]) for code in paper.categories),
        *(label for name in names for label in _labels_of(name)),
    ]
    return Document(
        paper.pk,
        paper.listed_on,
        _join(title),
        _join(_tokenise_both_spellings(paper.abstract_text)),
        _join(_tokenise_both_spellings(paper.comments_text)),
        _join([t for name in names for t in (*tokenise(name.display), BREAK)], wide=True),
        _join([title_label(token) for token in title]),
        _join(list(dict.fromkeys(labels)), wide=True),
    )


def title_label(token: str) -> str:
    return f"t:{token}"


def whole_title_label(tokens: Sequence[str]) -> str:
    return f"w:{_digest(' '.join(tokens))}"


def doi_label(doi: str) -> str:
    return f"d:{_digest(doi.lower().rstrip('.,;'))}"


def category_label(code: str) -> str:
    return f"c:{code.lower()}"


def archive_label(code: str) -> str:
    return f"r:{code.lower()}"


def author_labels(name: Name) -> list[str]:
    """Return the labels that a paper must have to be by this name, whether whole or partial."""
    *others, last = _name_words(name)
    others = others[:1] + [word for word in others[1:] if len(word) > 1]
    return [_name_label(word, last) for word in others] or [_name_label(last)]


def _tokenise_both_spellings(text: str) -> list[str]:
    """Tokenise a text, and add the passages with "Müller" or "μSR" as "Mueller" or "muSR"."""
    tokens = tokenise(text)
    if respell(text):
        words = text.split()
        for at, word in enumerate(words):
            if respell(word):
                passage = " ".join(words[max(at - AROUND_RESPELT, 0) : at + AROUND_RESPELT + 1])
                tokens += [BREAK, *tokenise(respell(passage) or "")]
    return tokens


def _labels_of(name: Name) -> Iterator[str]:
    """Label each word and pair, so that "A. Lee" and "Lee Ann" find Ann B. Lee, and not Ann Wu."""
    words = _name_words(name)
    yield from map(_name_label, words)
    yield from (_name_label(*pair) for pair in combinations(words, 2))
    yield from (_name_label(words[0][0], word) for word in words[1:])


def _name_words(name: Name) -> list[str]:
    words = [word[:MAX_TOKEN_LENGTH] for word in name.slug.split("-")]
    return [*words[:-1][: MAX_NAME_WORDS - 1], words[-1]]


def _name_label(*words: str) -> str:
    return f"a:{':'.join(sorted(words))}"


def _join(tokens: Sequence[str], *, wide: bool = False) -> str:
    limit = MAX_AUTHORS_BYTES if wide else MAX_TEXT_BYTES
    return " ".join(tokens).encode()[:limit].decode(errors="ignore")


def _digest(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=7).hexdigest()
