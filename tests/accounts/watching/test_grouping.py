from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.watching.grouping import group_papers
from accounts.watching.paper_index import PaperIndex
from accounts.watching.watchlists import load_watchlist, load_watchlists
from papers.models import Paper, Term
from tests.accounts.watching.helpers import ids, mute, watch
from tests.factories import MONDAY, make_paper, make_user

pytestmark = pytest.mark.django_db

AGENT = "An agent acts."


@pytest.fixture(params=["shared", "own"])
def groups(request, user):
    """The reader's groups, from a window for everyone and from one loaded for them alone."""

    def load(**options):
        watchlist = load_watchlist(user)
        index = PaperIndex.of_days(
            MONDAY, MONDAY, only=watchlist if request.param == "own" else None
        )
        return group_papers(index, watchlist, **options)

    return load


def outline(groups):
    return [(group.title, ids(*group.papers)) for group in groups]


def test_groups_come_smallest_first_and_hold_each_paper_once(user, groups):
    learning = [make_paper(categories=("cs.LG",)) for _ in range(2)]
    both = make_paper(categories=("cs.LG", "cs.DC"))
    make_paper(categories=("math.AG",))
    watch(user, "category", "cs.LG")
    watch(user, "category", "cs.DC")
    found = groups()
    assert outline(found) == [
        ("Distributed Computing", ids(both)),
        ("Machine Learning", ids(*learning)),
    ]
    assert found[0].why(both.pk) == "In Distributed Computing · In Machine Learning"
    assert found[0].why(both.pk, obvious=False) == "In Machine Learning"


def test_an_archive_holds_its_categories_with_cross_lists_last(user, groups):
    cross_list = make_paper(categories=("math.AG", "cs.LG"))
    own = make_paper()
    watch(user, "category", "cs")
    assert outline(groups()) == [("Computer Science", ids(own, cross_list))]


def test_a_word_keeps_to_the_readers_categories_as_they_change(user, groups):
    here, there = make_paper(abstract=AGENT), make_paper(abstract=AGENT, categories=("econ.TH",))
    watch(user, "word", "agent")
    assert outline(groups()) == [("“agent”", ids(here, there))]
    watch(user, "category", "cs.DC")
    assert outline(groups()) == [("“agent”", ids(here))]
    watch(user, "word", "agent", scope="econ, math")
    assert outline(groups()) == [("“agent”", ids(there)), ("Distributed Computing", ids(here))]


def test_initials_match_only_when_asked_and_only_if_compatible(user, groups):
    full, initial = make_paper(authors="Ann Lemma"), make_paper(authors="A. B. Lemma")
    make_paper(authors="Alf Lemma and B. Lemma")
    watch(user, "author", "ann lemma")
    assert outline(groups()) == [("Ann Lemma", ids(full))]
    watch(user, "author", "ann lemma", initials=True)
    [group] = groups()
    assert ids(*group.papers) == ids(full, initial)
    assert group.why(initial.pk) == "By A. B. Lemma"


def test_a_name_can_be_watched_before_its_first_paper(user, groups):
    watch(user, "author", "Łucja Nowak")
    paper = make_paper(authors=r"\L{}ucja Nowak")
    assert outline(groups()) == [("Łucja Nowak", ids(paper))]


def test_mutes_trim_categories_and_words(user, groups):
    kept = make_paper(abstract=AGENT)
    make_paper(abstract="An agent on a torus.")
    make_paper(authors="Cy Noisy")
    watch(user, "category", "cs.DC")
    watch(user, "word", "agent")
    mute(user, "word", "torus")
    mute(user, "author", "Cy Noisy")
    assert outline(groups()) == [("“agent”", ids(kept))]


def test_no_mute_hides_a_watched_authors_paper(user, groups):
    paper = make_paper(abstract=AGENT, authors="Ann Lemma and Bo Quux")
    watch(user, "author", "Ann Lemma")
    mute(user, "word", "agent")
    mute(user, "author", "Bo Quux")
    assert outline(groups()) == [("Ann Lemma", ids(paper))]


def test_a_muted_name_is_not_taken_for_a_watched_initial(user, groups):
    ann = make_paper(authors="Ann Lemma")
    make_paper(authors="Alf Lemma")
    watch(user, "author", "A. Lemma", initials=True)
    mute(user, "author", "Alf Lemma")
    assert outline(groups()) == [("A. Lemma", ids(ann))]


