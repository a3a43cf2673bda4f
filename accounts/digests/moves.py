"""Work out the market's part of a digest: a reader's worth, rank and news, and their words."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from django.db.models import F
from django.utils import timezone

from accounts.digests.choosing import Reader
from accounts.digests.entries import one_line
from accounts.models import Frequency, Kind
from markets.models import Position, Result, Settlement, Snapshot, Stock, Tick
from markets.pricing.formatting import show_credits, show_price, show_shares, show_signed
from markets.reports.news import RECENT, news_since
from markets.reports.seasons import rank_traders
from markets.reports.usage import counted_mentions
from markets.status.prices import live_stocks
from papers.arxiv.calendar import spell_day
from papers.models import Paper

MOST_MOVES = 25
MOST_NEWS = 5
MOST_CAUSES = 3
PAPERS_PER_CAUSE = 2
TITLE_LENGTH = 150
ROW_SIZE = 600  # About how many bytes of the message one line takes.


class Move(NamedTuple):
    word: str
    slug: str
    price: str
    change: str  # As in "+1.2%".
    holding: str  # As in "You hold 20". Empty if the word is only watched.

    @property
    def is_rise(self) -> bool:
        return self.change.startswith("+")


class Cause(NamedTuple):
    """What a listing's papers did to one position."""

    text: str
    path: str  # Of the page that lists them all.
    papers: list[tuple[str, str]]  # The title and path of a few.


@dataclass
class Account:
    """What is loaded about one reader, with the rest of their batch."""

    shares: dict[str, Decimal] = field(default_factory=dict)  # By the word's slug.
    results: list[tuple[int, Decimal, Decimal]] = field(default_factory=list)  # Tick, shares, gain.
    news: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class MarketPart:
    """What `_market.html` and `_market.txt` show."""

    standing: str = ""
    causes: Sequence[Cause] = ()
    news: Sequence[str] = ()
    more_news: int = 0
    moves: Sequence[Move] = ()
    more_moves: int = 0

    @property
    def size(self) -> int:
        causes = len(self.causes) * (1 + PAPERS_PER_CAUSE)
        return ROW_SIZE * (bool(self.standing) + causes + len(self.news) + len(self.moves))


def load_accounts(readers: Sequence[Reader]) -> dict[int, Account]:
    """Return each reader's account, by user id, in a fixed number of queries."""
    accounts: dict[int, Account] = defaultdict(Account)
    week_ago = timezone.now() - RECENT
    told_until = {r.user.pk: r.subscription.covered_until or week_ago for r in readers}
    positions = Position.objects.filter(trader__user__in=told_until)
    for user, slug, shares in positions.values_list("trader__user", "stock__term__slug", "shares"):
        accounts[user].shares[slug] = shares
    results = Result.objects.filter(trader__user__in=told_until)
    for user, tick, held, gain in results.values_list("trader__user", "tick", "shares", "change"):
        accounts[user].results.append((tick, held, gain))
    for news in news_since(told_until, min(told_until.values(), default=week_ago)):
        if news.user_id and news.at > told_until[news.user_id]:
            accounts[news.user_id].news.append(news.text)
    return accounts


