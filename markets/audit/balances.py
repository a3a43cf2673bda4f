"""Check the ledger against itself, each trader's cash and locks, and the orders."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from decimal import Decimal

from django.db.models import Exists, F, OuterRef, Q, QuerySet, Sum
from django.db.models.functions import Abs

from markets.audit.findings import Findings
from markets.models import Entry, Order, Position, Side, Trader, Transfer
from markets.pricing.arithmetic import GRANT, ZERO


def with_sums(
    transfers: QuerySet[Transfer],
) -> Iterator[tuple[Transfer, Decimal, Decimal, Decimal]]:
    """Yield each transfer, with what its entries add to cash, to locks and to the house."""
    sums = {
        f"to_{account}": Sum("entries__amount", filter=Q(entries__account=account))
        for account in Entry.Account.values
    }
    for transfer in transfers.annotate(**sums).order_by("pk").iterator():
        cash, lock, house = (getattr(transfer, name) or ZERO for name in sums)
        yield transfer, cash, lock, house


def check_balances(findings: Findings) -> None:
    cash: dict[int, Decimal] = defaultdict(Decimal)
    locks: dict[int, Decimal] = defaultdict(Decimal)
    grants: Counter[int] = Counter()
    for transfer, to_cash, to_lock, to_house in with_sums(Transfer.objects.all()):
        findings.transfers += 1
        subject, trader_id = str(transfer), transfer.trader_id
        cash[trader_id] += to_cash
        locks[trader_id] += to_lock
        if total := to_cash + to_lock + to_house:
            findings.add(subject, f"its entries sum to {total}, not to zero")
        if cash[trader_id] < 0:
            findings.add(subject, "it leaves cash negative")
        findings.compare(subject, "credits", transfer.credits, abs(to_house))
        findings.compare(subject, "cash after", transfer.cash_after, cash[trader_id])
        if transfer.kind == Transfer.Kind.GRANT:
            grants[trader_id] += 1
            findings.compare(subject, "the grant", to_cash, GRANT)
        elif transfer.kind == Transfer.Kind.FORFEIT:
            findings.compare(subject, "what a closed account keeps", cash[trader_id], ZERO)
        elif transfer.stock_id is None:
            findings.add(subject, "it is a trade in no word")

    locked = dict(Position.objects.values_list("trader").annotate(Sum("lock")))
    for trader in Trader.objects.order_by("pk").iterator():
        findings.traders += 1
        subject = f"Trader {trader.pk}"
        findings.compare(subject, "cash", trader.cash, cash[trader.pk])
        findings.compare(subject, "the sum of locks", locked.get(trader.pk, ZERO), locks[trader.pk])
        if grants[trader.pk] != 1:
            findings.add(subject, f"was granted the starting credits {grants[trader.pk]} times")


def check_orders(findings: Findings) -> None:
    agrees = Q(
        status=Order.Status.FILLED,
        trader=F("transfer__trader"),
        term=F("transfer__stock__term"),
        side=F("transfer__kind"),
        shares=Abs("transfer__shares"),
        credits=F("transfer__credits"),
    )
    executed = Order.objects.filter(Q(status=Order.Status.FILLED) | Q(transfer__isnull=False))
    for order in executed.exclude(Exists(Order.objects.filter(agrees, pk=OuterRef("pk")))):
        findings.add(str(order), "it does not agree with the ledger")
    for transfer in Transfer.objects.filter(kind__in=Side.values, order=None):
        findings.add(str(transfer), "no order asked for it")
