"""Fetch the papers that library imports are waiting for."""

from celery import shared_task

from accounts.library import importing


@shared_task(name="accounts.tasks.library.continue_imports")
def continue_imports() -> None:
    importing.continue_imports()
