import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection, transaction
from django.db.transaction import TransactionManagementError

from papers.lib.locks import lock, one_at_a_time
from papers.models import Lease


@pytest.mark.parametrize("by_row", [False, True])
def test_writers_that_hold_a_lock_lose_no_update(transactional_db, by_row):
    row = Lease.objects.create(name="counter", expires_at="2026-01-01T00:00Z")

    def add_one(_):
        with transaction.atomic():
            lock(row if by_row else "counter")
            seen = Lease.objects.get(pk=row.pk).changes
            time.sleep(0.01)
            Lease.objects.filter(pk=row.pk).update(changes=seen + 1)
        connection.close()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(add_one, range(4)))
    assert Lease.objects.get(pk=row.pk).changes == row.changes + 4


def test_a_lock_outside_a_transaction_is_an_error():
    with pytest.raises(TransactionManagementError):
        lock("counter")


def test_a_task_is_skipped_only_while_it_is_running():
    runs = []

    @one_at_a_time
    def task():
        runs.append(1)
        task()

    task()
    task()
    assert len(runs) == 2
