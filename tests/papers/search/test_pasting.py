"""What people paste and type is matched exactly: in the API, in watches and in feeds too."""

import pytest

from papers.search import QueryError, clean_query, matching_ids
from tests.factories import make_paper
from tests.pages import parse, texts

pytestmark = pytest.mark.django_db


def found(text):
    """Search as typed, and check that the search finds the same once it is saved."""
    ids = matching_ids(text)
    assert matching_ids(clean_query(text)) == ids
    return ids


@pytest.mark.parametrize(
    ("author", "typed"),
    [
        *(
            ("Ann B. Lemma", typed)
            for typed in (
                "Lemma, A.",
                "Lemma, A",
                "lemma, a. b.",
                "Lemma A.B.",
                "A. Lemma",
                "A.B. Lemma",
                "A.Lemma toy",
                "A. Lemma et al.",
                "Lemma, A., et al. (2026).",
                "Lemma, A., & Quux, B.",
                "A. Lemma and B. Quux",
                "Ann Lemma et al. 2025",
                "(Lemma, A. OR Nobody, N.)",
                "author:Lemma, A.",
                "au:A. Lemma",
            )
        ),
        ("Anne-Marie van der Lemma", "van der Lemma, A.-M."),
        ("Anne-Marie van der Lemma", "A.-M. van der Lemma"),
        ("Ånund O'Lemma-Smith", "O'Lemma-Smith, Å."),
        (r"Ann L\"emmerm\"uller", "Lemmermueller, A."),
    ],
)
def test_an_author_is_found_as_cited(author, typed):
    paper = make_paper(authors=f"{author}, Bo Quux")
    make_paper(authors="Zed Lemma, Al Other, Bo Quux")
    assert found(typed) == [paper.pk]


@pytest.mark.parametrize("typed", ["Lemma et al.", "Lemma et al", "(Lemma et al., 2026)"])
def test_et_al_asks_for_an_author_and_not_for_the_word(typed):
    paper = make_paper(authors="Ann Lemma")
    make_paper(abstract="A lemma.", authors="Bo Quux")
    assert found(typed) == [paper.pk]


def test_what_only_looks_like_an_author_is_still_found():
    paper = make_paper(abstract="We grow E. coli on vitamin D. Farms in the U.S. do too.")
    assert found("E. coli") == found("U.S. farms") == found("vitamin D.") == [paper.pk]


@pytest.mark.parametrize(
    ("typed", "title", "other"),
    [
        ("Schroedinger", r"Schr\"odinger cats", "Schrodinger cats"),
        ('"the Kaehler cone"', "On the Kähler cone", "The cone of Kähler"),
        ("title:Goedel", "After Gödel", "After Gadel"),
        ("Gödel", "After Goedel", "After Gadel"),
        ("duet", "A duet", "A dut"),
        ("Baer", "Bär rings", "Bar rings"),
        ("muSR", r"By $\mu$SR", "By SR"),
        ('"LambdaCDM model"', r"The $\Lambda$CDM model", "The CDM model"),
        ("Halpha", r"In H$\alpha$", r"In H$\beta$"),
        ("μSR", "By muSR", "By SR"),
        ("thin Bi<sub>2</sub>Se<SUB>3</SUB>", "Thin Bi$_2$Se$_3$", "Thin Bi$_2$Te$_3$"),
        ("high-T<sub>c</sub> films", "High-$T_c$ films", "High-$T_N$ films"),
        ("<sup>13</sup>C in <i>vivo</i> &amp; more", "$^{13}$C in vivo and more", "$^{14}$C vivo"),
        ("<jats:italic>Ab initio</jats:italic>", "Ab initio", "Italic"),
        ("H_2O", "H$_2$O", "H$_2$"),
    ],
)
def test_another_way_to_write_a_word_finds_it(typed, title, other):
    paper = make_paper(title=title, abstract="")
    make_paper(title=other, abstract="")
    assert found(typed) == [paper.pk]


@pytest.mark.parametrize("typed", ["Mueller", "author:Mueller", 'author:"Ann Mueller"', "Muller"])
def test_an_umlaut_in_a_name_can_be_spelt_with_e(client, typed):
    paper = make_paper(authors=r"Ann M\"uller")
    make_paper(authors="Ann Miller")
    assert found(typed) == [paper.pk]
    html = parse(client.get("/search/", {"q": typed}))
    assert texts(html, ".named-authors a") == ["Ann Müller"]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("abs:walrus", "a"),
        ('abs:"rest on"', "ca"),
        ("abs:walr*", "a"),
        ("all:walrus", "ba"),
        ("rest ANDNOT kelp", "a"),
        ("rest AND NOT kelp", "a"),
        ("(puffins AND cliffs) OR otters", "cb"),
        ("(puffins kelp) OR (rest floes)", "a"),
        ("on ANDNOT (floes OR kelp)", "b"),
        ("on ANDNOT(rest AND kelp)", "ba"),
        ("on -(rest -kelp)", "cb"),
        ("ti:(herds OR beds)", "ca"),
        ("((ti:walrus OR abs:otters) AND on) ANDNOT cliffs", "c"),
        ("rest (otters kelp", "c"),
        ("rest) otters", "c"),
        ("ti:herds+OR+ti:beds", "ca"),
        ("SU(2) OR (2+1)-dimensional", "b"),
    ],
)
def test_arxivs_own_syntax_is_understood(typed, expected):
    papers = {
        "a": make_paper(title="Herds", abstract="A walrus rests on floes."),
        "b": make_paper(title="Walrus neighbours", abstract="Puffins nest on cliffs of SU(2)."),
        "c": make_paper(title="Beds", abstract="Otters rest on kelp."),
    }
    assert found(typed) == [papers[letter].pk for letter in expected]


def test_brackets_go_only_so_deep():
    with pytest.raises(QueryError, match="5 deep"):
        clean_query("(a OR (b c " * 6)


@pytest.mark.parametrize(
    "typed",
    [
        "Lemma, A. (2026). Toys. arXiv preprint arXiv:2603.90001v2 [cs.DC].",
        "https://huggingface.co/papers/2603.90001",
        "A. Lemma, Toys, J. Toys 1 (2026) (doi:10.1000/toy).",
        "https://journal.example/doi/10.1000/toy",
    ],
)
def test_a_citation_gives_its_paper_in_a_feed_too(client, typed):
    paper = make_paper(arxiv_id="2603.90001", doi="10.1000/toy")
    make_paper()
    assert found(typed) == [paper.pk]
    assert client.get("/search/", {"q": typed}).url == paper.get_absolute_url()
    assert client.get("/feeds/search/", {"q": typed}).text.count("<entry>") == 1


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("lemma", ["Ann Lemma", "Zed Lemma"]),
        ("Lemma, A.", ["Ann Lemma"]),
        ("lemma zed", ["Zed Lemma"]),
        ("lemma toy", []),
        ("ann", []),
    ],
)
def test_a_name_offers_its_authors_page(client, typed, offered):
    make_paper(authors="Ann Lemma, Zed Lemma")
    assert texts(parse(client.get("/search/", {"q": typed})), ".named-authors a") == offered
