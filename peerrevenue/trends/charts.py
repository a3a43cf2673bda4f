"""Read a chart's address, and count and lay out its lines."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple
from urllib.parse import urlencode

from django import forms
from django.utils.dateformat import format as format_date

from markets.display.charts import Chart, Series, draw_chart
from papers.arxiv.calendar import next_listing_day
from papers.search import MAX_LENGTH
from papers.trends.counts import History, Point, Step, gather
from papers.trends.summary import Summary, summarise
from papers.trends.topics import Field, Topic, read_field, read_topic, read_topics
from papers.views.queries import DayField

# Fewer listings than this make too few weeks for a line.
WEEKLY_FROM = 30
# Another spelling is offered if it has this share of a phrase's papers.
NOTABLE_SPELLING = 0.05


class TrendForm(forms.Form):
    q = forms.CharField(required=False)
    category = forms.CharField(required=False, max_length=MAX_LENGTH)
    by = forms.ChoiceField(
        choices=Step.choices,
        required=False,
        error_messages={"invalid_choice": "Chart it by listing, week or month."},
    )
    at = DayField(required=False)

    def clean_q(self) -> list[Topic]:
        return read_topics(self.cleaned_data["q"])

    def clean_category(self) -> Field:
        return read_field(self.cleaned_data["category"])


@dataclass(frozen=True)
class Line:
    topic: Topic
    points: list[Point]
    summary: Summary


class Cell(NamedTuple):
    topic: Topic
    text: str
    url: str


class Row(NamedTuple):
    label: str
    cells: list[Cell]


class Spelling(NamedTuple):
    text: str
    papers: int
    query: str  # Of the same chart, with both spellings counted as one line.


class Trend:
    """Up to five topics in one field. It has no lines if that field has no papers."""

    def __init__(self, topics: list[Topic], field: Field, step: str = "") -> None:
        self.topics, self.field, self.history = topics, field, History()
        counts = [self.history.count(topic, field) for topic in topics]
        self.step = Step(step or (Step.WEEK if len(counts[0]) >= WEEKLY_FROM else Step.LISTING))
        self.lines = [
            Line(topic, gather(listings, self.step), summarise(listings))
            for topic, listings in zip(topics, counts, strict=True)
            if listings
        ]

    @property
    def title(self) -> str:
        return ", ".join(topic.text for topic in self.topics)

    @property
    def sentence(self) -> str:
        first = self.lines[0]
        return first.summary.sentence(first.topic, self.field, by_name=len(self.lines) > 1)

    @property
    def is_unfinished(self) -> bool:
        """Say whether the last point's week or month has more listings to come."""
        last = self.lines[0].points[-1]
        return self.step.start_of(next_listing_day(last.end)) == last.start

    @property
    def query(self) -> str:
        """Return the query string that gives this same chart to anyone."""
        return self._write_query(self.title)

    @property
    def date_format(self) -> str:
        return {"listing": "D j M Y", "week": "j M Y", "month": "F Y"}[self.step]

    @cached_property
    def table(self) -> list[Row]:
        """List the counts behind the chart, newest first, each with the address of its papers."""
        columns = [self._list_cells(line) for line in self.lines]
        labels = [format_date(point.start, self.date_format) for point in self.lines[0].points]
        return [Row(label, cells) for label, *cells in zip(labels, *columns, strict=True)][::-1]

    @cached_property
    def chart(self) -> Chart | None:
        """Lay out every line's band, and then every line."""
        bands, lines = [], []
        for number, line in enumerate(self.lines, 1):
            lows, highs = zip(*(point.band for point in line.points), strict=True)
            bands.append(Series(f"band word-{number}", highs, floor=lows))
            lines.append(Series(f"word-{number}", [point.percent for point in line.points]))
        days = [point.start for point in self.lines[0].points]
        return draw_chart(days, bands + lines, as_share=True)

    def find_other_spelling(self, line: Line) -> Spelling | None:
        """Find the "flashattention" that a line for "flash attention" leaves out, if it matters."""
        if not (text := line.topic.other_spelling):
            return None
        papers = Point.total(self.history.count(read_topic(text), self.field)).mentions
        if papers <= NOTABLE_SPELLING * Point.total(line.points).mentions:
            return None
        both = f'{line.topic.as_search} OR "{text}"'
        topics = [both if topic == line.topic else topic.text for topic in self.topics]
        return Spelling(text, papers, self._write_query(", ".join(topics)))

    def _write_query(self, text: str) -> str:
        asked = {"q": text, "category": self.field.code, "by": self.step.value}
        return urlencode({name: value for name, value in asked.items() if value})

    def _list_cells(self, line: Line) -> list[Cell]:
        url = f"?{self.query}"
        if line is not self.lines[0]:
            url += f"&{urlencode({'of': line.topic.text})}"
        return [
            Cell(
                line.topic,
                f"{point.mentions:,} of {point.papers:,} ({point.percent:.2f}%)",
                f"{url}&at={point.start}#papers",
            )
            for point in line.points
        ]
