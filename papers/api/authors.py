"""Serve the API for an author's papers, co-authors, words and categories."""

from django.http import Http404, HttpRequest
from ninja import Field, Router, Schema

from papers.catalogue.authors import MAX_TEAM, Profile, find_author

router = Router(tags=["Papers"], auth=None)


class TallyOut(Schema):
    slug: str = Field(description="For a category, its code.")
    name: str
    papers: int


class AuthorOut(Schema):
    slug: str
    name: str
    papers: int = Field(description="How many. `papers?author=` lists them.")
    coauthors: list[TallyOut] = Field(description=f"On papers of up to {MAX_TEAM} authors.")
    words: list[TallyOut]
    categories: list[TallyOut]
    other_spellings: list[str] = Field(description="Slugs of names that may be the same person's.")


@router.get("authors/{slug}", response=AuthorOut)
def get_author(request: HttpRequest, slug: str) -> AuthorOut:
    """The papers under one name, which more than one person may share."""
    author = find_author(slug)
    if author is None:
        raise Http404("We hold no papers under that name.")
    profile = Profile(author)
    return AuthorOut(
        slug=author.slug,
        name=author.name,
        papers=len(profile.paper_ids),
        coauthors=[TallyOut(slug=a.slug, name=a.name, papers=n) for a, n in profile.coauthors],
        words=[TallyOut(slug=t.slug, name=t.name, papers=n) for t, n in profile.words],
        categories=[TallyOut(slug=c.code, name=c.name, papers=n) for c, n in profile.categories],
        other_spellings=[other.slug for other in profile.other_spellings],
    )
