import pytest

from papers.models import CacheVersion, Term
from tests.papers.fetching.story import Site


@pytest.fixture
def fresh_site(db, arxiv, time_machine):
    Term.objects.exclude(slug="agent").delete()  # Counting 300 words would slow every test.
    CacheVersion.objects.renew(Term.VERSION_NAME)
    return Site(arxiv, time_machine)


@pytest.fixture
def site(fresh_site):
    """A site that has back-filled up to Tuesday. Wednesday is not published yet."""
    fresh_site.begin()
    return fresh_site


@pytest.fixture
def operator(settings):
    settings.ADMINS = [("Operator", "operator@example.org")]
