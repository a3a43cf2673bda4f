"""Try everything that the site depends on, for the `doctor` command."""

from collections.abc import Iterator

from peerrevenue.ops.doctor import services
from peerrevenue.ops.doctor.arxiv import check_arxiv
from peerrevenue.ops.doctor.results import Result


def run_checks() -> Iterator[Result]:
    """Yield each result as soon as it is known."""
    yield services.check_settings()
    database, is_usable = services.check_database()
    yield database
    yield services.check_disk()
    yield services.check_queue()
    yield services.check_mail()
    yield from check_arxiv(has_database=is_usable)
