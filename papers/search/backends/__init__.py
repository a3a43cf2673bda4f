"""Choose the search index for the database that the site runs on.

Its tables belong to no model, so Django never rebuilds, flushes or dumps them. A row whose paper
has gone does no harm, since every search joins the papers.
"""

from django.db import connection

from papers.search.backends.base import Backend, Hit, Lookup
from papers.search.backends.postgresql import PostgreSQLBackend
from papers.search.backends.sqlite import SQLiteBackend

__all__ = ["Backend", "Hit", "Lookup", "current_backend"]


def current_backend() -> Backend:
    return PostgreSQLBackend() if connection.vendor == "postgresql" else SQLiteBackend()
