import logging
import re
from datetime import UTC, datetime, time, timedelta

import pytest
from django.core.exceptions import ValidationError
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from accounts.groups.chat import messages, posting, webhooks
from accounts.groups.chat.posting import send_due_posts
from accounts.models import ReadingGroup, Webhook
from papers.storing.counting import count_listing
from tests.chat_server import SECRET, ChatServer
from tests.factories import MONDAY, make_listing, make_paper
from tests.pages import one, text_of


@pytest.fixture
def skip(monkeypatch):
    """Stops the clock on Monday morning, and moves it on when called."""
    now = [datetime(2026, 3, 2, 6, tzinfo=UTC)]
    monkeypatch.setattr(timezone, "now", lambda: now[-1])
    return lambda **span: now.append(now[-1] + timedelta(**span))


@pytest.fixture
def owner(skip, ann, group, chat):
    """Her group watches cs.DC, and posts to `chat`."""
    ann.post("watches", kind="category", value="cs.DC")
    ann.post("chat", address=chat.url)
    return ann


def outcome(owner):
    return text_of(one(owner.get("chat/"), "#outcome"))


def test_each_listings_best_papers_are_posted_once_it_is_complete(owner, chat):
    make_paper(title="Zebras")
    make_paper(title="Elsewhere", categories=("math.CO",))
    send_due_posts()
    assert chat.texts == []
    count_listing(MONDAY)
    send_due_posts()
    owner.post("chat", address=chat.url + "new")
    send_due_posts()
    [text] = chat.texts
    assert re.fullmatch(r"The best papers of Monday 2 March .*\n1\. <\S+\|Zebras> · In .*", text)
    make_listing(MONDAY + timedelta(1))
    send_due_posts()
    assert len(chat.texts[1].splitlines()) == 6
    assert "Papers of Tuesday 3 March. Delivered." in outcome(owner)


def test_the_agenda_is_posted_once_in_the_day_before_each_meeting(owner, chat, skip):
    ReadingGroup.objects.update(meeting_weekday=1, meeting_time=time(15))
    owner.suggest(paper := make_paper(title="Zebras"))
    owner.post("present", paper=paper.arxiv_id)
    counts = []
    for hours in (8, 2, 1, 24, 6 * 24):
        skip(hours=hours)
        send_due_posts()
        counts.append(len(chat.texts))
    assert counts == [0, 1, 1, 1, 2]
    assert "Tuesday 3 March at 15:00 (UTC)" in chat.texts[0]
    assert "|Zebras> · 0 votes · ann presents" in chat.texts[0]


def test_a_test_is_sent_in_the_background_and_the_address_is_never_shown(owner, chat, caplog):
    caplog.set_level(logging.INFO)
    for _ in range(2):
        page = owner.post("chat", test="on")
    assert ("waiting" in text_of(page), chat.texts) == (True, [])
    send_due_posts()
    send_due_posts()
    assert len(chat.texts) == 1
    assert "Test. Delivered." in outcome(owner)
    refused = owner.post("chat", address=f"https://chat.invalid/{SECRET}")
    assert "posts only to" in text_of(refused)
    export = owner.client.get("/api/v1/me/export")
    assert SECRET not in page.text + refused.text + export.text + caplog.text


@pytest.mark.parametrize(
    ("status", "said", "requests"),
    [
        (429, "busy (429). It will be tried again", 2),
        (503, "busy (503). It will be tried again", 2),
        (404, "refused it (404)", 1),
        (307, "a redirect (307)", 1),
        (500, "may not have arrived", 1),
        (None, "may not have arrived", 1),
    ],
)
def test_a_post_is_tried_again_only_if_it_surely_failed(owner, chat, skip, status, said, requests):
    make_listing(MONDAY, papers=1)
    chat.statuses.append(status)
    send_due_posts()
    send_due_posts()
    assert (len(chat.texts), said in outcome(owner)) == (1, True)
    for _ in range(2):
        skip(minutes=6)
        send_due_posts()
    assert len(chat.texts) == requests