class Market:
    """The prices, ranks and papers that the digests of one sweep share."""

    def __init__(self) -> None:
        self._stocks = {stock.term.slug: stock for stock in live_stocks()}
        self._causes: dict[int, tuple[Tick, list[tuple[str, str]]]] = {}

    def report(self, reader: Reader, account: Account) -> MarketPart:
        if reader.user.just_the_papers:
            return MarketPart()
        moves = self._list_moves(reader, account.shares)
        largest = sorted(account.results, key=lambda row: -abs(row[2]))[:MOST_CAUSES]
        return MarketPart(
            standing=self._describe_standing(reader.user.pk, account),
            causes=[self._explain(*row) for row in largest],
            news=account.news[:MOST_NEWS],
            more_news=len(account.news[MOST_NEWS:]),
            moves=moves[:MOST_MOVES],
            more_moves=len(moves[MOST_MOVES:]),
        )

    @cached_property
    def _days(self) -> list[date]:
        """List the last two listings that settled, the latest first."""
        settled = Settlement.objects.exclude(finished_at=None).order_by("-day")
        return list(settled.values_list("day", flat=True)[:2])

    @cached_property
    def _worths(self) -> dict[int, Decimal]:
        snapshots = Snapshot.objects.filter(day__in=self._days[:1])
        return dict(snapshots.values_list("trader__user", "worth"))

    @cached_property
    def _ranks(self) -> list[dict[int, int]]:
        """List the season's ranks by user id, after the latest listing and the one before."""
        days = [day for day in self._days if day >= self._days[0].replace(day=1)]
        tables = (rank_traders(day, is_season=True) for day in days)
        return [dict(table.values_list("trader__user", F("rank"))) for table in tables]

    def _describe_standing(self, user_id: int, account: Account) -> str:
        if not account.results or user_id not in self._worths:
            return ""
        day, gain = self._days[0], sum(gain for *_, gain in account.results)
        text = (
            f"The listing of {spell_day(day)} changed your worth by {show_signed(gain)}, "
            f"to {show_credits(self._worths[user_id])} credits."
        )
        ranks = self._ranks[0]
        if rank := ranks.get(user_id):  # Someone who is hidden has none.
            climb = self._ranks[-1].get(user_id, rank) - rank
            step = f", {'up' if climb > 0 else 'down'} {abs(climb):,}" if climb else ""
            text += f" Your rank for {day:%B} is {rank:,} of {len(ranks):,}{step}."
        return text

    def _explain(self, tick_id: int, shares: Decimal, gain: Decimal) -> Cause:
        if tick_id not in self._causes:
            tick = Tick.objects.select_related("stock__term").get(pk=tick_id)
            self._causes[tick_id] = tick, _name_papers(tick)
        tick, papers = self._causes[tick_id]
        term = tick.stock.term
        priced_in = tick.price_before * tick.papers / 1000
        text = (
            f"{tick.mentions:,} of {tick.papers:,} papers used “{term}”, "
            f"which you {'held' if shares > 0 else 'had shorted'}: {show_signed(gain)}. "
            f"Its price expected {priced_in:,.1f} papers."
        )
        return Cause(text, f"{term.get_absolute_url()}?day={tick.day}#papers", papers)

    def _list_moves(self, reader: Reader, held: dict[str, Decimal]) -> list[Move]:
        """List held words first, and then by the size of the move."""
        stocks = self._stocks
        watched = {watch.value for watch in reader.watchlist.watches if watch.kind == Kind.WORD}
        is_weekly = reader.subscription.frequency == Frequency.WEEKLY
        changes = {
            slug: stocks[slug].change_week if is_weekly else stocks[slug].change_listing
            for slug in (watched | held.keys()) & stocks.keys()
        }
        return [
            _describe_move(stocks[slug], changes[slug], held.get(slug))
            for slug in sorted(changes, key=lambda s: (s not in held, -abs(changes[s]), s))
        ]


def _name_papers(tick: Tick) -> list[tuple[str, str]]:
    """Return a few of the papers behind a tick: first those with the word in their title."""
    term = tick.stock.term
    counted = Paper.objects.filter(pk__in=counted_mentions(term, tick.day).values("paper"))
    papers = list(counted.only("arxiv_id", "title_text").order_by("arxiv_id"))
    papers.sort(key=lambda paper: term.name.lower() not in paper.title_text.lower())
    return [
        (one_line(paper.title_text, TITLE_LENGTH), paper.get_absolute_url())
        for paper in papers[:PAPERS_PER_CAUSE]
    ]


def _describe_move(stock: Stock, change: Decimal, shares: Decimal | None) -> Move:
    holding = ""
    if shares:
        holding = f"You {'hold' if shares > 0 else 'are short'} {show_shares(abs(shares))}"
    price, percent = show_price(stock.price), f"{show_signed(change, 1)}%"
    return Move(stock.term.name, stock.term.slug, price, percent, holding)
