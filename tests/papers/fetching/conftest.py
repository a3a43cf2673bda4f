import pytest

from tests.papers.fetching.story import Site


@pytest.fixture
def fresh_site(db, arxiv, time_machine):
    return Site(arxiv, time_machine)


@pytest.fixture
def site(fresh_site):
    """A site that has back-filled up to Tuesday. Wednesday is not published yet."""
    fresh_site.begin()
    return fresh_site
