from random import Random

import pytest

from papers.models.rising import MAX_DOUBT
from papers.rising.detection import Comparison
from papers.rising.naming import name_rises
from papers.rising.tallies import Sample, Tally
from papers.rising.usage import measure_usage

SUBJECTS = [f"{a}{b}oid" for a in "bcdfghjklm" for b in "aeiou"]


def about(subject, category="cs.LG", aside=""):
    return category, f"On {subject.title()}", f"We study {subject}. {aside}"


def find(extra, seed=None, known=(), field=(), way=Comparison.find_rises):
    """Twenty listings of steady subjects, drawn at random if there is a seed, and some more."""
    random, papers, tallies = Random(seed), [], []
    for number in range(20):
        usual = SUBJECTS[:40] if seed is None else random.choices(SUBJECTS, k=40)
        texts = [*map(about, usual), *extra(number)]
        listing = [Sample(len(papers) + n, *text) for n, text in enumerate(texts)]
        papers += listing
        tallies.append(Tally.unpack(Tally.take(listing).pack()))
    rises = way(Comparison(measure_usage(tallies), field), 100, MAX_DOUBT)
    return name_rises(rises, lambda ids: [papers[pk] for pk in ids], known)


def names(findings):
    return [finding.name for finding in findings]


def late(*papers):
    return lambda number: list(papers) if number >= 15 else []


def test_a_subject_that_takes_off_is_found_once_with_its_plural_and_its_evidence():
    [found] = find(late(about("spin-glass"), about("spin glasses"), about("spin glass")))
    assert (found.name, found.forms) == ("spin glass", ["spin glasses"])
    assert (len(found.rise.paper_ids), found.rise.listings, found.rise.expected) == (15, 10, 0)
    assert found.rise.rates[14:16] == pytest.approx([0, 1000 * 3 / 43], abs=0.01)


def test_overlapping_phrases_are_one_finding():
    [found] = find(late(*[about("spin glass and its glass transition")] * 3))
    assert {found.name, *found.related} == {"spin glass", "glass transition"}


def test_a_term_and_the_words_that_rise_only_with_it_are_left_out():
    assert find(late(*[about("quantum spin glass")] * 3), known=["quantum spin glass"]) == []


def test_a_field_that_grows_does_not_make_its_words_rise():
    def astronomy(number):
        return [about("quasar", "astro-ph.GA")] * (12 if number >= 15 else 1)

    assert "quasar" not in names(find(astronomy))


def test_one_days_batch_is_not_rising():
    assert find(lambda number: [about("quasar")] * 30 if number == 18 else []) == []


def test_a_subject_that_is_dropped_is_fading():
    def papers(number):
        return [about("spin glass")] * 3 * (number < 10)

    assert (find(papers), names(find(papers, way=Comparison.find_falls))) == ([], ["spin glass"])


def test_a_field_has_its_own_risers_cross_lists_included():
    papers = late(*[about("quasar", "cs.LG cs.DC"), about("pulsar", "cs.LG")] * 3)

    def with_others(number):
        return [*papers(number), *[about("comet", "cs.LG cs.DC")] * 9]

    assert names(find(with_others, field=["cs.DC"])) == ["quasar"]


def test_filler_that_grows_threefold_is_not_a_subject():
    def papers(number):
        users = 12 if number >= 15 else 4
        return [about("quasar", aside="It has robustness." * (n < users)) for n in range(12)]

    assert find(papers) == []


def test_chance_alone_seldom_finds_anything():
    assert sum(bool(find(lambda number: [], seed)) for seed in range(12)) <= 12 * MAX_DOUBT


def test_listings_with_nothing_in_common_have_no_rises():
    usage = measure_usage([Tally.take([Sample(n, "cs.LG", "", "")]) for n in range(10)])
    assert Comparison(usage).find_rises(100) == []
