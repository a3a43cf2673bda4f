from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from papers.catalogue.term_validation import Definition, choose_slug, validate_word
from papers.importing.problems import BadFileError
from papers.importing.word_files import read_words

WORDS = [Definition("café", ("cafés", "cafe au lait"), ("café society",)), Definition("torus")]
TABLE = "word,forms,except\ncafé,cafés|cafe au lait,café society\ntorus,,\n"


def words_in(content):
    file = read_words(content.encode() if isinstance(content, str) else content)
    assert file.refusals == []
    return [row.word for row in file.rows]


@pytest.mark.parametrize(
    "content",
    [
        TABLE,
        TABLE.replace(",", ";"),
        TABLE.replace(",", "\t").encode("utf-16"),
        TABLE.replace("\n", "\r\n").encode("utf-8-sig"),
        TABLE.replace("\n", "\r"),
        TABLE.encode("cp1252"),
        TABLE.replace("\n", ",,\n"),
        TABLE.replace("é", "e\u0301").replace(" ", "\xa0"),
        TABLE.replace("cafés|cafe au lait", '"cafés, cafe au lait"'),
        TABLE.replace("cafés|cafe au lait", '"cafés;\ncafe au lait|"'),
        TABLE.replace("word,forms,except", " Word , FORMS (optional),Exceptions:"),
        "sep=;\n" + TABLE.replace(",", ";"),
        f'"Our words, 2026",,\n,,\n{TABLE},,\n',
        f"```csv\n{TABLE}```\n",
        "#,except,word,forms,forms\n1,café society,café,cafés,cafe au lait\n2,,torus\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(content):
    assert words_in(content) == WORDS


@pytest.mark.parametrize(
    ("content", "names"),
    [
        ("torus\n\n dark  matter \n# No more\n", ["torus", "dark matter"]),
        ("Word\ntorus\n", ["torus"]),
        ("Our list\n\nword\ntorus\n", ["torus"]),
        ("torus\nword\nC#\n", ["torus", "word", "C#"]),
        ("- torus\n2. 3D\n't Hooft,\n", ["torus", "3D", "'t Hooft"]),
    ],
)
def test_a_plain_list_has_a_word_on_each_line(content, names):
    assert [word.name for word in words_in(content)] == names


def test_the_field_and_case_columns_are_read():
    table = "word,field,Case sensitive\nRAG,Computer Science,TRUE\n"
    assert words_in(table) == [Definition("RAG", case_sensitive=True, field="cs")]


def test_guesses_are_noted():
    notes = read_words("Title\nword,price\ncafé,3\n".encode("cp1252")).notes
    assert len(notes) == 3
    assert all(text in " ".join(notes) for text in ("Windows-1252", "'price'", "line 2"))


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (",tori", "word is missing"),
        ("knot,knots,,,,extra", "more cells than the header"),
        ("knot|link", "several words"),
        ("$L$-function", "TeX"),
        ("#NAME?", "spreadsheet"),
        ("2026", "no letter"),
        ("x" * 81, "over 80"),
        ("knot," + "|".join(f"k{n}" for n in range(101)), "at most 100 forms"),
        ("knot,,,cookery", "not one of"),
        ("knot,,,,maybe", "yes, no or empty"),
        ("Torus,tori", "Line 2 defines"),
    ],
)
def test_a_bad_row_is_refused_with_its_line_and_stops_nothing(row, cause):
    file = read_words(f"word,forms,except,field,case_sensitive\ntorus\n{row}\nsheaf\n".encode())
    (refusal,) = file.refusals
    assert ([row.word.name for row in file.rows], refusal.line) == (["torus", "sheaf"], 3)
    assert cause in refusal.reason


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"PK\x03\x04", r"Excel \(.xlsx\)"),
        (b"\xd0\xcf\x11\xe0", r"Excel \(.xls\)"),
        (b"word,forms\n", "no words"),
        (b"torus;tori\nknot;knots\n", "no header"),
        (b"name,forms,except\ntorus,tori,\n", "no column named word"),
        (b'word,forms\ntorus,"tori\nknot,knots\n', "line 2 is not closed"),
        (b'{"id": "2603.00001"}', "JSON"),
        (b"knot\n" * 20_001, "over 20,000 rows"),
        (b"x" * 5_000_001, "over 5 MB"),
    ],
    ids=lambda value: value[:20],
)
def test_a_file_that_cannot_be_read_gets_its_cause(content, cause):
    with pytest.raises(BadFileError, match=cause):
        read_words(content)


def test_words_that_would_share_a_slug_each_get_their_own():
    slugs = []
    for name in ("C", "C++", "C#", "C!", "Erdős", "量子", "α-helix"):
        slugs.append(choose_slug(name, slugs))
    assert slugs == ["c", "c-plus-plus", "c-sharp", "c-2", "erdos", "量子", "α-helix"]


@given(st.lists(st.sampled_from([*',;\t|"\n\r#= é\x1a', "word", "forms", "sep=", "knot"])))
def test_whatever_is_read_is_a_valid_word(pieces):
    with suppress(BadFileError):
        for row in read_words("".join(pieces).encode()).rows:
            assert validate_word(row.word.name, row.word.forms) == row.word
