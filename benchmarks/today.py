"""Time Today for readers with small and large libraries, on the papers that the site holds.

    peerrevenue import_papers PAPERS.jsonl.gz
    python -m benchmarks.today [--each 20]

Its readers are made in a transaction that is rolled back. Cards are cached, as other readers
leave them.
"""

import argparse
import random
from datetime import date
from functools import partial

from django.db import transaction
from django.test import Client

from accounts.inbox.read_state import mark_read
from accounts.inbox.snapshots import ReaderInbox
from accounts.library.saving import Addition, add_papers
from accounts.models import User
from accounts.watching.changes import add_watch
from accounts.watching.month import current_month
from accounts.watching.targets import find_target
from benchmarks.compare import WATCHES
from benchmarks.similarity import get, report
from papers.models import Paper

LIBRARIES = (5, 200)


def time_reader(label: str, saved: list[int], first_day: date, each: int) -> None:
    user = User.objects.create_user(f"benchmark-{len(saved)}-{first_day}@example.invalid")
    add_papers(user, [Addition(pk) for pk in saved])
    for kind, text in WATCHES:
        add_watch(user, find_target(kind, text))
    user.watches.update(first_day=first_day)
    client = Client(headers={"Host": "localhost", "Accept-Encoding": "gzip"})
    client.force_login(user)
    page = partial(get, client, "/")
    page()
    unread = [entry.paper_id for entry in ReaderInbox(user).list_unread().entries]

    def rank_afresh() -> None:
        user.inbox_snapshots.update(fingerprint="")
        page()

    def read_and_reload(paper_id: int) -> None:
        mark_read(user, [paper_id])
        page()

    report(f"{label}, {len(unread):,} unread, {len(saved)} saved", [page] * each, cached=True)
    report("  first after a listing or a save", [rank_afresh] * each, cached=True)
    reloads = [partial(read_and_reload, pk) for pk in unread[-each:]]
    report("  reading a paper, and reloading", reloads, cached=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--each", type=int, default=20, help="requests of each kind")
    each = parser.parse_args().each
    if (month := current_month()) is None:
        raise SystemExit("Import some papers first.")
    papers = Paper.objects.visible().filed_in(["cs.DC", "cs.LG"]).filter(listed_on__lt=month.first)
    ids = list(papers.order_by("pk").values_list("pk", flat=True))
    print(f"{'ms':<40}{'CPU':>8}{'95%':>8}{'clock':>8}{'95%':>8}")
    for label, first_day in [("A morning", month.last), ("A month", month.first)]:
        for size in LIBRARIES:
            time_reader(label, random.Random(1).sample(ids, size), first_day, each)


if __name__ == "__main__":
    with transaction.atomic():
        main()
        transaction.set_rollback(True)
