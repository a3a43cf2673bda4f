"""The week in which the fetching tests take place, and a site to play it on."""

from collections import defaultdict
from datetime import date, timedelta

from papers.arxiv import calendar
from papers.models import Listing, Paper
from peerrevenue.pipeline import advance
from tests.arxiv_server import new_york

MON, TUE, WED, THU, FRI, SAT, SUN, NEXT_MON = (date(2026, 2, 9) + timedelta(n) for n in range(8))


class Site:
    def __init__(self, arxiv, clock):
        self.arxiv = arxiv
        self._clock = clock

    def at(self, day, hour, minute=0):
        """Move the clock, in New York time."""
        self._clock.move_to(new_york(day, hour, minute).timestamp())
        return self

    def publish(self, first, last, papers=3):
        return {day: self.arxiv.publish(day, papers) for day in calendar.listing_days(first, last)}

    def begin(self, day=TUE):
        """Back-fill a day and the one before it."""
        self.ids = self.publish(day - timedelta(7), day, [{"abstract": "An agent."}, {}, {}])
        assert not self.at(day, 13).fetch(days=1).error
        self.arxiv.requests.clear()

    def sweep(self):
        """What the schedule does every minute."""
        return advance()

    def fetch(self, days=None):
        """What the command does."""
        return advance(by_hand=True, days=days)

    def listing(self, day):
        return Listing.objects.get(day=day)

    def status(self, day):
        return self.listing(day).status

    def stored(self):
        days = defaultdict(set)
        for day, arxiv_id in Paper.objects.in_listings().values_list("listed_on", "arxiv_id"):
            days[day].add(arxiv_id)
        return dict(days)

    def assert_has_everything(self, since=MON):
        assert self.stored() == {d: ids for d, ids in self.arxiv.truth().items() if d >= since}
