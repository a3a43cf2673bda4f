"""Nobody gets a digest twice, and one that surely failed is sent in the end."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor
from io import StringIO
from threading import Barrier

import pytest
from celery.worker import state
from django.core.management import CommandError, call_command
from django.db import connection

from accounts.digests import sending, tasks
from accounts.digests.moves import Market, MarketPart
from accounts.digests.sending import send_due_digests
from accounts.digests.subscriptions import change_subscription, describe_next_digest
from accounts.identity.users import trust_address
from accounts.mail import smtp as delivery
from accounts.models import Digest, Subscription
from tests.accounts.digests.helpers import TUESDAY, mailed, publish, subscriber

FIRST, SECOND, THIRD = EVERYONE = [f"{name}@example.org" for name in ("a", "b", "c")]


@pytest.fixture
def readers(db):
    readers = [subscriber(address) for address in EVERYONE]
    publish()
    return readers


def statuses():
    return list(Digest.objects.order_by("address", "pk").values_list("status", flat=True))


def test_a_server_that_is_down_is_tried_less_and_less_often(readers, smtp, clock):
    smtp.stop()
    tried_at = []
    for second in range(0, 250, 10):
        if send_due_digests().server_error:
            tried_at.append(second)
        clock.skip(seconds=10)
    assert tried_at == [0, 30, 90, 210]
    assert "Connection refused" in Digest.objects.get(status="failed", attempt=4).error

    smtp.start()
    clock.skip(minutes=15)
    send_due_digests()
    assert smtp.recipients == EVERYONE
    assert statuses() == ["sent"] * 3


@pytest.mark.parametrize(
    ("step", "reply"), [("RCPT", "451 Later"), ("RCPT", "drop"), ("DATA", "452 No room")]
)
def test_a_passing_failure_holds_up_nobody_and_is_retried(readers, smtp, clock, step, reply):
    smtp.faults[step, SECOND] = reply
    assert send_due_digests().failed == 1
    smtp.faults.clear()
    send_due_digests()
    assert smtp.recipients == [FIRST, THIRD]
    clock.skip(minutes=1)
    send_due_digests()
    assert smtp.recipients == [FIRST, THIRD, SECOND]
    assert mailed(smtp)[2] == mailed(smtp)[0]
    assert not Subscription.objects.exclude(trouble="").exists()


@pytest.mark.slow
def test_a_refused_address_is_not_hammered_and_loses_nothing(readers, smtp, clock):
    smtp.faults["RCPT", FIRST] = "550 No such user"
    for _ in range(14 * 4):
        send_due_digests(retry=True)
        clock.skip(hours=6)
    assert smtp.recipients == [SECOND, THIRD]
    assert smtp.attempts.count(FIRST) == 5
    assert Digest.objects.get(address=FIRST).error == "The server answered: 550 No such user"

    readers[0].email = "mended@example.org"
    trust_address(readers[0])
    send_due_digests()
    assert smtp.recipients[2:] == ["mended@example.org"]
    assert mailed(smtp)[2] == mailed(smtp)[0]


@pytest.mark.slow
@pytest.mark.parametrize(
    "reply",
    [
        "554 5.7.1 <a@example.org>: Relay access denied",
        "454 4.7.1 Relay access denied",
        "550 relay not permitted",
        "530 5.7.0 Authentication required",
        "553 5.1.8 Domain of sender address does not exist",
    ],
)
def test_a_relay_that_refuses_everyone_is_not_blamed_on_readers(readers, smtp, clock, reply):
    smtp.faults = {("RCPT", address): reply for address in EVERYONE}
    for _ in range(8):
        assert send_due_digests().failed == 3
        clock.skip(minutes=15)
    assert "Our mail server" in describe_next_digest(readers[0], readers[0].subscription).reason
    smtp.faults.clear()
    send_due_digests()
    assert smtp.recipients == EVERYONE


@pytest.mark.parametrize(
    "reply", ["550 5.1.1 User unknown in relay recipient table", "550 No <relay@example.org> here"]
)
def test_an_unknown_mailbox_is_not_blamed_on_the_relay(readers, smtp, reply):
    smtp.faults["RCPT", FIRST] = reply
    send_due_digests()
    assert Subscription.objects.get(user=readers[0]).trouble == "refused"


def test_many_refusals_to_relay_pause_the_sweep_but_starve_nobody(
    readers, smtp, clock, monkeypatch
):
    monkeypatch.setattr(sending, "RELAY_REFUSALS", 2)
    smtp.faults = {("RCPT", address): "554 5.7.1 Access denied" for address in (FIRST, SECOND)}
    assert "554 5.7.1" in send_due_digests().server_error
    assert smtp.attempts == [FIRST, SECOND]
    clock.skip(seconds=31)
    send_due_digests()
    assert smtp.recipients == [THIRD]


def test_a_mail_that_may_have_gone_is_never_sent_again(readers, smtp, clock):
    smtp.faults["DATA", FIRST] = smtp.DROP
    assert send_due_digests().unknown == 1
    smtp.faults.clear()
    clock.skip(days=1)
    send_due_digests(everyone=True)
    assert smtp.recipients == EVERYONE
    assert statuses() == ["unknown", "sent", "sent"]
    tuesday = publish(TUESDAY)
    send_due_digests()
    assert mailed(smtp)[3:] == [tuesday] * 3


def test_a_sender_that_dies_in_mid_send_causes_no_double(readers, smtp, clock, monkeypatch):
    send_content = delivery._send_content

    def send_and_die(*arguments):
        send_content(*arguments)
        raise SystemExit

    with monkeypatch.context() as patch:
        patch.setattr(delivery, "_send_content", send_and_die)
        with pytest.raises(SystemExit):
            send_due_digests()
    send_due_digests(everyone=True)
    assert statuses() == ["sending", "sent", "sent"]
    clock.skip(minutes=11)
    send_due_digests(everyone=True)
    assert statuses() == ["unknown", "sent", "sent"]
    assert smtp.recipients == EVERYONE


def test_a_mail_is_written_while_the_server_has_the_one_before(readers, smtp, monkeypatch):
    seen, report = [], Market.report
    monkeypatch.setattr(Market, "report", lambda *a: seen.append(statuses()) or report(*a))
    send_due_digests()
    assert seen == [[], ["sending"], ["sent", "sending"]]
    assert statuses() == ["sent"] * 3


def test_a_server_that_limits_each_connection_costs_no_mail(readers, smtp):
    smtp.mails_per_connection = 2
    assert send_due_digests().sent == 3
    assert smtp.connections == 2


@pytest.mark.slow
@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("everyone", [False, True])
def test_two_senders_at_once_send_each_digest_once(smtp, monkeypatch, everyone):
    addresses = [subscriber().email for _ in range(12)]
    publish()
    load_accounts, both_have_read = sending.load_accounts, Barrier(2, timeout=30)

    def load_together(readers):
        both_have_read.wait()
        return load_accounts(readers)

    def send(_):
        try:
            return send_due_digests(everyone=everyone)
        finally:
            connection.close()

    monkeypatch.setattr(sending, "load_accounts", load_together)
    with ThreadPoolExecutor(2) as pool:
        assert [report.seen for report in pool.map(send, range(2))] == [12, 12]
    assert sorted(smtp.recipients) == sorted(addresses)


def test_a_reader_who_unsubscribes_during_a_sweep_gets_nothing(readers, smtp):
    send_due_digests(progress=lambda report: change_subscription(readers[1], frequency="off"))
    assert smtp.recipients == [FIRST, THIRD]


def test_a_digest_that_cannot_be_written_holds_up_nobody(readers, smtp, monkeypatch):
    monkeypatch.setattr(
        Market, "report", lambda _, r, __: MarketPart() if r.user != readers[0] else 1 / 0
    )
    send_due_digests()
    assert smtp.recipients == [SECOND, THIRD]
    assert Digest.objects.get(status="failed").error.endswith("(ZeroDivisionError).")


def test_the_task_stops_between_mails_when_its_worker_is_ending(readers, smtp, monkeypatch):
    smtp.on_mail = lambda address: monkeypatch.setattr(state, "should_stop", 0)
    tasks.send_digests()
    assert statuses() == ["sent"]


def test_a_long_sweep_goes_in_stints(readers, smtp, monkeypatch):
    monkeypatch.setattr(tasks, "STINT_SECONDS", 0)
    monkeypatch.setattr(tasks.send_digests, "delay", tasks.send_digests)
    tasks.send_digests()
    assert (smtp.recipients, smtp.connections) == (EVERYONE, 3)


def test_the_command_names_a_failure_and_retries_it_at_once(readers, smtp):
    smtp.stop()
    with pytest.raises(CommandError, match=f"mail server at 127.0.0.1:{smtp.port}.*refused"):
        call_command("send_digests", "--now", verbosity=0)
    smtp.start()
    call_command("send_digests", stdout=(output := StringIO()))
    assert output.getvalue() == "Digests sent: 3.\n"


def test_the_command_finishes_the_mail_in_hand_when_asked_to_end(readers, smtp):
    smtp.on_mail = lambda address: os.kill(os.getpid(), signal.SIGTERM)
    with pytest.raises(CommandError, match="Interrupted"):
        call_command("send_digests", verbosity=0)
    assert statuses() == ["sent"]
