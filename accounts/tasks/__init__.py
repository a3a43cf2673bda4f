"""Celery finds an app's tasks by importing this package."""

from accounts.tasks import digests, library  # noqa: F401
