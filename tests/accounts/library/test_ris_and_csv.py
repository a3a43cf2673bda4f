import csv
import io

import pytest

from accounts.library.references import read_references

ZOTERO = """TY  - GEN
TI  - A toy result
AU  - Lemma, Ann
AB  - We mend arXiv:2603.00009.
UR  - http://arxiv.org/abs/2603.00001
N1  - arXiv:2603.00001 [cs]
N1  - Comment: 12 pages
N1  - <div data-schema-version="9"><p>Is a &lt; b?</p>
<p>See <em>2603.00008</em>.</p>
</div>
KW  - Computer Science - Distributed, Parallel, and Cluster Computing
KW  - Quantum Physics
KW  - thesis
KW  - to read
ER  - 
"""  # noqa: W291
ENDNOTE = """TY  - JOUR
AN  - 2603.00001
KW  - thesis
to read
RN  - Is a < b?

See 2603.00008.
ID  - 17
ER  -
"""
MENDELEY = """TY  - JOUR
T1  - A toy result
KW  - thesis; to read
DO  - 10.48550/arXiv.2603.00001
N1  - <p>Is a &lt; b?<br/><br/>See 2603.00008.</p>
ER  -
"""
EXPECTED = ("2603.00001", ("thesis", "to read"), "Is a < b?\n\nSee 2603.00008.")
ROWS = [
    ["Key", "Abstract Note", "Title", "Url", "Notes", "Manual Tags", "Automatic Tags"],
    [
        "QX7",
        "We mend arXiv:2603.00009; and more, too.\nTY  - BOOK",
        "A toy result",
        "http://arxiv.org/abs/2603.00001",
        "Comment: 12 pages; <p>Is a &lt; b?</p>; <p>See 2603.00008.</p>",
        "thesis; to read",
        "Graphs",
    ],
]


def read(text):
    return [(found.arxiv_id, found.tags, found.note) for found in read_references(text)]


def table(rows, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(rows)
    return out.getvalue()


@pytest.mark.parametrize("text", [ZOTERO, ENDNOTE, MENDELEY], ids=["Zotero", "EndNote", "Mendeley"])
def test_a_record_gives_one_paper_with_the_readers_tags_and_note(text):
    lower = "\n".join(
        line[:2].lower() + line[2:] if line[2:5] == "  -" else line for line in text.split("\n")
    )
    for variant in (text, lower, text.replace("\n", "\r\n"), text.replace("  -", " -")):
        assert read(f"\ufeffMy library\n\n{variant}\n\n") == [EXPECTED]


def test_a_record_without_its_end_costs_no_other():
    text = "TY  - JOUR\nN1  - Unlike arXiv:2603.00009.\nTY  - JOUR\nAN  - arXiv:2603.00002"
    assert [(found.label[:6], found.arxiv_id) for found in read_references(text)] == [
        ("Line 1", ""),
        ("Line 3", "2603.00002"),
    ]


def test_the_first_releases_ris_does_not_give_its_journal_as_a_note():
    text = "TY  - UNPB\nAN  - arXiv:2603.00001\nN1  - Published as Toy 1\nN1  - Hm.\nER  - \n"
    assert read(text) == [("2603.00001", (), "Hm.")]


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("above", [[], [["My library, by title"], [], ["", ""]]])
def test_a_table_is_read_however_it_was_saved(delimiter, above):
    header, row = ROWS
    for order in (1, -1):
        rows = [*above, [name.upper() for name in header][::order], [""] * 7, row[::order], []]
        assert read(table(rows, delimiter=delimiter)) == [EXPECTED]


def test_a_column_with_an_unknown_header_may_hold_the_link():
    text = "Title,Tags,Where,Why\nToy,a,https://arxiv.org/abs/2603.00001,Like arXiv:2603.00009"
    assert read(text) == [("2603.00001", ("a",), "")]


def test_a_link_wins_over_prose_and_a_stray_number_names_nothing():
    text = "Extra,Price,URL\nSee arXiv:2603.00009,,arxiv.org/abs/2603.00001\n,2603.00008,"
    assert [found.arxiv_id for found in read_references(text)] == ["2603.00001", ""]


def test_an_unclosed_quotation_mark_is_reported_with_the_lines_that_it_costs():
    first, second = read_references('id,note\n2603.00001,\n2603.00002,"Open\n2603.00003,')
    assert first.arxiv_id == "2603.00001"
    assert "lines 3 to 4 are not read" in second.problem


def test_an_entity_with_thousands_of_digits_in_a_note_stays_as_text():
    entity = f"&#{'9' * 4400};"
    [reference] = read_references(f"id,note\n2603.00001,<p>a &lt; {entity}</p>")
    assert reference.note == f"a < {entity}"
