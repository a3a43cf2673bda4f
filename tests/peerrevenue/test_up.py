import signal
import socket
from datetime import timedelta

import httpx
import pytest
from django.utils import timezone

from papers.arxiv import calendar
from tests.commands import run_command, running_site
from tests.pages import links, select, text_of, texts

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_the_site_answers_while_arxiv_hangs_and_stops_cleanly(tmp_path, arxiv, stop):
    arxiv.fail("hang")
    with running_site(tmp_path, ARXIV_FETCH="on", **arxiv.environment) as site:
        site.wait_for("create_user you@example.org --staff")
        site.wait_for("Ctrl-C stops it.\n.")
        page = httpx.get(site.url).text
        assert "No papers yet" in text_of(page)
        assert select(page, "progress")
        site.process.send_signal(stop)
        assert site.process.wait(20) == 0
        site.wait_for("Stopped.")
        assert "Traceback" not in site.output


def test_the_first_run_fetches_back_fills_and_opens_words_by_itself(tmp_path, arxiv):
    today = timezone.now().date()
    for day in calendar.listing_days(today - timedelta(45), today + timedelta(1)):
        arxiv.publish(day, [{"abstract": "An agent."}, {}])
    with running_site(tmp_path, ARXIV_FETCH="on", **arxiv.environment) as site:
        site.wait_for("(?s)Back-filling.*Words opened for trading: 1")
        assert httpx.get(f"{site.url}/api/v1/words/agent").json()["price"].startswith("500")
        assert "/words/agent/" in links(httpx.get(f"{site.url}/papers/cs.DC/"))


def test_without_a_network_the_terminal_and_the_page_name_the_demo(tmp_path):
    with running_site(tmp_path, ARXIV_FETCH="on") as site:
        site.wait_for("arXiv cannot be reached.*--demo")
        page = httpx.get(site.url).text
    assert "arXiv cannot be reached" in text_of(page)
    assert "--demo" in texts(page, "code")


def test_a_port_in_use_gets_a_remedy(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = run_command(tmp_path, "up", "--port", port)
    assert result.returncode == 1
    assert f"Port {port} is in use" in result.stderr
    assert f"--port {port + 1}" in result.stderr
