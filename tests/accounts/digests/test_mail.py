"""What a digest says, and how large it gets."""

import re

import pytest

from accounts.digests import composing
from accounts.digests.sending import send_due_digests
from accounts.identity.users import update_profile
from papers.storing.ingest import store_papers
from tests.accounts.digests.helpers import (
    TUESDAY,
    arrive,
    count,
    html_of,
    papers_in,
    plain_of,
    publish,
    watch,
)
from tests.factories import make_record, make_user
from tests.markets.helpers import open_agent, order
from tests.pages import one, papers_on, select, text_of

ABSTRACT = "We study the naïve sharding of ledgers. " * 30
MORE = 'a:-soup-contains("more on the site")'


def send(smtp):
    assert send_due_digests().sent == 1
    content = smtp.envelopes[-1].content
    assert len(content) < 100_000
    assert content.isascii()
    assert max(map(len, content.splitlines())) <= 998
    return smtp.messages[-1]


def test_an_entry_is_whole_in_both_parts(user, smtp):
    [paper] = publish(title=r"On $\alpha$-Stable Queues", comments="9 pages", abstract="It holds.")
    message = send(smtp)
    assert message["Subject"] == "On α-Stable Queues · 1 new paper · Monday 2 March"
    for part in (plain_of(message), html_of(message)):
        assert "On α-Stable Queues" in part
        assert "Ann Lemma and Bo Quux" in part
        assert "9 pages" in part
        assert "It holds." in part
        assert f"https://arxiv.org/abs/{paper}" in part
        assert f"https://arxiv.org/pdf/{paper}" in part
    assert not select(
        html_of(message), 'math, style, link, script, img, [href]:not([href^="http"])'
    )


def test_a_watched_author_comes_first_and_it_says_why(user, smtp):
    watch(user, "author", "Cy Rare")
    common = arrive(papers=2)
    rare = publish(authors="Cy Rare")
    message = send(smtp)
    assert papers_in(message) == rare + common
    assert "(By Cy Rare · In Distributed Computing)" in plain_of(message)


def test_text_stays_text(user, smtp):
    watch(user, "author", "Zoë Ångström")
    abstract = f"{'.' * 200} <img src=x> & {'長' * 2000}"
    publish(title="<script>One</script>\nBcc: two", abstract=abstract, authors="Zoë Ångström")
    message = send(smtp)
    assert message["Subject"].startswith("<script>One</script> Bcc: two · ")
    assert smtp.envelopes[0].content.partition(b"\r\n\r\n")[0].isascii()
    assert "<script>One</script> Bcc: two" in plain_of(message)
    assert "<script>One" in text_of(html_of(message))
    assert not select(html_of(message), "img")
    assert plain_of(message).count("長") == 2000


def test_a_long_title_is_wrapped_like_the_rest_of_the_text_part(user, smtp):
    publish(title="A Rather Long Title " * 6)
    lines = [line for line in plain_of(send(smtp)).splitlines() if "Rather" in line]
    assert len(lines) == 2
    assert max(map(len, lines)) <= 74


def test_a_line_that_is_only_a_full_stop_does_not_end_the_mail(user, smtp):
    publish(abstract=".")
    assert "\n.\n" in plain_of(send(smtp))


def test_ten_picks_come_in_full_and_then_contents_and_titles(user, smtp):
    ids = publish(papers=60, abstract=ABSTRACT)
    message = send(smtp)
    entries = plain_of(message).split("* A Toy Result")[1:]
    assert papers_in(message) == ids
    assert ["We study" in entry for entry in entries] == [True] * 10 + [False] * 50
    assert "Distributed Computing: 50" in entries[9]


@pytest.mark.slow
def test_the_link_to_what_does_not_fit_leads_to_just_those_papers(user, smtp, reader):
    watch(user, "category", "math.AG")
    fields = {"title": "A Rather Long Title " * 5, "abstract": "Terse."}
    ids = arrive(papers=15, categories=("math.AG",), **fields) + arrive(papers=160, **fields)
    count()
    ids += publish(TUESDAY, papers=160, **fields)
    preview = reader.get("/accounts/digest/preview/")
    previewed = papers_on(reader.get(one(preview, MORE)["href"]))
    message = send(smtp)
    assert plain_of(message).count("Terse.") == 10
    more = one(html_of(message), MORE)
    linked = papers_on(reader.get(more["href"]))
    assert (len(linked), linked) == (int(text_of(more).split()[0]), previewed)
    assert sorted(papers_in(message) + linked) == ids
    assert send_due_digests(everyone=True).sent == 0

    reader.force_login(make_user())
    assert "another account" in text_of(reader.get(more["href"], follow=True))


def test_more_groups_than_fit_are_linked_together(user, smtp, reader, monkeypatch):
    monkeypatch.setattr(composing, "MAX_SIZE", 24_000)
    names = [f"Ann {one}{two}son" for one in "BCDF" for two in "bcdfghjklm"]
    for name in names:
        watch(user, "author", name)
    records = [make_record(authors=name) for name in names]
    store_papers(records, news=True)
    count()
    message = send(smtp)
    more = one(html_of(message), 'a:-soup-contains("more from your other watches")')
    linked = papers_on(reader.get(more["href"]))
    assert sorted(papers_in(message) + linked) == [record.arxiv_id for record in records]


def test_the_limit_holds_when_the_estimate_is_wrong(user, smtp, monkeypatch):
    monkeypatch.setattr(composing, "FRAME_SIZE", -30_000)
    publish(papers=300, title="A Rather Long Title " * 5)
    assert 100 < len(papers_in(send(smtp))) < 300


@pytest.mark.parametrize("just_the_papers", [False, True])
def test_it_closes_with_held_and_watched_words(user, smtp, just_the_papers):
    open_agent(galaxy=20, quantum=30)
    update_profile(user, just_the_papers=just_the_papers)
    watch(user, "word", "galaxy")
    order(user, "buy", 20)
    publish(abstract="An agent.")
    message = send(smtp)
    moves = re.findall(r"^\* (\w+): [\d.]+, ([+−])[\d.]+%(.*)", plain_of(message), re.MULTILINE)
    expected = [("agent", "+", ". You hold 20."), ("galaxy", "−", "")]
    assert moves == ([] if just_the_papers else expected)
    assert ("/words/agent/" in html_of(message)) != just_the_papers


def test_the_demo_links_to_itself(user, smtp, settings):
    [paper] = publish()
    settings.DEMO = True
    message = send(smtp)
    assert "arxiv.org" not in plain_of(message) + html_of(message)
    assert f"{settings.SITE_URL}/abs/{paper}/" in plain_of(message)
