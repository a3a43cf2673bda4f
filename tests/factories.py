"""Small builders for what most tests need."""

from datetime import date
from itertools import count

from allauth.account.models import EmailAddress
from django.utils import timezone

from accounts.identity.tokens import issue_token
from accounts.models import User
from papers.arxiv.records import Record
from papers.models import Backfill, DaySource, Paper
from papers.storing.counting import count_listing
from papers.storing.ingest import store_papers

MONDAY = date(2026, 3, 2)
PASSWORD = "correct horse battery"

_serial = count(10_001)  # Clear of the ids that tests spell out.


def make_record(**fields):
    defaults = {
        "arxiv_id": f"2603.{next(_serial):05}",
        "title": "A Toy Result",
        "abstract": "We prove a toy result.",
        "authors": "Ann Lemma and Bo Quux",
        "categories": ("cs.DC",),
        "listed_on": MONDAY,
        "day_source": DaySource.OBSERVED,
    }
    return Record(**defaults | fields)


def make_paper(*, news=False, **fields):
    record = make_record(**fields)
    store_papers([record], news=news)
    return Paper.objects.get(arxiv_id=record.arxiv_id)


def make_listing(day, papers=20, history=False, **mentions):
    """Store and count a listing: `agent=3` makes three of its papers use that word."""
    abstracts = [
        f"On this: {', '.join(word for word, uses in mentions.items() if n < uses)}."
        for n in range(papers)
    ]
    store_papers([make_record(listed_on=day, abstract=a) for a in abstracts], news=not history)
    listing = count_listing(day, history=history)
    if history:
        Backfill.objects.create(first_day=day, last_day=day, ended_at=timezone.now())
    return listing


def make_user(email=None, **fields):
    email = email or f"reader{next(_serial)}@example.org"
    user = User.objects.create_user(email, PASSWORD, **fields)
    EmailAddress.objects.create(user=user, email=email, verified=True, primary=True)
    return user


def bearer(user):
    return {"Authorization": f"Bearer {issue_token(user, 'tests')}"}
