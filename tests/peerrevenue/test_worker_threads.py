"""No sweep, however slow, keeps another from a worker's threads."""

from django.conf import settings

from accounts.library import tasks, uploads
from peerrevenue.celery import app


def test_a_worker_has_a_thread_to_spare_while_every_sweep_is_busy():
    assert len(app.conf.beat_schedule) < settings.CELERY_WORKER_CONCURRENCY


def test_imports_that_wait_on_arxiv_take_only_one_thread(db, monkeypatch):
    runs = []

    def read_until_the_next_sweep():
        runs.append(1)
        if len(runs) == 1:
            tasks.continue_imports()

    monkeypatch.setattr(uploads, "read_next_upload", read_until_the_next_sweep)
    tasks.continue_imports()
    assert len(runs) == 1
