"""Provide the WSGI application, after checking the settings and the database."""

import gc

from django.core.wsgi import get_wsgi_application
from django.db import connections
from django.urls import get_resolver

from peerrevenue.cli import plain_errors, set_up
from peerrevenue.ops.database import prepare_database

with plain_errors():
    set_up()
    prepare_database()
    connections.close_all()  # A server may fork next, and processes cannot share a connection.

application = get_wsgi_application()
get_resolver().check()  # Imports every view now, so that no process keeps its first reader waiting.
gc.freeze()  # Or a request now and then pauses while the collector walks all the loaded code.
