"""A digest's category sections put first what is most like the reader's saved papers."""

from accounts.digests.sending import send_due_digests
from papers.similarity import pool
from tests.accounts.digests.helpers import count, mailed, subscriber, watch
from tests.accounts.recommending.helpers import save
from tests.papers.similarity.topics import ids, paper_on


def arrive(*topics, **fields):
    return ids(*(paper_on(t, categories=("cs.DC",), news=True, **fields) for t in topics))


def test_each_reader_gets_the_same_papers_in_their_own_order(user, smtp):
    save(user, "stars")
    save(subscriber(), "knots")
    subscriber()
    bees, knots, stars = arrive("bees", "knots", "stars")
    count()
    send_due_digests()
    assert mailed(smtp) == [[stars, bees, knots], [knots, bees, stars], [bees, knots, stars]]


def test_an_authors_section_keeps_its_order(user, smtp):
    save(user, "stars")
    watch(user, "author", "Ann Lee")
    by_lee, others = arrive("bees", "stars", authors="Ann Lee"), arrive("bees", "knots", "stars")
    count()
    send_due_digests()
    assert mailed(smtp) == [[*by_lee, others[2], *others[:2]]]


def test_papers_older_than_the_pool_come_last(user, smtp, monkeypatch):
    monkeypatch.setattr(pool, "POOL_SIZE", 2)
    save(user, "stars")
    bees, knots, stars = arrive("bees", "knots", "stars")
    count()
    send_due_digests()
    assert mailed(smtp) == [[stars, knots, bees]]
