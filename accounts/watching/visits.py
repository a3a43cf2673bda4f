"""Where the line at "new since your last visit" falls."""

from datetime import timedelta

from django.utils import timezone

from accounts.models import User, Visit

# A visit ends after so long away. Until then the line stays put, however often the page is loaded.
PAUSE = timedelta(minutes=30)
# Reading should seldom wait for the database's write lock.
WRITE_EVERY = timedelta(minutes=1)


def note_visit(user: User) -> Visit:
    visit, _ = Visit.objects.get_or_create(user=user)
    now = timezone.now()
    away = now - visit.seen_at
    if away > PAUSE:
        visit.new_since, visit.is_first = visit.seen_at, False
    if away > WRITE_EVERY:
        visit.seen_at = now
        visit.save()
    return visit
