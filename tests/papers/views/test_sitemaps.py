from urllib.robotparser import RobotFileParser
from xml.etree import ElementTree

import pytest
from django.conf import settings

from papers.models import Paper
from papers.views import sitemaps
from tests.factories import make_paper

pytestmark = pytest.mark.django_db


def locations(client, url):
    root = ElementTree.fromstring(client.get(url.removeprefix(settings.SITE_URL)).content)
    return [loc.text for loc in root.iter("{http://www.sitemaps.org/schemas/sitemap/0.9}loc")]


def read_robots(client):
    robots = RobotFileParser()
    robots.parse(client.get("/robots.txt").text.splitlines())
    return robots


def test_robots_lead_to_every_visible_paper_once(client, monkeypatch):
    hidden, *papers = [make_paper() for _ in range(4)] + [make_paper(arxiv_id="hep-th/9901001")]
    Paper.objects.filter(pk=hidden.pk).update(hidden=True)
    monkeypatch.setattr(sitemaps, "PAPERS_A_SITEMAP", papers[1].pk)
    (index,) = read_robots(client).site_maps()
    urls = [url for part in locations(client, index) for url in locations(client, part)]
    paths = [url.removeprefix(settings.SITE_URL) for url in urls]
    assert sorted(p for p in paths if "/abs/" in p) == sorted(f"/abs/{p}/" for p in papers)
    assert {"/", "/papers/cs/", "/papers/cs.DC/", "/words/agent/"} < set(paths)


@pytest.mark.parametrize("number", [0, 1, 10**30])
def test_there_is_no_sitemap_beyond_the_papers(client, number):
    assert client.get(f"/sitemap-papers-{number}.xml").status_code == 404


def test_crawlers_may_read_papers_but_not_searches(client):
    robots = read_robots(client)
    assert robots.can_fetch("any", "/abs/2603.00001/")
    assert robots.can_fetch("any", "/feeds/search/?q=toy")
    assert not robots.can_fetch("any", "/search/?q=toy")


def test_crawlers_are_kept_from_the_demos_invented_papers(client, settings):
    settings.DEMO = True
    assert not read_robots(client).can_fetch("any", "/abs/2603.00001/")
