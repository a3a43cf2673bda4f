"""Import one file of papers, and report what changed."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import partial
from itertools import islice
from typing import IO

from papers.importing.listings import Days, count_days, mark_incomplete
from papers.importing.paper_files import Found, read_papers
from papers.importing.problems import BadFileError, Refusal
from papers.importing.worker_process import work_ahead
from papers.models import DaySource, Paper
from papers.storing.derived import DerivedBySource, derive_all
from papers.storing.ingest import BATCH, source_text_of, store_papers


@dataclass
class Outcome:
    """An import's totals. `error` says why the file was not read to its end."""

    added: int = 0
    updated: int = 0
    unchanged: int = 0
    refused: int = 0
    error: str = ""
    counted_days: list[date] = field(default_factory=list)
    incomplete_days: list[date] = field(default_factory=list)
    # Days that the file states, but that fetching has decided or still owes.
    fetched_days: set[date] = field(default_factory=set)

    @property
    def accepted(self) -> int:
        return self.added + self.updated + self.unchanged


def import_papers(
    stream: IO[bytes],
    on_refusal: Callable[[Refusal], None] = lambda refusal: None,
    progress: Callable[[int], None] = lambda records: None,
) -> Outcome:
    """Store a file's papers and count its days. Call `end_import()` after the last file."""
    run = _Import(on_refusal)
    items = run.read(stream)
    batches = iter(lambda: list(islice(items, BATCH)), [])
    for batch, ready in work_ahead(batches, _make_typesetting_job):
        run.store(batch, ready)
        progress(run.outcome.accepted + run.outcome.refused)
    return run.finish()


def _make_typesetting_job(batch: Sequence[Found | Refusal]) -> Callable[[], DerivedBySource]:
    """Return a job that typesets the batch's new papers, and needs no database."""
    records = [item.record for item in batch if isinstance(item, Found)]
    papers = Paper.objects.filter(arxiv_id__in=[record.arxiv_id for record in records])
    held = set(papers.values_list("arxiv_id", flat=True))
    return partial(derive_all, [source_text_of(r) for r in records if r.arxiv_id not in held])


class _Import:
    def __init__(self, on_refusal: Callable[[Refusal], None]) -> None:
        self.on_refusal = on_refusal
        self.outcome = Outcome()
        self.uncounted: set[date] = set()
        self.stated: set[date] = set()
        self.last_stated: date | None = None
        self.is_day_by_day = True

    def read(self, stream: IO[bytes]) -> Iterator[Found | Refusal]:
        try:
            yield from read_papers(stream)
        except BadFileError as error:
            self.outcome.error = str(error)
        except OSError as error:
            self.outcome.error = f"it cannot be read ({error.strerror})"

    def store(self, batch: Sequence[Found | Refusal], ready: DerivedBySource | None) -> None:
        days = Days.now()
        refusals = [item for item in batch if isinstance(item, Refusal)]
        found = [item for item in batch if isinstance(item, Found)]
        papers = Paper.objects.in_listings().filter(arxiv_id__in=[f.record.arxiv_id for f in found])
        listed = set(papers.values_list("arxiv_id", flat=True))
        lines = {}
        records = []
        for item in found:
            record, day = item.record, item.record.listed_on
            if day > days.latest:
                reason = f"its listing day, {day}, is in the future"
                refusals.append(Refusal(item.line, reason, record.arxiv_id))
                continue
            if record.day_source > DaySource.ESTIMATED:
                self._note_day(day, days)
                # A paper with an estimated day joins no listing, and leaves none that it is in.
                if days.belongs_to_fetching(day) or record.arxiv_id in listed:
                    record = replace(record, day_source=DaySource.ESTIMATED)
            records.append(record)
            lines[id(record)] = item.line

        tally = store_papers(records, ready=ready)
        refusals += [Refusal(lines[id(r)], reason, r.arxiv_id) for r, reason in tally.refused]
        # Asking the database, rather than the tally, also finds what an interrupted run left.
        self.uncounted.update(papers.filter(counted=False).values_list("listed_on", flat=True))
        self.outcome.added += tally.added
        self.outcome.updated += tally.updated
        self.outcome.unchanged += tally.unchanged
        self.outcome.refused += len(refusals)
        for refusal in sorted(refusals, key=lambda refusal: refusal.line):
            self.on_refusal(refusal)

    def finish(self) -> Outcome:
        days = (self.uncounted & self.stated) - self.outcome.fetched_days
        if self.outcome.error:
            # Unless the file goes day by day, the lost part may hold papers of any of them.
            cut = days & {self.last_stated} if self.is_day_by_day else days
            self.outcome.incomplete_days = sorted(cut)
            mark_incomplete(cut)
            days = days - cut
        self.outcome.counted_days = count_days(days)
        return self.outcome

    def _note_day(self, day: date, days: Days) -> None:
        if day != self.last_stated and day in self.stated:
            self.is_day_by_day = False
        self.stated.add(day)
        self.last_stated = day
        if days.belongs_to_fetching(day):
            self.outcome.fetched_days.add(day)
