"""The rows that tie a paper to its authors, categories and terms."""

from collections.abc import Sequence
from dataclasses import dataclass

from papers.models import Author, Authorship, Filing, Mention, Paper
from papers.names import Name


@dataclass(frozen=True)
class Draft:
    """A typeset paper and its links, ready to be written."""

    paper: Paper
    names: list[Name]
    categories: list[str]
    terms: set[int]
    counted_terms: set[int]


def write_links(drafts: Sequence[Draft], replacing: Sequence[Paper]) -> None:
    for model in (Authorship, Filing, Mention):
        model.objects.filter(paper__in=replacing).delete()
    author_ids = _find_or_add_authors([name for draft in drafts for name in draft.names])
    Authorship.objects.bulk_create(
        Authorship(
            paper_id=draft.paper.pk,
            author_id=author_ids[name.slug],
            position=position,
            name=name.display,
        )
        for draft in drafts
        for position, name in enumerate(draft.names)
    )
    Filing.objects.bulk_create(
        Filing(paper_id=draft.paper.pk, category_id=code, listed_on=draft.paper.listed_on)
        for draft in drafts
        for code in draft.categories
    )
    Mention.objects.bulk_create(
        Mention(
            paper_id=draft.paper.pk,
            term_id=term_id,
            listed_on=draft.paper.listed_on,
            in_current_text=term_id in draft.terms,
            in_counted_text=term_id in draft.counted_terms,
        )
        for draft in drafts
        for term_id in draft.terms | draft.counted_terms
    )


def _find_or_add_authors(names: Sequence[Name]) -> dict[str, int]:
    # Where spellings differ, the one with accents is taken to be the careful one.
    best = {name.slug: name for name in sorted(names, key=lambda name: not name.display.isascii())}
    authors = Author.objects.in_bulk(best, field_name="slug")
    for slug, author in authors.items():
        if author.name.isascii() and not best[slug].display.isascii():
            author.name = best[slug].display
            author.save(update_fields=["name"])
    added = Author.objects.bulk_create(
        Author(slug=slug, name=best[slug].display, family_key=best[slug].family_key)
        for slug in sorted(best.keys() - authors.keys())
    )
    return {author.slug: author.pk for author in (*authors.values(), *added)}
