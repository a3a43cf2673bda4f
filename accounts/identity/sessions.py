"""Keep sessions in the database: a reader's for `SESSION_COOKIE_AGE`, a visitor's for an hour."""

from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.backends import db

VISITOR_SECONDS = 3600


class SessionStore(db.SessionStore):
    def get_session_cookie_age(self) -> int:
        return super().get_session_cookie_age() if SESSION_KEY in self else VISITOR_SECONDS
