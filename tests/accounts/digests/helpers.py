import re
from datetime import timedelta

from django.utils import timezone

from accounts.models import Watch
from markets.lifecycle.settlement import settle_due
from papers.storing.counting import count_listing
from papers.storing.ingest import store_papers
from tests.accounts.watching import helpers
from tests.factories import MONDAY, make_record, make_user

TUESDAY, WEDNESDAY = MONDAY + timedelta(days=1), MONDAY + timedelta(days=2)


def watch(user, kind, text, **options):
    """A model's default does not follow the tests' clock."""
    made = helpers.watch(user, kind, text, **options)
    Watch.objects.filter(pk=made.pk).update(created_at=timezone.now())


def subscriber(email=None, **fields):
    user = make_user(email, **fields)
    watch(user, "category", "cs.DC")
    return user


def arrive(day=MONDAY, papers=1, **fields):
    """Store papers as news, and return their arXiv ids."""
    records = [make_record(listed_on=day, **fields) for _ in range(papers)]
    store_papers(records, news=True)
    return [record.arxiv_id for record in records]


def count(day=MONDAY):
    count_listing(day)
    settle_due()


def publish(day=MONDAY, papers=1, **fields):
    ids = arrive(day, papers, **fields)
    count(day)
    return ids


def plain_of(message):
    return message.get_body(["plain"]).get_content().replace("\r\n", "\n")


def html_of(message):
    return message.get_body(["html"]).get_content().replace("\r\n", "\n")


def papers_in(message):
    return re.findall(r"arxiv\.org/abs/(\S+)", plain_of(message))


def mailed(smtp):
    """The arXiv ids in each mail so far."""
    return [papers_in(message) for message in smtp.messages]
