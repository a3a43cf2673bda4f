import re
import sys
from importlib.metadata import version
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from rich.progress import BarColumn

from peerrevenue.management.progress import live_display
from tests.commands import run_command
from tests.smtp_server import smtp  # noqa: F401


@pytest.mark.slow
def test_without_a_command_it_lists_our_own(tmp_path):
    ours, everything = (run_command(tmp_path, *words).stdout for words in ([], ["help"]))
    assert re.search(r"^  fetch +Fetch, count and settle all that is due$", ours, re.M)
    assert ("startproject" in ours, "startproject" in everything) == (False, True)


@pytest.mark.slow
def test_the_version_is_ours_and_not_djangos(tmp_path):
    assert run_command(tmp_path, "--version").stdout == f"Peer Revenue {version('peerrevenue')}\n"


def test_a_long_line_leaves_room_for_the_progress_bar(monkeypatch):
    monkeypatch.setattr(sys, "stderr", screen := StringIO())
    for name, value in {"FORCE_COLOR": "1", "TERM": "xterm", "COLUMNS": "80"}.items():
        monkeypatch.setenv(name, value)
    with live_display(1, BarColumn(bar_width=16)) as display:
        display.add_task(f"{'long ' * 20}end", total=1, completed=1)
    assert "━" * 16 in screen.getvalue()
    assert "end" in screen.getvalue()


def send_test_mail(*arguments):
    call_command("sendtestemail", *arguments, stdout=(output := StringIO()))
    return output.getvalue()


def test_a_test_mail_says_what_the_server_did(smtp):  # noqa: F811
    assert f"127.0.0.1:{smtp.port} took it" in send_test_mail("you@example.org")
    assert smtp.recipients == ["you@example.org"]
    smtp.faults["RCPT", "you@example.org"] = "550 No such user"
    with pytest.raises(CommandError, match=r"did not take it: .*No such user"):
        send_test_mail("you@example.org")
    smtp.stop()
    with pytest.raises(CommandError, match="did not take it: Connection refused"):
        send_test_mail("you@example.org")


@pytest.mark.slow
def test_a_test_mail_is_not_said_to_be_sent_without_a_server_or_a_reader(tmp_path):
    assert "it was written to" in run_command(tmp_path, "sendtestemail", "you@example.org").stdout
    assert len(list(tmp_path.glob("mail/*.eml"))) == 1
    assert "nobody to send it to" in run_command(tmp_path, "sendtestemail", "--admins").stderr
