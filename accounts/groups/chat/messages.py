"""Write chat messages, in the part of Slack's format that all four services read."""

import html
from collections.abc import Iterable
from datetime import date, datetime

from django.conf import settings
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.utils.text import Truncator

from accounts.groups.watches import choose_best
from accounts.models import ReadingGroup, Suggestion
from papers.arxiv.calendar import spell_day
from papers.models import Paper

MAX_LENGTH = 1900  # Discord takes 2,000 characters, the fewest of the four.
MOST_PAPERS = 5
LONGEST_TEXT = 150

# Slack mentions only inside angle brackets, but the others act on a bare @, unless a zero-width
# space follows it. They also read Markdown, whose marks are swapped for ones that look alike.
_HARMLESS = str.maketrans(
    {
        "@": "@\N{ZERO WIDTH SPACE}",
        "[": "\N{FULLWIDTH LEFT SQUARE BRACKET}",
        "]": "\N{FULLWIDTH RIGHT SQUARE BRACKET}",
        "|": "\N{DIVIDES}",
        "*": "\N{ASTERISK OPERATOR}",
        "`": "\N{MODIFIER LETTER GRAVE ACCENT}",
    }
)


def escape(text: str) -> str:
    """Make text one short line that can mention nobody, and can neither open nor close a link."""
    line = Truncator(" ".join(text.split())).chars(LONGEST_TEXT)
    return html.escape(line, quote=False).translate(_HARMLESS)


def write_test(group: ReadingGroup) -> str:
    link = _link(group.get_absolute_url(), group.name)
    return f"This is a test from Peer Revenue. New papers and agendas for {link} will come here."


def write_best_papers(group: ReadingGroup, day: date) -> str:
    """Write the day's best papers for a group's watches, or nothing if they bring none."""
    best = dict(list(choose_best(group, day).items())[:MOST_PAPERS])
    papers = Paper.objects.in_bulk(best)
    lines = [
        f"{_link(papers[pk].get_absolute_url(), papers[pk].title_text)} · {escape(why)}"
        for pk, why in best.items()
    ]
    link = _link(reverse("group-watches", args=[group.pk]), group.name)
    return _fit(f"The best papers of {spell_day(day)} for {link}:", lines) if lines else ""


def write_agenda(group: ReadingGroup, meeting: datetime) -> str:
    top = group.suggestions.agenda().prefetch_related("paper")[:MOST_PAPERS]
    link = _link(group.get_absolute_url(), group.name)
    when = f"{spell_day(meeting.date())} at {meeting:%H:%M} ({group.time_zone})"
    return _fit(f"{link} meets on {when}. At the top of the agenda:", map(_describe, top))


def _describe(suggestion: Suggestion) -> str:
    parts = [
        _link(suggestion.get_absolute_url(), suggestion.paper.title_text),
        f"{suggestion.vote_count} vote{pluralize(suggestion.vote_count)}",
    ]
    if suggestion.presenter:
        parts.append(f"{escape(suggestion.presenter.handle)} presents")
    return " · ".join(parts)


def _link(path: str, text: str) -> str:
    return f"<{settings.SITE_URL}{path}|{escape(text) or 'Untitled'}>"


def _fit(heading: str, lines: Iterable[str]) -> str:
    """Number the lines under a heading, for as long as they fit in one message."""
    text = heading
    for number, line in enumerate(lines, start=1):
        longer = f"{text}\n{number}. {line}"
        if len(longer) > MAX_LENGTH:
            break
        text = longer
    return text
