"""A digest is the same morning as Today: its order, its picks and its changes to saved papers."""

from django.utils import timezone

from accounts.digests.sending import send_due_digests
from tests.accounts.digests.helpers import (
    count,
    html_of,
    mailed,
    plain_of,
    publish,
    subscriber,
    watch,
)
from tests.accounts.inbox.helpers import unread
from tests.accounts.recommending.helpers import save
from tests.factories import make_paper
from tests.pages import text_of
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


def test_it_has_todays_papers_in_todays_order_and_marks_none_read(user, smtp, client):
    save(user, "stars", title="Solar Flares")
    watch(user, "author", "Ann Lee")
    [by_lee], _ = arrive("bees", authors="Ann Lee"), arrive(*["bees", "knots"] * 7, "stars")
    outside = paper_on("stars", news=True)
    count()
    send_due_digests()
    [papers] = mailed(smtp)
    assert (papers[0], len(papers), outside.arxiv_id in papers[:3]) == (by_lee, 17, True)
    assert papers == unread(client, user)
    text = " ".join(plain_of(smtp.messages[0]).split())
    assert "(Like “Solar Flares”, which you saved · From outside your watches)" in text


def test_a_change_to_a_saved_paper_is_mailed_once_with_papers_or_without(user, smtp):
    paper = save(user, "stars", title="Solar Flares")
    user.saved_papers.update(saved_at=timezone.now())  # Its default ignores the tests' clock.
    same = {"arxiv_id": paper.arxiv_id, "title": "Solar Flares", "abstract": "Now with spots."}
    make_paper(version=2, **same)
    publish()
    send_due_digests()
    make_paper(version=3, withdrawn=True, **same)
    for _ in range(2):
        send_due_digests(everyone=True)
    first, second = smtp.messages
    assert "Added: Now with spots." in plain_of(first)
    assert "Added: Now with spots." in text_of(html_of(first))
    assert second["Subject"] == "Solar Flares · 1 change to your saved papers"
    assert "Withdrawn" in plain_of(second)
    assert "Version 2" not in plain_of(second)
