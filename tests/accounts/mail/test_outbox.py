"""No request talks to the mail server, and its page says truly how far the mail has got."""

from datetime import timedelta
from zipfile import ZipFile

import pytest
from django.contrib import admin
from django.core.management import call_command
from django.test import Client
from django.utils import timezone

from accounts.identity.users import delete_account
from accounts.mail import tasks
from accounts.mail.outbox import send_queued_mail
from accounts.mail.smtp import SmtpConnection
from accounts.models import QueuedMail
from accounts.profile.export import export_account
from tests.accounts.entrance import sign_in, sign_up
from tests.factories import PASSWORD, make_user
from tests.pages import texts

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("with_smtp")]

ANN = "ann@example.org"


def progress(client, path="/accounts/confirm-email/"):
    return texts(client.get(path), "#link-progress")[0]


def ask_for_reset(email):
    (client := Client()).post("/accounts/password/reset/", {"email": email})
    return client


def test_a_request_only_queues_its_mail_and_wakes_the_task(
    client, smtp, monkeypatch, django_capture_on_commit_callbacks
):
    monkeypatch.setattr(tasks.send_queued_mail, "delay", lambda: tasks.send_queued_mail())
    with django_capture_on_commit_callbacks(execute=True):
        sign_up(client)
        assert smtp.connections == 0
        assert "We are sending" in progress(client)
    assert progress(client) == f"We have sent a link to {ANN}."
    assert smtp.recipients == [ANN]
    assert not QueuedMail.objects.exists()


@pytest.mark.parametrize("fault", ["down", "451 Later", "554 5.7.1 Relay access denied"])
def test_mail_goes_within_a_minute_of_the_server_being_mended(client, smtp, time_machine, fault):
    if fault == "down":
        smtp.stop()
    smtp.faults["RCPT", ANN] = fault
    sign_up(client)
    for _ in range(8):
        send_queued_mail()
        time_machine.move_to(timezone.now() + timedelta(minutes=1))
    assert "We will keep trying" in progress(client)
    if fault == "down":
        smtp.start()
    smtp.faults.clear()
    call_command("send_digests", verbosity=0)
    assert smtp.recipients == [ANN]


def test_a_server_that_is_down_is_tried_once_for_all_the_mail(smtp, caplog):
    smtp.stop()
    for _ in range(3):
        ask_for_reset(make_user().email)
    send_queued_mail()
    assert caplog.text.count("was not sent") == 1
    assert [mail.failures for mail in QueuedMail.objects.all()] == [1, 1, 1]


def test_a_second_sender_leaves_the_mail_in_hand_alone(client, smtp, monkeypatch):
    sign_up(client)
    send = SmtpConnection.send
    monkeypatch.setattr(SmtpConnection, "send", lambda *given: send_queued_mail() or send(*given))
    send_queued_mail()
    assert smtp.recipients == [ANN]


def test_a_refused_address_is_named_and_its_link_is_dropped(client, smtp, time_machine):
    smtp.faults["RCPT", ANN] = "550 5.1.1 No such user"
    sign_up(client)
    send_queued_mail()
    assert f"refused {ANN}" in progress(client)
    assert QueuedMail.objects.get().body == ""
    time_machine.move_to(timezone.now() + timedelta(days=4))
    send_queued_mail()
    assert (smtp.attempts, QueuedMail.objects.count()) == ([ANN], 0)


def test_mail_queued_under_a_clock_that_was_ahead_still_goes(client, smtp):
    sign_up(client)
    QueuedMail.objects.update(due_at=timezone.now() + timedelta(weeks=3))
    send_queued_mail()
    assert smtp.recipients == [ANN]


def test_progress_does_not_show_whether_an_address_has_an_account(user, smtp):
    clients = {email: ask_for_reset(email) for email in (user.email, "nobody@example.org")}

    def what_all_see():
        path = "/accounts/password/reset/done/"
        [text] = {progress(client, path).replace(email, "") for email, client in clients.items()}
        return text

    assert "We are sending" in what_all_see()
    smtp.stop()
    send_queued_mail()
    assert "keep trying" in what_all_see()
    smtp.start()
    QueuedMail.objects.update(due_at=timezone.now())
    send_queued_mail()
    assert "We have sent" in what_all_see()
    assert smtp.attempts == [user.email]


def test_a_link_that_the_rate_limit_held_back_is_not_said_to_be_sent(client, reader, user):
    sign_up(visitor := Client())
    sign_in(visitor, ANN)
    assert "No new link was sent" in progress(visitor)
    form = {"email": "new@example.org", "password": PASSWORD, "action_add": ""}
    reader.post("/accounts/email/", form)
    reader.post("/accounts/email/", {"email": "new@example.org", "action_send": ""})
    page = reader.get("/accounts/email/")
    assert "No new link was sent" in page.text
    assert "have sent" not in page.text
    assert QueuedMail.objects.count() == 2


@pytest.mark.django_db(transaction=True)
def test_a_queued_link_is_in_no_export_backup_or_admin_page_and_goes_with_its_account(
    user, tmp_path
):
    ask_for_reset(user.email)
    secret = "/reset/key/"
    assert secret in QueuedMail.objects.get().body
    assert export_account(user)["queued_mail"][0]["address"] == user.email
    assert secret not in str(export_account(user))
    call_command("backup", tmp_path / "site.zip", verbosity=0)
    with ZipFile(tmp_path / "site.zip") as backup:
        assert not any(secret.encode() in backup.read(name) for name in backup.namelist())
    assert not admin.site.is_registered(QueuedMail)
    delete_account(user)
    assert not QueuedMail.objects.exists()
