from datetime import timedelta

from accounts.library.saving import save_paper
from tests.factories import MONDAY
from tests.pages import papers_on
from tests.papers.similarity.topics import paper_on


def save(user, topic, *tags, **fields):
    """Save a paper that is too old to be suggested."""
    paper = paper_on(topic, listed_on=MONDAY - timedelta(days=400), **fields)
    save_paper(user, paper, tags=tags)
    return paper


def suggested(reader, **query):
    return papers_on(reader.get("/for-you/", query))
