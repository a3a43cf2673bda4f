from datetime import date, timedelta
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from papers.models import Paper
from peerrevenue.ops import storage
from tests.arxiv_server import new_york
from tests.commands import run_command
from tests.smtp_server import smtp  # noqa: F401

FRIDAY = date(2026, 8, 14)


@pytest.fixture
def doctor(db, arxiv, time_machine):
    """Run it on a Friday, and return its lines by subject. It must exit 1 only after a FAIL."""
    time_machine.move_to(new_york(FRIDAY, 9))
    arxiv.publish(FRIDAY, 3)

    def run():
        output, exits_1 = StringIO(), False
        try:
            call_command("doctor", stdout=output)
        except CommandError:
            exits_1 = True
        assert exits_1 == ("FAIL" in output.getvalue())
        return {line[6:18].strip(): line for line in output.getvalue().splitlines()}

    return run


def failures(lines):
    return {subject for subject, line in lines.items() if line.startswith("FAIL")}


def test_a_new_site_passes_after_one_request_to_each_source(doctor, arxiv):
    lines = doctor()
    assert (len(lines), failures(lines)) == (8, set())
    assert all("Read 3 papers" in lines[source] for source in ("Atom feeds", "OAI-PMH"))
    assert [request.source for request in arxiv.requests] == ["feed", "oai"]
    assert not Paper.objects.exists()


@pytest.mark.parametrize(("days", "level"), [(1, "note"), (3, "FAIL")])
def test_an_empty_feed_fails_only_on_a_listing_day(doctor, time_machine, days, level):
    time_machine.shift(timedelta(days))
    assert doctor()["Atom feeds"].startswith(level)


@pytest.mark.parametrize("status", ["503", "406", "429"])
def test_a_failed_request_shows_its_status_and_is_not_repeated(doctor, arxiv, status):
    arxiv.fail(status, on="oai")
    lines = doctor()
    assert (failures(lines), len(arxiv.requests)) == ({"OAI-PMH"}, 2)
    assert status in lines["OAI-PMH"]


def test_a_reply_that_cannot_be_parsed_fails(doctor, arxiv):
    arxiv.fail("html", on="feed")
    assert failures(doctor()) == {"Atom feeds"}


def test_nothing_more_is_asked_after_a_403(doctor, arxiv):
    arxiv.fail("403", on="feed")
    assert failures(doctor()) == failures(doctor()) == {"Atom feeds", "OAI-PMH"}
    assert len(arxiv.requests) == 1


def test_a_wrong_clock_fails(doctor, arxiv, time_machine):
    arxiv.now = timezone.now()
    time_machine.shift(timedelta(weeks=3))
    assert "3 weeks ahead" in doctor()["Clock"]


def test_a_relay_that_refuses_fails_and_no_mail_is_sent(doctor, smtp, settings):  # noqa: F811
    settings.ADMIN_EMAIL = "operator@example.org"
    assert doctor()["Mail"].startswith("ok")
    smtp.faults["RCPT", settings.ADMIN_EMAIL] = "554 5.7.1 Relay access denied"
    assert "554 5.7.1 Relay access denied" in doctor()["Mail"]
    assert smtp.envelopes == []


def test_a_full_disk_and_absent_services_each_fail(doctor, settings, monkeypatch):
    monkeypatch.setattr(storage, "MIN_FREE_BYTES", 10**18)
    settings.REDIS_URL = "redis://127.0.0.1:1/0"
    settings.SENDS_MAIL, settings.EMAIL_HOST, settings.EMAIL_PORT = True, "127.0.0.1", 1
    assert failures(doctor()) >= {"Disk", "Queue", "Mail"}


@pytest.mark.slow
def test_a_broken_database_fails_and_the_other_checks_still_run(tmp_path):
    (tmp_path / "db.sqlite3").write_text("This is no database. " * 100)
    done = run_command(tmp_path, "doctor")
    assert (done.returncode, len(done.stdout.splitlines())) == (1, 8)
    assert "FAIL  Database" in done.stdout
