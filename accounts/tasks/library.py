from celery import shared_task

from accounts.library import importing


@shared_task
def continue_imports() -> None:
    importing.continue_imports()
