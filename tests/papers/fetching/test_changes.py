"""What happens to papers before and after their listing."""

from datetime import date, timedelta

from papers.models import Paper
from tests.arxiv_server import new_york
from tests.pages import text_of
from tests.papers.fetching.story import MON, THU, TUE, WED


def agent_mentions(listing):
    return listing.counts.get(term__slug="agent").mentions


def test_a_paper_held_in_moderation_is_counted_on_the_day_it_appears(site, arxiv):
    held, *_ = arxiv.publish(WED, [{"submitted": new_york(MON - timedelta(20), 9)}, {}])
    arxiv.fail("404", on="feed")

    site.at(WED, 7).sweep()

    assert Paper.objects.get(arxiv_id=held).listed_on == WED
    assert [site.listing(day).counted_papers for day in (MON, TUE, WED)] == [3, 3, 2]


def test_a_replacement_changes_the_text_and_no_count(site, arxiv):
    arxiv.publish(WED, 2)
    arxiv.revise(site.ids[TUE][0], WED, abstract="Nothing of the kind.")

    site.at(WED, 1).sweep()

    paper = Paper.objects.get(arxiv_id=site.ids[TUE][0])
    assert (paper.version, paper.abstract, paper.listed_on) == (2, "Nothing of the kind.", TUE)
    assert paper.arrived_at is None
    assert agent_mentions(site.listing(TUE)) == 1
    assert site.listing(WED).counted_papers == 2


def test_a_cross_listed_paper_is_new_once(site, arxiv):
    arxiv.publish(WED, [{"categories": "cs.LG stat.ML"}])
    arxiv.fail("404", on="oai")

    site.at(WED, 7).sweep()

    assert site.listing(WED).counted_papers == 1
    assert Paper.objects.new_on(WED).get().categories == ["cs.LG", "stat.ML"]


def test_a_late_cross_list_adds_a_category_and_is_not_new(site, arxiv):
    arxiv.publish(WED, 2)
    arxiv.touch(site.ids[TUE][-1], WED, categories="cs.DC math.CO")

    site.at(WED, 1).sweep()

    paper = Paper.objects.get(arxiv_id=site.ids[TUE][-1])
    assert set(paper.filings.values_list("category", "listed_on")) == {
        ("cs.DC", TUE),
        ("math.CO", TUE),
    }
    assert site.listing(WED).counted_papers == 2


def test_a_withdrawn_paper_is_labelled_and_its_count_stands(site, arxiv, client):
    arxiv.revise(site.ids[TUE][0], WED, withdrawn=True)

    site.at(WED, 1).sweep()

    assert "Withdrawn" in text_of(client.get(f"/abs/{site.ids[TUE][0]}/"))
    assert "Withdrawn" not in text_of(client.get(f"/abs/{site.ids[TUE][1]}/"))
    assert (site.listing(TUE).counted_papers, agent_mentions(site.listing(TUE))) == (3, 1)


def test_old_ids_keep_their_archives_and_make_no_listing(site, arxiv, client):
    names = ["cs/9801001", "math/9801001", "solv-int/9801002"]
    for arxiv_id in arxiv.publish(date(1998, 1, 6), [{"id": name} for name in names]):
        arxiv.revise(arxiv_id, WED)

    site.at(WED, 20).sweep()

    old = Paper.objects.filter(listed_on=date(1998, 1, 6), version=2)
    assert sorted(old.values_list("arxiv_id", flat=True)) == names
    assert client.get("/abs/math/9801001/").status_code == 200
    assert site.status(WED) == "none"


def test_the_last_paper_revised_on_a_holiday_is_no_listing(site, arxiv):
    arxiv.revise(arxiv.publish(WED)[-1], THU)

    site.at(THU, 21).sweep()

    site.assert_has_everything()
    assert site.status(THU) == "none"


def test_tex_and_author_lists_come_through_both_sources_alike(site, arxiv):
    paper = {
        "authors": "Ann Lee (MIT, USA) and Bo Wu, and Cy Ng Jr",
        "abstract": r"The Schr\"odinger caf\'e $$\frac{a}{b}$$ if $k<n$ and $m>2$, R&D.",
    }
    by_feed, by_oai = arxiv.publish(WED, [paper, paper])
    arxiv.withhold([by_feed], on="oai")
    arxiv.withhold([by_oai], on="feed")

    site.at(WED, 1).sweep()

    for arxiv_id in (by_feed, by_oai):
        stored = Paper.objects.get(arxiv_id=arxiv_id)
        assert stored.abstract == paper["abstract"]
        assert "Schrödinger café" in stored.abstract_text
        assert "<mfrac>" in stored.abstract_html
        names = stored.authorships.order_by("position").values_list("name", flat=True)
        assert list(names) == ["Ann Lee", "Bo Wu", "Cy Ng Jr"]
        assert stored.pdf_url == f"https://arxiv.org/pdf/{arxiv_id}"
