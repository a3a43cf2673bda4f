from datetime import timedelta

from django.contrib.auth import get_user

from accounts.library.saving import save_paper
from tests.factories import MONDAY, bearer
from tests.papers.similarity.topics import paper_on


def save(user, topic, *tags, **fields):
    """Save a paper that is too old to be suggested."""
    paper = paper_on(topic, listed_on=MONDAY - timedelta(days=400), **fields)
    save_paper(user, paper, tags=tags)
    return paper


def suggestions(reader, **query):
    user = get_user(reader)
    return reader.get("/api/v1/for-you", query, headers=bearer(user)).json()["items"]


def suggested(reader, **query):
    return [item["paper"]["id"] for item in suggestions(reader, **query)]
