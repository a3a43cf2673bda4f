"""Recompute every balance, position and price from the record."""

from collections import defaultdict
from decimal import Decimal

from markets.audit.balances import check_balances, check_orders
from markets.audit.findings import Findings
from markets.audit.prices import StockAudit
from markets.lifecycle.snapshots import season_starts
from markets.models import Settlement, Snapshot, Stock, Trader
from markets.pricing.arithmetic import GRANT
from papers.lib.transactions import consistent_read

__all__ = ["Findings", "audit"]


def audit() -> Findings:
    """Check the whole market. It reads one moment's state, so it is safe on a live site."""
    findings = Findings()
    with consistent_read():
        check_balances(findings)
        check_orders(findings)
        settlements = list(Settlement.objects.order_by("day"))
        finished = [settlement for settlement in settlements if settlement.finished_at]
        latest = finished[-1] if finished else None
        gains: dict[int, Decimal] = defaultdict(Decimal)
        for stock in Stock.objects.select_related("term").order_by("pk"):
            findings.words += 1
            try:
                for trader_id, gain in StockAudit(stock, findings, settlements, latest).run():
                    gains[trader_id] += gain
            except ArithmeticError:
                findings.add(f"Word {stock}", "its record holds figures that cannot be replayed")
        if latest:
            _check_snapshots(latest, gains, findings)
    return findings


def _check_snapshots(latest: Settlement, gains: dict[int, Decimal], findings: Findings) -> None:
    closed = set(Trader.objects.exclude(closed_at=None).values_list("pk", flat=True))
    snapshots = Snapshot.objects.filter(day=latest.day)
    stored = {s.trader_id: s for s in snapshots}
    starts = season_starts(latest.day, Trader.objects.all())
    for trader_id in sorted((gains.keys() - closed) | stored.keys()):
        subject, snapshot = f"Trader {trader_id} on {latest.day}", stored.get(trader_id)
        if snapshot is None:
            findings.add(subject, "has no snapshot")
            continue
        worth = GRANT + gains[trader_id]
        findings.compare(subject, "worth", snapshot.worth, worth)
        gain = worth - starts.get(trader_id, GRANT)
        findings.compare(subject, "season's gain", snapshot.season_gain, gain)
