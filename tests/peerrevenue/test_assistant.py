"""`peerrevenue mcp`, through the SDK's own client, against a live site."""

import asyncio
import json
import socket
import sys

import pytest
from mcp import Client, StdioServerParameters

from accounts.identity.tokens import issue_token
from accounts.library.saving import save_paper
from peerrevenue.assistant.server import build_server
from tests.accounts.watching.helpers import watch
from tests.commands import PROGRAM, environment, run_command, run_program
from tests.factories import MONDAY, make_listing, make_paper

pytestmark = [pytest.mark.slow, pytest.mark.django_db(transaction=True)]

ZEBRA = "2603.90001"
ABSTRACT = "Zebras graze on $\\alpha$-stable stripes. " + "Herds migrate across savannas. " * 20


def call(server, tool, **arguments):
    """Return a tool's reply, or the text of its error."""

    async def converse():
        async with Client(server) as client:
            return await client.call_tool(tool, arguments)

    result = asyncio.run(converse())
    [content] = result.content
    return content.text if result.is_error else json.loads(content.text)


def ids(reply):
    return [paper["id"] for paper in reply["papers"]]


@pytest.fixture(autouse=True)
def _no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")


@pytest.fixture
def zebra():
    authors = "Ann Lemma, Bo Quux, Cy Prolix and Di Terse"
    return make_paper(
        news=True, arxiv_id=ZEBRA, title="Zebra Crossings", abstract=ABSTRACT, authors=authors
    )


@pytest.fixture
def server(live_server, user):
    return build_server(live_server.url, issue_token(user, "assistant"))


def test_the_command_serves_six_tools_and_sets_up_no_site(live_server, user, zebra, tmp_path):
    settings = {"SITE_URL": f"{live_server.url}/", "PEERREVENUE_TOKEN": issue_token(user, "mcp")}
    env = environment(tmp_path / "unused", **settings)
    del env["DJANGO_SETTINGS_MODULE"]
    command = StdioServerParameters(command=PROGRAM[0], args=[*PROGRAM[1:], "mcp"], env=env)

    async def converse():
        async with Client(command) as client:
            await client.call_tool("save_paper", {"paper": ZEBRA})
            return (await client.list_tools()).tools

    tools = asyncio.run(converse())
    assert [tool.name for tool in tools if not tool.annotations.read_only_hint] == ["save_paper"]
    assert len(tools) == 6
    assert user.saved_papers.get().paper == zebra
    assert not (tmp_path / "unused").exists()


def test_a_search_gives_short_entries_and_a_paper_comes_whole(server, zebra):
    [entry] = call(server, "search_papers", query="zebra giraffe stripes")["papers"]
    assert (entry["id"], entry["authors"]) == (ZEBRA, "Ann Lemma, Bo Quux, Cy Prolix et al.")
    assert len(json.dumps(entry)) < 400
    assert not ids(call(server, "search_papers", query="zebra", until="2020-01-01"))
    paper = call(server, "get_paper", paper=f"https://arxiv.org/pdf/{ZEBRA}v2")
    assert paper["abstract"] == zebra.abstract_text
    assert paper["authors"].endswith("Di Terse")


def test_related_work_trends_and_today_need_only_a_read_only_token(live_server, user, zebra):
    server = build_server(live_server.url, issue_token(user, "assistant", read_only=True))
    other = make_paper(title="Herds", abstract="Zebras migrate.", categories=("q-bio.PE",))
    make_listing(MONDAY, papers=18, agent=5)
    watch(user, "author", "Di Terse")
    assert ids(call(server, "find_related_work", papers=[ZEBRA]))[0] == other.arxiv_id
    assert ids(call(server, "find_related_work", text="stable stripes"))[0] == ZEBRA
    assert call(server, "get_trend", phrase="agents")["rows"] == [["2026-03-01", 20, 5, 25.0]]
    [unread] = call(server, "list_today")["papers"]
    assert "Di Terse" in unread["why"]
    assert "read-only" in call(server, "save_paper", paper=ZEBRA)


def test_saving_adds_to_the_readers_tags_and_note_once(server, user, zebra):
    save_paper(user, zebra, tags=["Thesis"], note="Mine.")
    for note in ("See table 2.", "See table 2.", ""):
        reply = call(server, "save_paper", paper=ZEBRA, tags=["herds", "thesis"], note=note)
        assert (set(reply["tags"]), reply["note"]) == ({"herds", "Thesis"}, "Mine.\n\nSee table 2.")


def test_each_failure_names_its_cause(live_server, server, zebra):
    assert "We do not hold that paper" in call(server, "save_paper", paper="2603.99999")
    assert "is not one arXiv id" in call(server, "get_paper", paper="../me")
    assert "no such archive" in call(server, "search_papers", query="zebra", category="zoo")
    assert "PEERREVENUE_TOKEN" in call(build_server(live_server.url, ""), "list_today")
    assert "Is SITE_URL right" in call(build_server(f"{live_server.url}/x", ""), "list_today")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        stopped = build_server(f"http://127.0.0.1:{deaf.getsockname()[1]}", "")
        assert "cannot be reached" in call(stopped, "list_today")


def test_without_the_extra_it_says_what_to_install(tmp_path):
    code = "import sys; sys.modules['mcp'] = None; from peerrevenue.cli import main; main()"
    result = run_program(tmp_path, [sys.executable, "-c", code, "mcp"])
    assert (result.returncode, result.stdout) == (1, "")
    assert "pip install '.[mcp]'" in result.stderr


def test_a_wrongly_pasted_token_is_named_and_not_shown(tmp_path):
    result = run_command(tmp_path, "mcp", PEERREVENUE_TOKEN="Bearer pr_secret")
    assert "PEERREVENUE_TOKEN is wrong" in result.stderr
    assert "secret" not in result.stderr
