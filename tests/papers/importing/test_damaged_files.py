import gzip
import json
import tracemalloc
from io import BytesIO

import pytest
from hypothesis import given
from hypothesis import strategies as st

from papers.importing import streams
from papers.importing.paper_files import read_papers
from tests.papers.importing.files import entry, feed, harvested, item, lines, paper, read, rss

JSON_LINES = lines(*(paper(n, abstract="Schrödinger’s cat") for n in (1, 2, 3)))
ARRAY = json.dumps([paper(n, title="Erdős", draft=False) for n in (1, 2, 3)], indent=1)
FEED = feed(*(entry(f"2603.0000{n}v1", abstract="Schrödinger’s cat") for n in (1, 2, 3)))
FILES = [JSON_LINES, ARRAY, FEED, rss(item()), harvested() + harvested("2603.00002")]


@pytest.mark.parametrize("text", [JSON_LINES, FEED], ids=["json", "xml"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_encodings_line_ends_and_gzip_make_no_difference(text, encoding, pack):
    records, refusals, error = read(pack(f"\n{text}".replace("\n", "\r\n").encode(encoding)))
    assert [record.abstract for record in records] == ["Schrödinger’s cat"] * 3
    assert (refusals, error) == ([], "")


def test_xml_is_read_in_the_encoding_that_it_declares():
    content = feed(entry(abstract="Łódź")).replace("UTF-8", "ISO-8859-2").encode("iso-8859-2")
    assert read(content)[0][0].abstract == "Łódź"


def test_a_line_from_windows_spoils_no_other():
    content = lines(paper(1, title="Erdős")).encode() + lines(paper(2, title="Lévy")).encode(
        "cp1252"
    )
    assert [record.title for record in read(content)[0]] == ["Erdős", "Lévy"]


def test_gzip_files_can_be_joined():
    content = gzip.compress(lines(paper(1)).encode()) + gzip.compress(lines(paper(2)).encode())
    assert read(content) == read(lines(paper(1), paper(2)))


@pytest.mark.parametrize("size", [16, 17, 100])
@pytest.mark.parametrize("text", FILES, ids=range(len(FILES)))
def test_where_the_chunks_end_makes_no_difference(monkeypatch, text, size):
    whole = read(text)
    monkeypatch.setattr(streams, "CHUNK", size)
    assert whole[0]
    assert read(text) == read(gzip.compress(text.encode())) == whole


@pytest.mark.parametrize(
    "content",
    [JSON_LINES.encode(), ARRAY.encode(), FEED.encode(), gzip.compress(JSON_LINES.encode())],
    ids=["lines", "array", "feed", "gzip"],
)
def test_a_cut_anywhere_is_named_and_keeps_the_records_before_it(content):
    whole, kept = read(content)[0], 0
    for cut in range(2, len(content) - 1):
        if content.startswith(b"{") and b"}\n" in content[cut - 2 : cut + 1]:
            continue  # Nothing shows that lines are missing after a whole one.
        records, refusals, error = read(content[:cut])
        assert "cut off" in error, cut
        assert (records, refusals) == (whole[: len(records)], [])
        kept = max(kept, len(records))
    assert kept >= 2


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "it is empty"),
        (b"id,title\n1,x\n", "it is not Atom"),
        (b"PK\x03\x04", "zip archive"),
        (b"<svg/>", "XML (<svg>)"),
        (b'<!DOCTYPE rss [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><rss>&b;</rss>', "entities"),
        (b"<rss>" + b"<a>" * 1000, "nested over 100"),
        (b"<rss><item>" + b"x" * 5_000_000, "no whole record"),
        (b"<rss/>\n<?xml vers", "cut off at line 2"),
        (b"<rss/>\n<?xml version='1.0'?>", "cut off at line 2"),
        (b"<rss>\n<?xml version='1.0'?><rss/>", "broken at line 2"),
        (b"<rss/>\nRate exceeded.", "broken at line 2"),
        (b"<rss>\n<item></rss>", "broken at line 2"),
        (b'[{"id": "' + b"x" * 3_000_000, "over 2,000,000"),
        (b"\x1f\x8b" + b"\xff" * 20, "damaged"),
    ],
    ids=lambda value: value[:20],
)
def test_a_file_that_cannot_be_read_gets_its_cause(content, cause):
    assert cause in read(content)[2]


def test_characters_that_no_database_stores_become_spaces():
    assert read(json.dumps(paper(title="a\0b\ud800c")))[0][0].title == "a b c"
    assert read(feed(entry(abstract="a\x0cb")))[0][0].abstract == "a b"


@pytest.mark.slow
@pytest.mark.parametrize("form", ["lines", "harvest"])
def test_memory_does_not_grow_with_the_file(form):
    padded = lines(paper(notes="x" * 20_000)) if form == "lines" else harvested() + " " * 20_000
    stream = BytesIO(gzip.compress(padded.encode() * 500, 1))
    tracemalloc.start()
    found = sum(1 for _ in read_papers(stream))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert found == 500
    assert peak < 4_000_000


@given(st.sampled_from(FILES), st.integers(0, 1200), st.integers(0, 20), st.binary(max_size=8))
def test_no_damage_gives_anything_but_records_refusals_or_a_cause(text, at, lost, junk):
    content = text.encode()
    records, _, _ = read(content[:at] + junk + content[at + lost :])
    assert all(record.title.encode() and "\0" not in record.abstract for record in records)
