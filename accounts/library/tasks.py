"""Read the files and fetch the papers that library imports are waiting for."""

from celery import shared_task

from accounts.library import importing, uploads
from papers.lib.locks import one_at_a_time


@shared_task(name="accounts.tasks.library.continue_imports")
@one_at_a_time  # So that long files, or a silent arXiv, cannot take all of a worker's threads.
def continue_imports() -> None:
    uploads.read_next_upload()
    importing.continue_imports()
