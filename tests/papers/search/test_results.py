"""What a search finds, and in what order. The same on both databases."""

from datetime import date, timedelta

import pytest

from papers.models import Paper
from papers.search import QueryError, Results, clean_query, matching_ids, parse_query, results
from tests.factories import MONDAY, make_listing, make_paper

pytestmark = pytest.mark.django_db


def titles(text, **options):
    found = Results(parse_query(text), **options).papers(0, 100, Paper.objects.all())
    return [paper.title for paper in found]


@pytest.mark.parametrize(
    ("query", "found", "not_found"),
    [
        ("Schrodinger", r"Schr\"odinger's cat", "Schroeder"),
        (r"Schr\"odinger", "SCHRÖDINGER", "odinger"),
        (r"Erd\H{o}s", "Erdős", "Erd"),
        ("Erdos-Renyi", r"Erd\H{o}s--R\'enyi", "Renyi and Erdos"),
        ("galaxies", "A galaxy", "Galactic"),
        ("matrix", "Matrices", "Mattresses"),
        ("bias", "Biases", "Biased"),
        ("cache", "Caches", "Cash"),
        ("GPU", "GPUs", "GPT"),
        ("news", "News", "New"),
        ("C++", r"In \texttt{C++}17", "In C and C#"),
        ("C#", r"In C\#", "In C++"),
        ("A* search", "The A$^*$ search", "A search"),
        ("GPT-4", "GPT4's", "GPT-3 on 4 tasks, GPT-4o and GPT-4.5"),
        ("gpt4", "GPT-4-based", "GPT-40"),
        ("multi-agent", "Multiagent", "Agent multi"),
        ("Lyman alpha", r"Lyman-$\alpha$", r"Lyman-$\beta$"),
        (r"$\Lambda$CDM", "Lambda-CDM", "CDM"),
        ("H2O", "H$_2$O", "H$_2$"),
        ("L^p", "$L^p$ spaces", "$L^q$ spaces"),
        ("量子", "光量子計算", "子量"),
        ('"dark matter"', "Dark-matter haloes", "Matter, dark"),
        ("“theory of mind”", "Theory of mind", "Theory in mind"),
        ("theory of mind", "Mind theory", "Theory of games"),
        ("superconduct*", "Superconductivity", "Superfluid"),
        ("torus -flat", "Round tori", "Flat tori"),
        ("torus NOT flat", "Round tori", "Flat tori"),
        ('-"flat torus"', "Torus, flat", "Flat tori"),
        ("flat torus OR sphere", "Flat spheres", "Round spheres"),
        ("flat AND (torus OR sphere)", "Flat tori", "Flat cubes"),
    ],
)
def test_a_search_finds_what_is_meant(query, found, not_found):
    make_paper(title=found, abstract="")
    make_paper(title=not_found, abstract="")
    assert titles(query) == titles(query, by_date=True) == [found]


def test_words_are_found_in_any_part_but_a_phrase_never_spans_two():
    make_paper(title="Red", abstract="Green", comments="Blue", authors="Ann Lemma, Bo Quux")
    assert titles("red green blue quux") == titles('"ann lemma"') == ["Red"]
    assert titles('"red green"') == titles('"green blue"') == titles('"lemma bo"') == []


def test_title_looks_in_the_title_alone():
    make_paper(title="Dark matter")
    make_paper(title="Matter", abstract="Dark matter")
    assert titles("title:dark") == titles('TITLE:"dark matter"') == ["Dark matter"]
    assert titles("matter -title:dark") == ["Matter"]


@pytest.mark.parametrize(
    "name", ["muller", '"Ann Müller"', '"A. Muller"', '"Muller, Ann"', "muller_a", r"M\"uller"]
)
def test_author_finds_a_name_however_it_is_written(name):
    make_paper(title="Hers", authors=r"Bo Quux, Ann B. M\"uller")
    make_paper(title="About her", abstract="Ann Muller", authors="Ann Lemma")
    assert titles(f"author:{name}") == ["Hers"]


def test_author_does_not_join_two_peoples_names():
    make_paper(authors="Ann Lemma, Bo Quux")
    assert titles('author:"Ann Quux"') == []


def test_the_last_of_a_large_collaboration_is_found():
    names = [f"A. B. {''.join(chr(97 + int(d)) for d in str(n)).title()}son" for n in range(3000)]
    make_paper(title="Many", authors=", ".join([*names, "Zoe Last"]))
    assert titles('author:"Zoe Last"') == titles('"zoe last"') == ["Many"]


