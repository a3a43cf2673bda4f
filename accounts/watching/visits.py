"""Where the line at "new since your last visit" falls."""

from datetime import timedelta

from django.utils import timezone

from accounts.models import User, Visit
from papers.lib.writes import optional_write

# A visit ends after so long away. Until then the line stays put, however often the page is loaded.
PAUSE = timedelta(minutes=30)
# Reading should seldom wait for the database's write lock.
WRITE_EVERY = timedelta(minutes=1)


def note_visit(user: User) -> Visit:
    visit = Visit.objects.filter(user=user).first() or Visit(user=user)
    now = timezone.now()
    away = now - visit.seen_at
    if away > PAUSE:
        visit.new_since, visit.is_first = visit.seen_at, False
    if away > WRITE_EVERY or visit._state.adding:
        visit.seen_at = now
        fields = {"seen_at": now, "new_since": visit.new_since, "is_first": visit.is_first}
        with optional_write():
            Visit.objects.update_or_create(user=user, defaults=fields)
    return visit
