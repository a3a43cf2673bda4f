"""Celery finds an app's tasks by importing this package."""

from accounts.tasks import library  # noqa: F401