def test_cat_takes_categories_archives_and_aliases():
    make_paper(title="IT", categories=("math.IT",))
    make_paper(title="OS", categories=("hep-th", "cs.OS"))
    assert titles("cat:cs.it") == titles("cat:math") == titles("toy -cat:hep-th") == ["IT"]
    assert titles("cat:cs") == titles("cat:cs.OS OR cat:math.IT") == ["OS", "IT"]
    assert titles("cat:all-physics") == ["OS"]
    assert titles("toy cat:cs.ZZ") == []


@pytest.mark.parametrize(
    ("dates", "expected"),
    [
        ("since:2026-03-02", "cb"),
        ("after:2026-03-02", "c"),
        ("until:2026-03", "ba"),
        ("before:2026-03", "a"),
        ("date:2026-03-02", "b"),
        ("date:2026", "cb"),
        ("date:2025..2026-03", "ba"),
        ("date:2026-04..", "c"),
        ("since:2027 until:2020", ""),
    ],
)
def test_dates_bound_the_listing_day(dates, expected):
    make_paper(title="b", listed_on=date(2026, 3, 2))
    make_paper(title="c", listed_on=date(2026, 4, 1))
    make_paper(title="a", listed_on=date(2025, 12, 31))
    assert titles(dates) == titles(f"toy {dates}", by_date=True) == list(expected)


def test_closer_matches_rank_higher_whatever_their_age():
    best_first = [
        ("Dark matter", "Toys."),
        ("On dark matter", "Toys."),
        ("Matter that is dark", "Toys."),
        ("Often", "Dark matter, dark matter and dark matter."),
        ("Once", "Dark matter, and some other words here."),
        ("Apart", "It is dark, which does not matter."),
    ]
    for n, (title, abstract) in enumerate(best_first):
        make_paper(title=title, abstract=abstract, listed_on=MONDAY + timedelta(n))
    expected = [title for title, _ in best_first]
    assert titles("dark matter") == expected
    assert titles("dark matter", by_date=True) == expected[::-1]


def test_a_name_ranks_its_own_papers_first():
    make_paper(title="Hers", authors="Ann B. Lemma")
    make_paper(title="On Ann's lemma", authors="Bo Quux")
    assert titles("ann lemma") == ["Hers", "On Ann's lemma"]


def test_beyond_the_window_an_old_title_still_wins_and_paging_loses_nothing(monkeypatch):
    monkeypatch.setattr(results, "WINDOW", 5)
    old = make_paper(title="Old agents", listed_on=MONDAY - timedelta(7))
    make_listing(MONDAY, papers=20, agent=15)
    found = Results(parse_query("agent"))
    ids = [pk for start in range(0, 24, 4) for pk in found.ids(start, start + 4)]
    assert (found.count, found.has_more_than_counted) == (5, True)
    assert ids[0] == old.pk
    assert sorted(ids) == sorted(matching_ids("agent"))
    assert len(ids) == 16


def test_matching_ids_keeps_to_the_given_papers_and_days():
    a, b, c = (make_paper(listed_on=MONDAY + timedelta(n)).pk for n in range(3))
    assert matching_ids("toy") == [c, b, a]
    assert matching_ids("toy", since=MONDAY, until=MONDAY) == [a]
    assert matching_ids("toy", among=Paper.objects.exclude(pk=c), limit=1) == [b]
    assert matching_ids("toy", among=Paper.objects.none()) == matching_ids("?") == []


def test_a_hidden_paper_is_never_found():
    make_paper()
    Paper.objects.update(hidden=True)
    assert titles("toy") == matching_ids("toy") == []


def test_a_search_to_keep_has_one_spelling():
    typed = " -flat  AU:lemma AND “dark matter” cat:MATH.it date:2026"
    kept = 'author:lemma "dark matter" cat:cs.IT -flat since:2026-01-01 until:2026-12-31'
    assert clean_query(typed) == clean_query(kept) == kept


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "needs a word"),
        ("-toy OR", "needs a word"),
        ("cat:cs.ZZ", "no archive or category “cs.ZZ”"),
        ("toy since:2026-13", "“2026-13” is not a date"),
        ("toy " * 41, "first 40 words"),
        ("-flat toy\\", "stray backslash"),
        ("con* pro* com*", "Only 2 words"),
        ("x" * 501, "first 500 characters"),
    ],
)
def test_a_faulty_search_is_not_kept(text, cause):
    with pytest.raises(QueryError, match=cause):
        clean_query(text)


def test_a_phrase_of_common_words_still_puts_titles_first():
    make_paper(title="One of the Few")
    make_paper(title="Older", abstract="Of the of the of the.")
    make_paper(title="Newer", abstract="It is the last of the toy results that we prove here.")
    assert titles('"of the"') == ["One of the Few", "Newer", "Older"]
