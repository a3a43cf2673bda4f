"""Measurements, each run as `python -m benchmarks.NAME`. docs/performance.md has the results."""

import os

import django
from django.conf import settings

if not settings.configured:
    # Without Redis the cache is this process's own, and emptying it troubles nobody.
    os.environ.update(
        DJANGO_SETTINGS_MODULE="peerrevenue.settings", REDIS_URL="", ARXIV_FETCH="off"
    )
    django.setup()
