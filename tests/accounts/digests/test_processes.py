"""The real command and the real schedule, each in a process of its own."""

import subprocess
from threading import Event

import pytest

from tests.commands import PROGRAM, environment, run_command, running_site
from tests.smtp_server import MailServer

pytestmark = pytest.mark.slow

NEWS = """
from accounts.identity.users import create_user
from peerrevenue.ops.database import prepare_database
from tests.accounts.digests.helpers import publish, watch

prepare_database()
for name in "ab":
    watch(create_user(f"{name}@example.org", "correct horse battery"), "category", "cs.DC")
publish()
"""


@pytest.fixture
def server():
    with MailServer() as server:
        yield server


def test_the_schedule_carries_on_from_a_killed_sender_without_a_double(tmp_path, server):
    prepared = run_command(tmp_path, "shell", "-c", NEWS)
    assert prepared.returncode == 0, prepared.stderr

    started = Event()
    server.on_mail = lambda address: started.wait() and (sender.kill(), sender.wait())
    variables = environment(tmp_path, EMAIL_URL=server.url)
    with subprocess.Popen([*PROGRAM, "send_digests"], env=variables) as sender:
        started.set()
    assert server.recipients == ["a@example.org"]

    server.on_mail = lambda address: None
    with running_site(tmp_path, EMAIL_URL=server.url) as site:
        site.wait_for("Digests sent: 1")
    assert server.recipients == ["a@example.org", "b@example.org"]
