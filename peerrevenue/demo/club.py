"""Invent the demo's journal club, with an agenda, votes, comments and a paper that it discussed."""

from datetime import date, time, timedelta

from django.utils import timezone

from accounts.groups import agenda
from accounts.groups.membership import create_group, join_group
from accounts.models import User
from accounts.models.digests import Weekday
from peerrevenue.demo.traders import address_of, find_or_invent
from peerrevenue.demo.visitor import find_papers, find_visitor

NAME = "The invented systems lab"
OWNER = "demo-postdoc"
MEMBERS = ("demo-momentum", "demo-contrarian", "demo-bear")
# Words of a title in cs.DC, why it is suggested, and how many vote for it. The last was discussed.
SUGGESTIONS = (
    ("agent", "This is the problem that we had last month.", 3),
    ("consensus", "A short paper, and the proof looks readable.", 2),
    ("federated", "Close to what we tried last spring.", 1),
    ("storage", "The baseline that reviewers keep asking for.", 4),
)
AGE = timedelta(days=10)  # Of the club, and of all but the first suggestion, which Today shows.
COMMENT = r"Does the gain survive when $n \gg 10^3$? They stop just short of it."


def club_exists() -> bool:
    """Tell whether the club has been invented, whatever the visitor has since done with it."""
    return User.objects.filter(email=address_of(OWNER)).exists()


def start_club(today: date) -> None:
    """Start the club, with the visitor in it. Call it in a transaction."""
    owner = create_group(find_or_invent(OWNER)[0], NAME)
    group = owner.group
    group.meeting_weekday, group.meeting_time = Weekday.THURSDAY, time(12, 30)
    group.save()
    join_group(find_visitor(), group.invite_code)
    joined = [join_group(find_or_invent(handle)[0], group.invite_code) for handle in MEMBERS]
    members = [owner, *filter(None, joined)]
    group.members.update(joined_at=timezone.now() - AGE)
    for member, (words, reason, votes) in zip(members, SUGGESTIONS, strict=True):
        age = timedelta() if member == owner else AGE
        for paper in find_papers("cs.DC", words, before=today - age)[:1]:
            agenda.suggest(member, paper, reason)
            group.suggestions.filter(paper=paper).update(created_at=timezone.now() - age)
            suggestion = group.suggestions.get(paper=paper)
            for voter in members[:votes]:
                agenda.set_vote(voter, suggestion, wanted=True)
            if member == owner:
                agenda.set_presenting(owner, suggestion, wanted=True)
                agenda.add_comment(members[1], suggestion, COMMENT)
            agenda.set_discussed(member, suggestion, wanted=member == members[-1])
