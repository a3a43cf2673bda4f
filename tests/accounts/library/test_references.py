import pytest
from django.core.exceptions import ValidationError
from hypothesis import given
from hypothesis import strategies as st

from accounts.library.references import decode_file, read_references

ZOTERO = r"""
@misc{lemma_toy_2026,
	title = {A {Toy} {Result} on {Erdős} Graphs},
	url = {http://arxiv.org/abs/2603.00001},
	abstract = {We improve arXiv:2001.00009 by 5\%.},
	month = mar,
	note = {arXiv:2603.00001 [cs]},
	keywords = {Computer Science - Distributed, Parallel, and Cluster Computing, to read},
	annote = {Comment: 12 pages},
	annote = {Is 5\% {\textless} noise?},
	file = {Preprint PDF:C\:\\Users\\x\\Toy.pdf:application/pdf},
}

@book{quux_book_1999,
	title = {A Book},
	abstract = {See arXiv:2001.00009.},
	pages = {2101.00001},
}
"""
JABREF = r"""% Encoding: UTF-8
@String{prl = {Phys. Rev. Lett.}}

@Article{Lemma1999,
  author        = {Lemma, Ann},
  journal       = prl,
  title         = "Toy Strings",
  archivePrefix = {arXiv},
  comment       = {Costs $5, mail a@example.org},
  eprint        = {hep-th/9901001v2},
  groups        = {Thesis, {\'E}tale},
}

@Comment{jabref-meta: databaseType:bibtex;}
"""


def ids(text):
    return [reference.arxiv_id for reference in read_references(text)]


@pytest.mark.parametrize(
    "line",
    [
        "2603.00001",
        "1. arXiv: 2603.00001v3 [cs.DC].",
        "https://arxiv.org/pdf/2603.00001v2.pdf?download=1",
        "[Toy](https://arxiv.org/abs/2603.00001)",
        "https://doi.org/10.48550/arXiv.2603.00001",
        "https://example.org/abs/2603.00001/",
        '"2603.00001";"A Toy Result"',
        "\u00a02603.\u200b00001, 2603.00001v2",
    ],
)
def test_an_id_is_found_however_it_is_pasted(line):
    assert ids(line) == ["2603.00001"]


def test_what_is_no_id_is_reported_with_its_line():
    found = read_references("2603.00001 2613.00002\r\n\r\n---\rA Book\ndoi:10.1145/2603.00003")
    assert [(reference.label, reference.arxiv_id) for reference in found] == [
        ("Line 1: 2603.00001", "2603.00001"),
        ("Line 1: 2613.00002", ""),
        ("Line 4: A Book", ""),
        ("Line 5: doi:10.1145/2603.00003", ""),
    ]


def test_zoteros_file_gives_the_readers_own_tags_and_notes():
    paper, book = read_references(ZOTERO)
    assert (paper.arxiv_id, paper.tags, paper.note) == (
        "2603.00001",
        ("to read",),
        "Is 5% < noise?",
    )
    assert (book.arxiv_id, book.label) == ("", "Line 14: A Book")


def test_jabrefs_file_gives_groups_and_comments():
    [paper] = read_references(JABREF)
    assert (paper.arxiv_id, paper.tags) == ("hep-th/9901001", ("Thesis", "Étale"))
    assert paper.note == "Costs $5, mail a@example.org"


@pytest.mark.parametrize(
    "field",
    [
        "journal={arXiv preprint arXiv:2603.00001}",
        "journal={CoRR}, volume={abs/2603.00001}",
        "doi={10.48550/ARXIV.2603.00001}",
        r"howpublished={\url{https://arxiv.org/abs/2603.00001}}",
        "EPRINT = 2603.00001",
        "note={Extends arXiv:2603.00002\n\\_eprint: 2603.00001\nPublisher: APS}",
    ],
)
def test_other_programs_put_the_id_elsewhere(field):
    assert ids(f"@article{{key, {field}}}") == ["2603.00001"]


def test_a_broken_entry_or_a_repeated_key_costs_no_other_entry():
    text = "@misc{a, title={Open,\n@misc{b, eprint={2603.00001}}\n@misc{b, eprint={2603.00002}}"
    assert ids(text) == ["", "2603.00001", "2603.00002"]
    assert "not valid BibTeX" in read_references(text)[0].problem


def test_ids_pasted_beside_bibtex_are_not_dropped():
    assert ids("2603.00002\n@misc{b, eprint={2603.00001}}\n% 2603.00003") == [
        "2603.00002",
        "2603.00001",
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_may_be_in_any_usual_encoding(encoding):
    assert (
        read_references(decode_file("Müller – x".encode(encoding)))[0].label == "Line 1: Müller – x"
    )


@pytest.mark.parametrize("line", ["a\n", "@book{a, title={A}}\n"])
def test_too_many_entries_are_refused(line, monkeypatch):
    monkeypatch.setattr("accounts.library.references.MAX_ENTRIES", 2)
    assert len(read_references(line * 2)) == 2
    with pytest.raises(ValidationError, match="takes 2 entries"):
        read_references(line * 3)


def test_an_unreadable_link_or_id_beside_entries_is_a_problem_and_prose_is_not():
    text = "Made by hand.\n@misc{a, eprint={2613.00001}}\nhttps://journal.example/moss\n2603.1"
    assert [(found.label, bool(found.problem)) for found in read_references(text)] == [
        ("Line 2: a", True),
        ("Line 3: https://journal.example/moss", True),
        ("Line 4: 2603.1", True),
    ]


@pytest.mark.parametrize(
    ("fields", "tags"),
    [
        ("keywords={Quantum Physics, Nuclear Theory,club, Astrophysics}", ("club",)),
        ("keywords={Machine Learning (cs.LG), FOS: Physical sciences, club}", ("club",)),
        (
            "keywords={Quantum Physics club; Physics - to read}",
            ("Quantum Physics club", "Physics - to read"),
        ),
        ("mendeley-groups={PhD/Part 1,Quantum Physics}", ("PhD/Part 1", "Quantum Physics")),
    ],
)
def test_automatic_subject_tags_are_left_out_and_the_readers_own_stay(fields, tags):
    assert read_references(f"@misc{{a, {fields}}}")[0].tags == tags


@given(
    st.lists(
        st.sampled_from(
            [
                *'@{}()",=#\\\n \0\ud800',
                "@misc{",
                "eprint",
                "2603.00001",
                "TY  - ",
                "ER  - ",
                "N1  - ",
                "id,note\n",
            ]
        )
    )
)
def test_any_text_is_read_or_refused_and_can_be_stored(pieces):
    try:
        found = read_references("".join(pieces))
    except ValidationError:
        return
    for reference in found:
        assert b"\0" not in (reference.label + reference.note).encode()
        assert reference.arxiv_id in ("", "2603.00001")
