"""Read the files and fetch the papers that library imports are waiting for."""

from celery import shared_task

from accounts.library import importing, uploads


@shared_task(name="accounts.tasks.library.continue_imports")
def continue_imports() -> None:
    uploads.read_next_upload()
    importing.continue_imports()
