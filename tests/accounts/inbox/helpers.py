from datetime import timedelta
from urllib.parse import urljoin

from papers.storing.ingest import store_papers
from tests.factories import MONDAY, bearer, make_record
from tests.pages import attributes, one, select, text_of


def day(number):
    return MONDAY + timedelta(days=number)


def store(count, **fields):
    """Store some papers, and return their arXiv ids."""
    records = [make_record(**fields) for _ in range(count)]
    store_papers(records)
    return [record.arxiv_id for record in records]


def unread(client, user):
    items = client.get("/api/v1/inbox", {"limit": 500}, headers=bearer(user)).json()["items"]
    return [item["paper"]["id"] for item in items]


def post_read(client, user, **body):
    return client.post("/api/v1/inbox/read", body, "application/json", headers=bearer(user))


def follow(page, selector):
    """Return the address of the first link that matches, or None."""
    return next((urljoin("/", url) for url in attributes(page, selector, "href")), None)


def own_address(page):
    return one(page, ".today")["data-here"]


def sentence(page):
    return text_of(one(page, ".standfirst"))


def picks(page):
    return attributes(page, "#section-picks .paper", "id")


def press_done(client, page, section="all"):
    assert select(page, f'button[form=done][value="{section}"]')
    fields = select(page, "#done input, input[form=done]")
    data = {field["name"]: field["value"] for field in fields}
    return client.post(one(page, "#done")["action"], data | {"section": section}, follow=True)
