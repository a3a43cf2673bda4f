"""Send one request to each of arXiv's sources, and check our clock against the replies."""

from collections.abc import Callable, Iterator
from contextlib import closing
from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from papers.arxiv import calendar
from papers.arxiv.checks import FEW_ODD, OddRecordError
from papers.fetching.client import Client
from papers.fetching.clock import check_clock
from papers.fetching.errors import ArxivError, ForbiddenError, UnreachableError, WrongClockError
from papers.models import FetchState, Source
from peerrevenue.ops.doctor.results import Level, Result

FEED = "cs"
FEEDS_ARE_BUILT_BY = timedelta(hours=6)  # Into a listing's day in New York.
RECORDS_SINCE = timedelta(days=7)

AFTER_A_BLOCK = "Ask arXiv to lift the block, and then run `peerrevenue fetch`."
ADVICE_BY_STATUS = {
    403: f"Fetching has stopped, as arXiv requires. {AFTER_A_BLOCK}",
    406: "arXiv is turning this client away. If that lasts for hours, write to arXiv's help desk.",
    429: "Too many requests come from this address. Wait, and stop other programs that ask arXiv.",
}


def check_arxiv(*, has_database: bool) -> Iterator[Result]:
    """Yield a result for each source, and then one for the clock."""
    ahead = None
    with closing(Client(lambda: None, for_reader=True)) as client:
        for source, read, setting in [
            (Source.FEEDS, _read_feed, "ARXIV_FEED_URL"),
            (Source.OAI, _read_records, "ARXIV_OAI_URL"),
        ]:
            level, text = _why_not_to_ask(has_database) or _ask(client, read, setting)
            yield Result(level, source.label, text)
            ahead = ahead if client.clock_ahead is None else client.clock_ahead
    yield _check_clock(ahead)


def _why_not_to_ask(has_database: bool) -> tuple[Level, str] | None:
    if settings.DEMO:
        return Level.NOTE, "Not asked, since the demo invents its papers."
    if not has_database:
        return Level.NOTE, "Not asked, since requests take their turns through the database."
    state = FetchState.objects.load()
    if state.forbidden:
        return Level.FAIL, f"Not asked, since arXiv has answered 403. {AFTER_A_BLOCK}"
    if state.is_paused:
        until = f"{state.paused_until:%d %b %H:%M} UTC"
        return Level.FAIL, f"Not asked, since arXiv's Retry-After says to wait until {until}."
    return None


def _ask(
    client: Client, read: Callable[[Client], tuple[Level, str]], setting: str
) -> tuple[Level, str]:
    try:
        return read(client)
    except ArxivError as error:
        if isinstance(error, UnreachableError):
            advice = f"Check this machine's network and proxy, and {setting}."
        else:
            usual = f"If arXiv is down, the site tries again by itself. Otherwise check {setting}."
            advice = ADVICE_BY_STATUS.get(error.status or 0, usual)
        text = f"The request failed: {error}. {advice}"
        if isinstance(error, ForbiddenError):
            FetchState.objects.load().record(error=text)  # So that /status/ says why.
        return Level.FAIL, text


def _read_feed(client: Client) -> tuple[Level, str]:
    feed = client.read_feed([FEED])
    if feed.entries or feed.odd:
        newest = max((entry.day for entry in feed.entries), default=None)
        when = f" of {calendar.spell_day(newest)}" if newest else ""
        return _count_papers(f"the {FEED} feed{when}", len(feed.entries), feed.odd)
    now = timezone.now()
    today = calendar.eastern_date(now)
    is_built = calendar.eastern_date(now - FEEDS_ARE_BUILT_BY) == today
    if is_built and calendar.is_listing_day(today) and not calendar.may_be_holiday(today):
        return Level.FAIL, f"The {FEED} feed is empty on a listing day. Try again in an hour."
    return Level.NOTE, f"The {FEED} feed is empty, as it is at weekends and on holidays."


def _read_records(client: Client) -> tuple[Level, str]:
    since = calendar.eastern_date(timezone.now() - RECORDS_SINCE)
    query = {"verb": "ListRecords", "metadataPrefix": "arXivRaw", "from": since.isoformat()}
    page = client.read_records(**query)
    if not (page.items or page.odd):
        return Level.NOTE, f"It answers, but has no records since {calendar.spell_day(since)}."
    return _count_papers("the first page of recent records", len(page.items), page.odd)


def _count_papers(place: str, read: int, odd: list[OddRecordError]) -> tuple[Level, str]:
    if not read or len(odd) > max(FEW_ODD, read // 10):
        fault = f"{len(odd):,} papers in {place} cannot be read ({odd[0].reason})."
        return Level.FAIL, f"{fault} arXiv's format may have changed, so look for a newer release."
    return Level.OK, f"Read {read:,} papers from {place}."


def _check_clock(ahead: timedelta | None) -> Result:
    now = f"It is {timezone.now():%Y-%m-%d %H:%M} UTC here"
    if ahead is None:
        return Result(Level.NOTE, "Clock", f"{now}. No reply gave a time to compare with.")
    try:
        check_clock(ahead)
    except WrongClockError as error:
        return Result(Level.FAIL, "Clock", f"{now}, so {error}. Set it right, as with NTP.")
    return Result(Level.OK, "Clock", f"{now}, which agrees with arXiv.")
