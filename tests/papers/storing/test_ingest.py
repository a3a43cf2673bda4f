from dataclasses import replace
from datetime import timedelta

import pytest

from papers.models import Author, Category, DaySource, Listing, Mention, Paper, Term
from papers.storing import ingest
from papers.storing.counting import count_listing
from papers.storing.ingest import retypeset, store_papers
from papers.storing.term_history import count_new_terms
from tests.factories import MONDAY, make_paper, make_record

pytestmark = pytest.mark.django_db
TUESDAY = MONDAY + timedelta(days=1)


def mentions_counted(slug):
    return Term.objects.get(slug=slug).counts.get(listing=MONDAY).mentions


def test_a_paper_is_typeset_and_linked_on_the_way_in():
    paper = make_paper(
        title=r"Schr\"odinger's Agents",
        abstract=r"We bound $\frac{a}{b}$ on tori.",
        authors=r"J\"org Wu (MIT, USA) and Ann Lee",
        categories=("math.IT", "cs.IT", "I.2.6", "cs.DC"),
    )
    assert paper.title_text == "Schrödinger’s Agents"
    assert "<mfrac>" in paper.abstract_html
    assert [a.name for a in paper.authorships.all()] == ["Jörg Wu", "Ann Lee"]
    assert paper.categories == ["math.IT", "cs.IT", "cs.DC"]
    assert paper.primary_category_id == "cs.IT"
    assert {f.category_id for f in paper.filings.all()} == {"cs.IT", "cs.DC"}
    assert {m.term.slug for m in paper.mentions.all()} == {"agent", "schrodinger", "torus"}


def test_storing_twice_changes_nothing():
    records = [make_record(), make_record()]
    assert store_papers(records).added == 2
    again = store_papers(records)
    assert (again.added, again.updated, again.unchanged) == (0, 0, 2)
    assert {paper.revision for paper in Paper.objects.all()} == {1}


def test_an_older_version_or_a_feed_never_replaces_better_text():
    record = make_record(version=2, title="Second", comments="9 pages")
    store_papers([record])
    store_papers([replace(record, version=1, title="First")])
    store_papers([replace(record, title="Lagging", categories=("cs.OS",), second_hand=True)])
    store_papers([replace(record, title="Second", categories=("cs.DC", "cs.OS"), comments=None)])
    paper = Paper.objects.get()
    assert (paper.title, paper.comments, paper.revision) == ("Second", "9 pages", 2)
    assert paper.categories == ["cs.DC", "cs.OS"]


def test_a_better_source_moves_a_paper_until_it_is_counted():
    record = make_record(abstract="Agents.", day_source=DaySource.ESTIMATED, listed_on=TUESDAY)
    store_papers([record])
    assert not Listing.objects.exists()
    store_papers([replace(record, day_source=DaySource.DERIVED, listed_on=MONDAY)])
    count_listing(MONDAY)
    store_papers([replace(record, day_source=DaySource.OBSERVED)])
    paper = Paper.objects.get()
    assert (
        paper.listed_on == paper.filings.get().listed_on == paper.mentions.get().listed_on == MONDAY
    )


def test_a_replacement_changes_what_readers_see_and_no_count():
    record = make_record(abstract="On tori and quokkas.")
    store_papers([record])
    count_listing(MONDAY)
    store_papers([replace(record, version=2, abstract="On agents and wombats.")])
    Term.objects.create(slug="quokka", name="quokka", forms=["quokkas"])
    Term.objects.create(slug="wombat", name="wombat", forms=["wombats"])
    assert count_new_terms() == 2

    shown = Mention.objects.filter(in_current_text=True)
    assert {mention.term.slug for mention in shown} == {"agent", "wombat"}
    assert [mentions_counted(s) for s in ("torus", "quokka", "agent", "wombat")] == [1, 1, 0, 0]


def test_a_late_paper_is_stored_under_its_day_and_never_counted():
    make_paper(abstract="Quokkas.")
    count_listing(MONDAY)
    make_paper(abstract="Quokkas and agents.")
    Term.objects.create(slug="quokka", name="quokkas")
    count_new_terms()
    assert count_listing(MONDAY).counted_papers == 1
    assert Paper.objects.new_on(MONDAY).count() == 2
    assert (mentions_counted("quokka"), mentions_counted("agent")) == (1, 0)


def test_a_correction_survives_a_fetch():
    record = make_record(title=r"\ours{} wins")
    store_papers([record])
    Paper.objects.update(corrected_title="Zed wins")
    retypeset([Paper.objects.get().pk])
    store_papers([replace(record, version=2)])
    paper = Paper.objects.get()
    assert (paper.title, paper.title_text) == (r"\ours{} wins", "Zed wins")


def test_spellings_of_a_name_share_an_author_who_keeps_the_accents():
    make_paper(authors="Jorg Wu")
    make_paper(authors=r"J\"org Wu")
    make_paper(authors="Jorg Wu")
    assert Author.objects.get().name == "Jörg Wu"


def test_an_unknown_category_is_added_and_a_record_with_none_is_refused():
    odd = make_record(categories=("68T05",))
    tally = store_papers([odd, make_record(categories=("cs.ZZ",))])
    assert (tally.added, tally.refused) == (1, [(odd, "it has no arXiv category")])
    assert Category.objects.get(code="cs.ZZ").group == "cs"


def test_only_news_has_a_time_of_arrival():
    assert make_paper(news=True).arrived_at
    assert not make_paper().arrived_at
    assert not make_paper(news=True, day_source=DaySource.ESTIMATED).arrived_at


def test_a_batch_that_is_overtaken_starts_again(monkeypatch):
    record = make_record(abstract="Quokkas.")
    write = ingest._write

    def overtake(*drafted):
        monkeypatch.undo()
        store_papers([replace(record, version=2, title="Newer")])
        Term.objects.create(slug="quokka", name="quokkas")
        return write(*drafted)

    monkeypatch.setattr(ingest, "_write", overtake)
    tally = store_papers([record, make_record(abstract="Quokkas too.")])
    assert (tally.added, tally.unchanged) == (1, 1)
    assert Paper.objects.get(arxiv_id=record.arxiv_id).title == "Newer"
    assert Mention.objects.filter(term__slug="quokka").count() == 1


def test_two_texts_of_one_version_change_nothing_when_stored_again():
    first = make_record(title="First")
    records = [first, replace(first, title="Second")]
    store_papers(records)
    again = store_papers(records)
    assert (again.updated, again.unchanged) == (0, 2)
    assert Paper.objects.values_list("title", "revision").get() == ("Second", 1)
