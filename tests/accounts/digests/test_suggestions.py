import pytest
from django.utils import timezone

from accounts.digests.sending import send_due_digests
from accounts.groups.agenda import suggest
from accounts.groups.membership import create_group, join_group
from accounts.models import Digest, Membership, Suggestion
from tests.accounts.digests.helpers import TUESDAY, WEDNESDAY, html_of, plain_of, publish
from tests.factories import make_paper, make_user


@pytest.mark.slow
def test_a_suggestion_rides_in_the_next_digest_once_and_causes_none(user, smtp, clock):
    def send():
        send_due_digests(everyone=True)
        # A model's default does not follow the tests' clock.
        Digest.objects.filter(created_at__gt=timezone.now()).update(created_at=timezone.now())
        clock.skip(days=1)

    owner = create_group(make_user(handle="ann"), "Toy Lab")
    join_group(user, owner.group.invite_code)
    Membership.objects.update(joined_at=timezone.now())
    publish()
    send()
    suggest(owner, make_paper(title="Zebras"), "<b>For $x^2$</b>")
    Suggestion.objects.update(created_at=timezone.now())
    send()
    assert len(smtp.messages) == 1

    for day in (TUESDAY, WEDNESDAY):
        publish(day)
        send()

    line = "* Zebras\nToy Lab · from ann\n“<b>For x²</b>”"
    assert [line in plain_of(message) for message in smtp.messages] == [False, True, False]
    assert "&lt;b&gt;For x²" in html_of(smtp.messages[1])
