"""Run each as `python -m benchmarks.NAME`. The results are in docs/operators/performance.md."""

import os

from django.conf import settings

from peerrevenue.cli import set_up

if not settings.configured:
    # Without Redis the cache is this process's own, and emptying it troubles nobody.
    os.environ.update(
        DJANGO_SETTINGS_MODULE="peerrevenue.settings", REDIS_URL="", ARXIV_FETCH="off"
    )
    set_up()
