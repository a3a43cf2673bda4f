"""Serve /healthz, which reports on the database, the queue and the last listing."""

import time
from contextlib import closing
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.core.cache import cache
from django.db import Error as DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from redis import Redis, RedisError

from papers.arxiv import calendar
from papers.fetching.outages import serious_outages
from papers.middleware import View
from papers.models import FetchState, Listing, Source
from papers.storing.counting import missing_days
from peerrevenue.celery import app
from peerrevenue.ops.storage import write_status

# Beat sends something down every queue at least once a minute.
LONGEST_SILENCE = 180
# A listing is overdue this long into its day in New York. By then even a holiday is decided.
OVERDUE_AFTER = timedelta(hours=21)

_started_at = time.time()


def answer_probes(get_response: View) -> View:
    """Answer /healthz early, since a load balancer asks by IP address and over http."""

    def middleware(request: HttpRequest) -> HttpResponse:
        is_probe = request.path_info in {"/healthz", "/healthz/"}
        return healthz(request) if is_probe else get_response(request)

    return middleware


@require_safe
@never_cache
def healthz(request: HttpRequest) -> HttpResponse:
    """Answer 503 only if pages cannot be served or, with ?strict, if anything is amiss."""
    queue = check_queue()
    try:
        listing, database, fetching = _check_listing(), write_status(), _check_fetching()
    except DatabaseError:
        database, listing, fetching = "unreachable", None, {}
    if database == "unreachable":
        status = "down"
    elif (
        database != "ok" or queue["status"] != "ok" or fetching or (listing and listing["overdue"])
    ):
        status = "degraded"
    else:
        status = "ok"
    fails = status == "down" or (status != "ok" and "strict" in request.GET)
    report = {"status": status, "database": database, "queue": queue, "last_listing": listing}
    if fetching:
        report["fetching"] = fetching
    return JsonResponse(report, status=503 if fails else 200)


def note_work(queue: str) -> None:
    cache.set(f"worked:{queue}", time.time(), 24 * 3600)


def check_queue() -> dict[str, Any]:
    if settings.REDIS_URL and not _redis_answers():
        return {"status": "unreachable", "idle_seconds": {}}
    now = time.time()
    worked = {queue.name: cache.get(f"worked:{queue.name}") for queue in app.conf.task_queues}
    is_stalled = any(now - (at or _started_at) > LONGEST_SILENCE for at in worked.values())
    return {
        "status": "stalled" if is_stalled else "ok",
        "idle_seconds": {name: at and round(now - at) for name, at in worked.items()},
    }


def _redis_answers() -> bool:
    options = settings.CACHES["default"].get("OPTIONS", {})
    timeouts = {name: value for name, value in options.items() if name.endswith("timeout")}
    try:
        with closing(Redis.from_url(settings.REDIS_URL, **timeouts)) as redis:
            return bool(redis.ping())
    except RedisError:
        return False


def _check_fetching() -> dict[str, str]:
    """Return what is wrong with each of arXiv's sources that needs the operator."""
    if not settings.ARXIV_FETCH:
        return {}
    if FetchState.objects.filter(forbidden=True).exists():
        return dict.fromkeys(Source.values, "forbidden")
    return {outage.source: outage.kind for outage in serious_outages()}


def _check_listing() -> dict[str, Any] | None:
    day = Listing.objects.last_counted_day()
    if day is None:
        return None
    now = timezone.now()
    due_by_now = calendar.eastern_date(now - OVERDUE_AFTER)
    return {
        "day": day,
        "age_seconds": max(0, round((now - calendar.announced_at(day)).total_seconds())),
        "overdue": settings.ARXIV_FETCH and bool(missing_days(due_by_now)),
    }
