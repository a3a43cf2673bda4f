from datetime import UTC, date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from papers.arxiv import atom, calendar, oai
from papers.arxiv.checks import BadReplyError
from papers.arxiv.ids import count_gaps, estimate_day, parse_id
from papers.fetching.id_ranges import Blocks
from papers.models import DaySource
from tests.arxiv_server import Entry, atom_entry, atom_feed, new_york, oai_record, oai_reply

DAY = date(2026, 2, 11)


def entry(arxiv_id="2602.00005", **fields):
    return Entry(arxiv_id, DAY, DAY, (datetime(2026, 2, 10, 9, tzinfo=UTC),), **fields)


def feed_of(*entries):
    return atom_feed("".join(atom_entry(each, "new", DAY) for each in entries))


def page_of(*entries):
    return oai_reply(f"<ListRecords>{''.join(map(oai_record, entries))}</ListRecords>")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2601.00001", ("2601.00001", None)),
        (" arXiv:0704.0001v2 ", ("0704.0001", 2)),
        ("solv-int/9801002v12", ("solv-int/9801002", 12)),
        ("math.CA/0611800", ("math/0611800", None)),
        ("q-bio/0611001", ("q-bio/0611001", None)),
        ("cond-mat.mes-hall/0611800", ("cond-mat/0611800", None)),
        ("https://arxiv.org/pdf/2601.00001v3.pdf", ("2601.00001", 3)),
        ("arxiv.org/html/2601.00001v1#S2", ("2601.00001", 1)),
        ("http://export.arxiv.org/abs/cs/9801001", ("cs/9801001", None)),
        ("https://doi.org/10.48550/arXiv.2601.00001", ("2601.00001", None)),
        ("oai:arXiv.org:hep-th/9711200", ("hep-th/9711200", None)),
        ("2613.00001", None),
        ("9801001", None),
        ("https://example.org/abs/2601.00001", None),
        ("https://arxiv.org/api/errors#incorrect_id_format", None),
    ],
)
def test_ids_are_read_in_every_form(text, expected):
    assert parse_id(text) == expected


@pytest.mark.parametrize(
    ("submitted", "day"),
    [
        (new_york(date(2026, 2, 12), 15), date(2026, 2, 16)),
        (new_york(date(2026, 2, 13), 13, 59), date(2026, 2, 16)),
        (new_york(date(2026, 2, 13), 14, 1), date(2026, 2, 17)),
        (new_york(date(2026, 1, 5), 9), date(2026, 2, 3)),
    ],
)
def test_an_estimated_day_knows_the_weekend_and_the_month_of_the_id(submitted, day):
    assert estimate_day("2602.00001", submitted) == day


def test_gaps_are_counted_within_each_month():
    assert count_gaps(["2601.00012", "2602.00003", "2602.00004"], after="2601.00010") == 3


# A bare "<" or "&" is ordinary text in an abstract.
@given(st.text("ab <>&;#$\\/\"'é", min_size=1).filter(lambda text: text == text.strip()))
def test_text_comes_through_both_formats_untouched(text):
    paper = entry(title=text, abstract=text)

    (by_feed,) = atom.parse_feed(feed_of(paper)).records()
    (item,) = oai.parse_page(page_of(paper)).items

    assert {by_feed.title, by_feed.abstract, item.record.title, item.record.abstract} == {text}


@pytest.mark.parametrize(
    ("parse", "write"), [(atom.parse_feed, feed_of), (oai.parse_page, page_of)]
)
@given(st.data())
def test_a_reply_cut_off_anywhere_is_refused(parse, write, data):
    body = write(entry(), entry("2602.00006"))

    with pytest.raises(BadReplyError):
        parse(body[: data.draw(st.integers(0, len(body) - 1))])


def test_a_control_character_or_stray_byte_does_not_spoil_a_reply():
    paper = entry(abstract="a\x0bb ? c")

    (record,) = atom.parse_feed(feed_of(paper).replace(b" ? ", b" \xff ")).records()
    (item,) = oai.parse_page(page_of(paper).replace(b"\x0b", b"&#11;")).items

    assert (record.abstract, item.record.abstract) == ("a b \ufffd c", "a b ? c")


def test_a_collaboration_of_three_thousand_is_within_the_limits():
    authors = ", ".join(f"Member Number{n} (An Institute, Some Town, A Land)" for n in range(3000))

    assert atom.parse_feed(feed_of(entry(authors=authors))).records()[0].authors == authors
    assert oai.parse_page(page_of(entry(authors=authors))).items[0].record.authors == authors


def test_a_cross_list_is_new_only_above_a_new_id():
    kinds = {"2602.00005": "new", "2602.00009": "cross", "2601.00100": "cross"}
    body = atom_feed("".join(atom_entry(entry(i), kind, DAY) for i, kind in kinds.items()))

    records = atom.parse_feed(body).records()

    assert [r.day_source == DaySource.OBSERVED for r in records] == [True, True, False]


def test_an_error_is_never_a_paper_or_an_empty_day():
    error_entry = "<entry><id>https://arxiv.org/api/errors#bad</id><title>Error</title></entry>"
    assert atom.parse_feed(atom_feed(error_entry)).entries == []
    with pytest.raises(BadReplyError, match="Feed error"):
        atom.parse_feed(atom_feed("").replace(b"Updates", b"Feed error for query x"))
    with pytest.raises(BadReplyError, match="badArgument"):
        oai.parse_page(oai_reply('<error code="badArgument"/>'))


@given(st.lists(st.integers(0, 9), min_size=1, max_size=30), st.randoms())
def test_a_day_is_the_earliest_datestamp_at_or_above_an_id_in_any_order(offsets, random):
    days = calendar.listing_days(date(2026, 2, 9), date(2026, 2, 20))
    stamps = {f"2602.{number:05}": days[n] for number, n in enumerate(offsets, 1)}
    blocks = Blocks()

    for arxiv_id in random.sample(list(stamps), len(stamps)):
        blocks.record_listed_by(arxiv_id, stamps[arxiv_id])

    for arxiv_id in stamps:
        assert blocks.find(arxiv_id).day == min(d for i, d in stamps.items() if i >= arxiv_id)
