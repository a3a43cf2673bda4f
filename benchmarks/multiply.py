"""Make a throwaway site ten times as large, by copying its papers to earlier weeks.

    python -m benchmarks.multiply [--times 10]

The database does the copying, in a fraction of the time that importing them would take.
"""

import argparse
from datetime import timedelta

from django.db import connection, models, transaction
from django.db.models import Max, Min

from markets.models import Transfer
from markets.settlement import settle_due
from papers.models import Authorship, Filing, Listing, Mention, Paper, Stamp, TermCount, Vector
from papers.search.backends import current_backend
from papers.search.documents import SOURCE_FIELDS, build_document

BATCH = 2000


def copy_rows(model: type[models.Model], where: str, **changes: str) -> None:
    fields = [f for f in model._meta.concrete_fields if f.column != "id" or "id" in changes]
    columns = [f'"{field.column}"' for field in fields]
    values = [changes.get(column.strip('"'), column) for column in columns]
    table = model._meta.db_table
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {table} ({', '.join(columns)}) "
            f"SELECT {', '.join(values)} FROM {table} WHERE {where}"
        )


def earlier(column: str, shift: timedelta) -> str:
    if connection.vendor == "sqlite":
        return f"date({column}, '-{shift.days} days')"
    return f"{column} - {shift.days}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--times", type=int, default=10)
    copies = range(1, parser.parse_args().times)
    if Transfer.objects.exists():
        raise SystemExit("People trade on this site. Import a corpus into an empty one.")
    first, last, top = Paper.objects.aggregate(
        Min("listed_on"), Max("listed_on"), Max("pk")
    ).values()
    span = timedelta(weeks=(last - first).days // 7 + 1)

    for n in copies:
        day, new_id = earlier("listed_on", n * span), f"paper_id + {n * top}"
        year = f"CAST(CAST(substr(arxiv_id, 1, 2) AS integer) - {n} AS text)"
        with transaction.atomic():
            arxiv_id = f"{year} || substr(arxiv_id, 3)"
            copy_rows(Paper, f"id <= {top}", id=f"id + {n * top}", arxiv_id=arxiv_id, listed_on=day)
            for model in (Authorship, Filing, Mention, Vector):
                copy_rows(model, f"paper_id <= {top}", paper_id=new_id, listed_on=day)
            copy_rows(Listing, f"day >= '{first}'", day=earlier("day", n * span))
            listing = earlier("listing_id", n * span)
            copy_rows(TermCount, f"listing_id >= '{first}'", listing_id=listing)
        print(f"{Paper.objects.count():,} papers", flush=True)

    originals = Paper.objects.filter(pk__lte=top).only(*SOURCE_FIELDS).order_by("pk")
    documents = [build_document(paper) for paper in originals.iterator()]
    for n in copies:
        moved = [d._replace(paper_id=d.paper_id + n * top, day=d.day - n * span) for d in documents]
        for start in range(0, len(moved), BATCH):
            with transaction.atomic():
                current_backend().store(moved[start : start + BATCH])
        print(f"Indexed copy {n}", flush=True)
    Stamp.objects.renew(Stamp.EDITION)
    settle_due()  # Opens the words afresh, on the longer history.


if __name__ == "__main__":
    main()
