"""Measurements, each run as `python -m benchmarks.NAME`. docs/performance.md has the results."""

import os

import django

# Without Redis the cache is this process's own, and emptying it troubles nobody.
os.environ.update(DJANGO_SETTINGS_MODULE="peerrevenue.settings", ARXIV_FETCH="off", REDIS_URL="")
django.setup()