def test_a_chat_that_is_down_is_reported(owner, settings):
    with ChatServer() as stopped:
        settings.WEBHOOK_HOSTS = [stopped.host]
        owner.post("chat", address=stopped.url)
    make_listing(MONDAY, papers=1)
    send_due_posts()
    assert "could not be reached. It will be tried again" in outcome(owner)


def test_a_second_sender_finds_the_post_claimed(owner, chat, monkeypatch):
    make_listing(MONDAY, papers=1)
    write = messages.write_best_papers

    def write_while_another_sends(*arguments):
        monkeypatch.setattr(messages, "write_best_papers", write)
        posting.send_due_posts()
        return write(*arguments)

    monkeypatch.setattr(messages, "write_best_papers", write_while_another_sends)
    send_due_posts()
    assert len(chat.texts) == 1


def test_a_host_that_is_no_longer_allowed_gets_nothing(owner, chat, settings):
    owner.post("chat", test="on")
    settings.WEBHOOK_HOSTS = []
    send_due_posts()
    assert (chat.texts, "no longer posts" in outcome(owner)) == ([], True)


@pytest.mark.parametrize(
    "address",
    [
        "http://chat.invalid/x",
        "https://chat.invalid:8443/x",
        "https://chat.invalid:0/x",
        "https://chat.invalid.other.invalid/x",
        "https://sub.chat.invalid/x",
        "https://chat.invalid@other.invalid/x",
        "https://name@chat.invalid/x",
        "https://other.invalid#chat.invalid",
        "https://lab.invalid/x",
        "ftp://lab.invalid:8065/x",
        "https://chat.invalid/\0",
        "https://xn--/",
        "https://chat.invalid/" + "x" * 1000,
        "chat.invalid/x",
        "",
    ],
)
def test_an_address_must_name_an_allowed_host_exactly(settings, address):
    settings.WEBHOOK_HOSTS = ["chat.invalid", "lab.invalid:8065"]
    assert webhooks.check_address("https://CHAT.invalid:443/x").host == "chat.invalid"
    assert webhooks.check_address("http://lab.invalid:8065/x").port == 8065
    with pytest.raises(ValidationError):
        webhooks.check_address(address)


@pytest.mark.parametrize("ending", ["", "/", "/slack"])
def test_discords_address_is_stored_with_its_slack_ending(group, ending):
    webhooks.set_webhook(group, f" https://discord.com/api/webhooks/1/x{ending}?thread_id=2 ")
    assert Webhook.objects.get().address.endswith("/webhooks/1/x/slack?thread_id=2")


@pytest.mark.parametrize("code", ["%3F", "%23", "%0A", "%2F"])
def test_discords_address_keeps_its_percent_codes(group, code):
    webhooks.set_webhook(group, f"https://discord.com/api/webhooks/1/x{code}y")
    assert Webhook.objects.get().address.endswith(f"/1/x{code}y/slack")


MARKS = ["<!channel>", "@everyone", "@**all**", "<@1>", "](http://x)", "|", "\n", "&lt;", "`", "a"]


@given(st.lists(st.sampled_from(MARKS)).map("".join))
def test_escaped_text_can_mention_nobody_and_link_nowhere(text):
    assert not re.search(r"[<>\[\]|*`\n]|@(?!\u200b)|&(?!amp;|lt;|gt;)", messages.escape(text))


def test_a_post_of_hostile_titles_is_escaped_and_fits_every_chat(owner, chat):
    ReadingGroup.objects.update(name="<!here> @all")
    for _ in range(5):
        make_paper(title="<!channel> @everyone " * 20)
    count_listing(MONDAY)
    send_due_posts()
    [text] = chat.texts
    assert "&lt;!channel&gt;" in text
    assert not re.search(r"<!|@\w", text)
    assert len(text) < 2000
