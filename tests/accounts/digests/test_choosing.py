"""Each paper that matches goes to a reader once."""

from datetime import timedelta

import pytest
from allauth.account.models import EmailAddress
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.digests.sending import send_due_digests
from accounts.digests.subscriptions import change_subscription
from accounts.models import Digest
from papers.models import Paper
from papers.storing.counting import count_listing
from papers.storing.ingest import store_papers
from tests.accounts.digests.helpers import (
    TUESDAY,
    WEDNESDAY,
    arrive,
    mailed,
    publish,
    subscriber,
    watch,
)
from tests.accounts.watching.helpers import mute
from tests.factories import MONDAY, make_paper, make_record


def test_a_reader_needs_no_set_up_and_gets_a_listing_once(user, smtp):
    ids = publish(papers=3)
    assert send_due_digests().sent == 1
    send_due_digests()
    send_due_digests(everyone=True)
    assert mailed(smtp) == [ids]
    assert smtp.recipients == [user.email]


def test_nothing_new_means_no_mail(user, smtp):
    publish(categories=("math.AG",))
    send_due_digests()
    assert smtp.connections == 0
    assert not Digest.objects.exists()


def test_a_back_fill_sends_no_mail(user, smtp):
    make_paper(news=False)
    count_listing(MONDAY, history=True)
    assert send_due_digests(everyone=True).seen == 1
    assert mailed(smtp) == []


def test_a_watch_starts_when_it_is_made(user, smtp):
    arrive(categories=("math.AG",))
    watch(user, "category", "math.AG")
    later = publish(categories=("math.AG",))
    send_due_digests()
    assert mailed(smtp) == [later]


def test_a_late_paper_goes_with_the_next_digest(user, smtp, clock):
    monday = publish()
    send_due_digests()
    clock.skip(hours=11)
    late = arrive(MONDAY)
    send_due_digests()
    assert mailed(smtp) == [monday]
    clock.skip(hours=13)
    tuesday = publish(TUESDAY)
    send_due_digests()
    assert mailed(smtp) == [monday, tuesday + late]


def test_a_paper_that_was_stamped_before_a_digest_and_committed_after_is_not_lost(
    user, smtp, clock
):
    stamped = clock()
    monday = publish()
    send_due_digests()
    slow = arrive(MONDAY)
    Paper.objects.filter(arxiv_id__in=slow).update(arrived_at=stamped)
    watch(user, "category", "math.AG")  # Even if the watchlist changes meanwhile.
    clock.skip(days=1)
    tuesday = publish(TUESDAY)
    send_due_digests()
    assert mailed(smtp) == [monday, tuesday + slow]


def test_a_late_cross_list_into_a_watched_category_is_sent_once(user, smtp, clock):
    [moved] = publish(categories=("cs.OS",))
    clock.skip(hours=1)
    send_due_digests()
    clock.skip(days=3)
    store_papers([make_record(arxiv_id=moved, categories=("cs.OS", "cs.DC"))], news=True)
    for day in (TUESDAY, WEDNESDAY):
        publish(day, categories=("math.AG",))
        send_due_digests()
        clock.skip(days=1)
    assert mailed(smtp) == [[moved]]


def test_lifting_a_mute_does_not_bring_back_what_it_hid(user, smtp, clock):
    muted = mute(user, "category", "cs.DC")
    publish(categories=("cs.OS", "cs.DC"))
    clock.skip(hours=1)
    send_due_digests()
    muted.delete()
    expected = []
    for day in (TUESDAY, WEDNESDAY):
        clock.skip(days=1)
        expected.append(publish(day, categories=("cs.OS", "cs.DC")))
        send_due_digests()
    assert mailed(smtp) == expected


def test_missed_days_come_in_one_digest_however_many(user, smtp, clock):
    first = publish()
    send_due_digests()
    missed = []
    for weeks in (1, 4, 7):
        clock.skip(weeks=3)
        missed = publish(MONDAY + timedelta(weeks=weeks)) + missed
    send_due_digests()
    assert mailed(smtp) == [first, missed]


@pytest.mark.slow
def test_old_records_go_without_anything_being_repeated(user, smtp, clock):
    expected = []
    for week in range(8):
        expected.append(publish(MONDAY + timedelta(weeks=week)))
        send_due_digests()
        clock.skip(weeks=1)
    assert mailed(smtp) == expected
    assert Digest.objects.count() == 5


def test_turning_digests_on_again_brings_no_backlog(user, smtp):
    change_subscription(user, frequency="off")
    publish()
    send_due_digests(everyone=True)
    change_subscription(user, frequency="daily")
    tuesday = publish(TUESDAY)
    send_due_digests()
    assert mailed(smtp) == [tuesday]


def test_only_active_readers_with_verified_addresses_get_mail(user, smtp):
    subscriber(is_active=False)
    EmailAddress.objects.filter(user=subscriber()).update(verified=False)
    publish()
    send_due_digests(everyone=True)
    assert smtp.recipients == [user.email]


def test_without_a_mail_server_every_address_counts_and_mail_is_filed(user, settings, tmp_path):
    settings.EMAIL_BACKEND, settings.EMAIL_FILE_PATH = (
        "peerrevenue.ops.mail.FolderBackend",
        tmp_path,
    )
    EmailAddress.objects.update(verified=False)
    [paper] = publish()
    send_due_digests()
    [file] = tmp_path.glob("*.eml")
    assert paper in file.read_text()


def test_a_sweep_with_nothing_due_reads_a_little_and_writes_nothing(user, smtp):
    publish()
    send_due_digests()
    with CaptureQueriesContext(connection) as queries:
        assert send_due_digests().due == 0
    assert len(queries) <= 8
    assert all(query["sql"].startswith("SELECT") for query in queries)
