"""Replay one word from its opening: every listing and every trade, in the order they came."""

from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal

from markets.audit.balances import with_sums
from markets.audit.findings import Findings
from markets.models import Settlement, Side, Stock, Tick, Transfer
from markets.pricing.arithmetic import ZERO, Count, Curve, pull, replay
from markets.pricing.holdings import Holding, close_at_index, close_at_market, trade


class StockAudit:
    def __init__(
        self,
        stock: Stock,
        findings: Findings,
        settlements: Sequence[Settlement],
        snapshots_at: Settlement | None,
    ) -> None:
        self.stock, self.findings, self.subject = stock, findings, f"Word {stock}"
        self.settled_days = [settlement.day for settlement in settlements]
        self.snapshots_at = snapshots_at
        self.curve, self.day = stock.curve, stock.day  # Until the opening has been replayed.
        self.holdings: dict[int, Holding] = {}
        self.cash_flows: dict[int, Decimal] = defaultdict(Decimal)
        self.gains: list[tuple[int, Decimal]] | None = None

    def run(self) -> list[tuple[int, Decimal]]:
        """Check the word. Return what each trader had gained on it by the latest snapshots."""
        ticks = list(self.stock.ticks.order_by("day"))
        history = [tick for tick in ticks if tick.replayed]
        if not history:
            self.findings.add(self.subject, "it has no history to open from")
            return []
        pending = deque(tick for tick in ticks if not tick.replayed)
        self._open(history)
        self._check_counts(pending)
        for transfer, cash, lock, _ in with_sums(self.stock.transfers.all()):
            while pending and pending[0].day <= (transfer.day or date.min):
                self._pull(pending.popleft())
            self._trade(transfer, cash, lock)
        for tick in pending:
            self._pull(tick)
        self._check_present()
        return self._take_gains()

    def _open(self, history: Sequence[Tick]) -> None:
        indexes = replay([tick.count for tick in history], floored=history[0].floored)
        for tick, index in zip(history, indexes, strict=True):
            self._check_tick(tick, index, index)
        index = self.opening_index = indexes[-1]
        self.findings.compare(self.subject, "the opening index", self.stock.opening_index, index)
        self.curve, self.day = (
            Curve(index, index, history[-1].market_depth / index),
            history[-1].day,
        )

    def _check_counts(self, ticks: Sequence[Tick]) -> None:
        """Check that each listing since the opening was applied, with its frozen count."""
        is_recounted = self.stock.term.counted_at != self.stock.term_counted_at
        if is_recounted and not self.stock.traded:
            return  # Listings pass it by until it is opened afresh.
        is_retired = self.stock.status == Stock.Status.RETIRED
        last = self.stock.day if is_retired else date.max
        due = {day for day in self.settled_days if self.day < day <= last}
        for day in sorted(due ^ {tick.day for tick in ticks}):
            fault = "was skipped" if day in due else "was applied, but never settled"
            self.findings.add(self.subject, f"the listing of {day} {fault}")
        if is_recounted:
            return  # It has been counted again with other forms. The ticks are the only record.
        rows = self.stock.term.counts.values_list("listing", "papers", "mentions")
        frozen = {day: Count(*row) for day, *row in rows}
        for tick in ticks:
            self.findings.compare(f"Word {tick}", "the count", tick.count, frozen.get(tick.day))

    def _pull(self, tick: Tick) -> None:
        if self.snapshots_at and tick.day > self.snapshots_at.day:
            self._take_gains()
        self._check_stop_outs()
        self.findings.compare(
            f"Word {tick}", "the price before", tick.price_before, self.curve.price
        )
        index, price = pull(self.curve.index, self.curve.price, tick.count, floored=tick.floored)
        self._check_tick(tick, index, price)
        self.curve, self.day = Curve(price, index, tick.market_depth / self.opening_index), tick.day

    def _trade(self, transfer: Transfer, cash: Decimal, lock: Decimal) -> None:
        if self.snapshots_at and transfer.pk > self.snapshots_at.last_transfer:
            self._take_gains()
        subject, trader_id = str(transfer), transfer.trader_id
        holding = self.holdings.pop(trader_id, Holding())
        if transfer.kind in Side.values:
            deal = trade(self.curve, holding, transfer.shares)
        elif transfer.kind == Transfer.Kind.WIND_UP:
            deal = close_at_market(self.curve, holding)
        else:
            deal = close_at_index(self.curve, holding)
        if transfer.kind == Transfer.Kind.STOP_OUT and not holding.is_stopped_out(self.curve.index):
            self.findings.add(subject, "the short was not due to be stopped out")
        self.findings.compare(subject, "shares", transfer.shares, deal.shares)
        self.findings.compare(subject, "the change in cash", cash, deal.cash)
        self.findings.compare(subject, "the change in the lock", lock, deal.lock)
        self.findings.compare(subject, "the price after", transfer.price_after, deal.price)
        self.curve = replace(self.curve, price=deal.price)
        self.cash_flows[trader_id] += deal.cash
        if deal.holding.shares:
            self.holdings[trader_id] = deal.holding

    def _check_tick(self, tick: Tick, index: Decimal, price: Decimal) -> None:
        if (tick.index, tick.price) != (index, price):
            self.findings.compare(f"Word {tick}", "the index", tick.index, index)
            self.findings.compare(f"Word {tick}", "the price", tick.price, price)

    def _check_stop_outs(self) -> None:
        for trader_id, holding in self.holdings.items():
            if holding.is_stopped_out(self.curve.index):
                self.findings.add(
                    self.subject, f"trader {trader_id} missed a stop-out on {self.day}"
                )

    def _check_present(self) -> None:
        self._check_stop_outs()
        for name in ("price", "index", "depth"):
            stored, expected = getattr(self.stock, name), getattr(self.curve, name)
            self.findings.compare(self.subject, f"the {name}", stored, expected)
        self.findings.compare(self.subject, "the latest listing", self.stock.day, self.day)
        self.findings.compare(self.subject, '"traded"', self.stock.traded, bool(self.cash_flows))
        held = {position.trader_id: position.holding for position in self.stock.positions.all()}
        for trader_id in sorted(held.keys() | self.holdings.keys()):
            subject = f"Trader {trader_id}'s position in {self.stock}"
            pairs = zip(
                held.get(trader_id, Holding()), self.holdings.get(trader_id, Holding()), strict=True
            )
            for name, (stored, expected) in zip(Holding._fields, pairs, strict=True):
                self.findings.compare(subject, name, stored, expected)

    def _take_gains(self) -> list[tuple[int, Decimal]]:
        """Value the holdings, the first time that this is called."""
        if self.gains is None:
            worths = {pk: holding.worth(self.curve) for pk, holding in self.holdings.items()}
            self.gains = [(pk, flow + worths.get(pk, ZERO)) for pk, flow in self.cash_flows.items()]
        return self.gains
