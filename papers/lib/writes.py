"""Let a page that only reads survive a database that cannot be written, as on a full disk."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import InternalError, OperationalError, transaction

# PostgreSQL's "read-only transaction" is an `InternalError`.
WRITE_ERRORS = (OperationalError, InternalError)

logger = logging.getLogger(__name__)


@contextmanager
def optional_write() -> Iterator[None]:
    """Run a transaction that the request can do without, such as noting a visit."""
    try:
        with transaction.atomic():
            yield
    except WRITE_ERRORS as error:
        logger.warning("The database cannot be written: %s", error)