def test_muted_cross_lists_leave_the_category_but_not_other_watches(user, groups):
    own = make_paper()
    make_paper(categories=("cs.OS", "cs.DC"))
    with_word = make_paper(categories=("cs.OS", "cs.DC"), abstract=AGENT)
    watch(user, "category", "cs.DC")
    mute(user, "category", "cs.DC")
    assert outline(groups()) == [("Distributed Computing", ids(own))]
    watch(user, "word", "agent")
    assert outline(groups())[0] == ("“agent”", ids(with_word))


def test_cross_lists_can_be_muted_for_one_category_of_an_archive_or_for_all(user, groups):
    inside = make_paper(categories=("cs.AI", "cs.LG"))
    make_paper(categories=("stat.ML", "cs.LG"))
    outside = make_paper(categories=("math.AG", "cs.DC"))
    watch(user, "category", "cs")
    mute(user, "category", "cs.LG")
    assert outline(groups()) == [("Computer Science", ids(inside, outside))]
    mute(user, "category", "cs")
    assert outline(groups()) == [("Computer Science", ids(inside))]


def test_hidden_papers_other_days_and_removed_words_bring_nothing(user, groups):
    Paper.objects.filter(pk=make_paper().pk).update(hidden=True)
    make_paper(listed_on=MONDAY + timedelta(days=1))
    for kind, text in [("category", "cs.DC"), ("author", "Ann Lemma"), ("word", "torus")]:
        watch(user, kind, text)
    Term.objects.get(slug="torus").delete()
    assert groups() == []


def test_a_watch_can_start_when_it_is_made(user, groups):
    make_paper(news=True)
    watch(user, "category", "cs.DC")
    first = make_paper(news=True)
    make_paper(news=False)
    watch(user, "author", "Ann Lemma")
    second = make_paper(news=True)
    assert outline(groups(since_watched=True)) == [
        ("Ann Lemma", ids(second)),
        ("Distributed Computing", ids(first)),
    ]


def test_papers_already_seen_can_be_left_out(user, groups):
    watch(user, "category", "cs.DC")
    first, second, third = (make_paper(news=True) for _ in range(3))
    found = groups(arrived_after=first.arrived_at, skip={third.pk})
    assert outline(found) == [("Distributed Computing", ids(second))]


def test_one_index_serves_many_readers_without_a_query(django_assert_num_queries):
    start = timezone.now()
    late = make_paper(news=True, abstract=AGENT, listed_on=MONDAY - timedelta(days=40))
    make_paper(news=False, abstract=AGENT)
    users = [make_user() for _ in range(3)]
    watch(users[0], "word", "agent")
    watch(users[1], "author", "B. Quux", initials=True)
    index = PaperIndex.of_arrivals(start, timezone.now())
    with django_assert_num_queries(2):
        watchlists = load_watchlists([user.pk for user in users])
        found = [outline(group_papers(index, watchlists[user.pk])) for user in users]
    assert found == [[("“agent”", ids(late))], [("B. Quux", ids(late))], []]


def test_a_search_can_be_watched_narrowed_and_muted(user, groups):
    here = make_paper(abstract="Zebrafish swim.")
    there = make_paper(abstract="Zebrafish sleep.", categories=("q-bio.NC",))
    make_paper(abstract="Zebrafish again.", listed_on=MONDAY + timedelta(days=1))
    watch(user, "search", "zebrafish")
    assert outline(groups()) == [("Search: zebrafish", ids(here, there))]
    watch(user, "search", "zebrafish", scope="q-bio")
    assert outline(groups()) == [("Search: zebrafish", ids(there))]
    mute(user, "search", "sleep")
    assert groups() == []


def test_a_search_that_many_readers_watch_runs_once(django_assert_num_queries):
    start = timezone.now()
    paper = make_paper(news=True, abstract="Zebrafish swim.")
    first, second = (load_watchlist(watch(make_user(), "search", "swim").user) for _ in range(2))
    index = PaperIndex.of_arrivals(start, timezone.now())
    group_papers(index, first)
    with django_assert_num_queries(0):
        assert outline(group_papers(index, second)) == [("Search: swim", ids(paper))]


def test_a_name_matches_however_its_family_name_is_split(user, groups):
    papers = [make_paper(authors=name) for name in ("Ann Lemma-Quux", "Ann Lemma Quux")]
    watch(user, "author", "Ann Lemma Quux")
    assert ids(*groups()[0].papers) == ids(*papers)
