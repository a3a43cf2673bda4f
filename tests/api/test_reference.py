from peerrevenue.api import api
from peerrevenue.api.schema import list_operations
from tests.pages import attributes, links, parse, text_of


def test_the_root_leads_to_the_reference(visitor):
    assert visitor.get("/api/v1", follow=True).redirect_chain[-1][0] == "/api/v1/docs"


def test_the_reference_has_every_route_and_each_of_its_links_leads_somewhere(visitor):
    page = parse(visitor.get("/api/v1/docs"))
    anchors = set(attributes(page, "[id]", "id"))
    routes = {op["operationId"] for _, _, op in list_operations(api.get_openapi_schema())}
    assert routes | {"object-Paper"} <= anchors
    assert {url[1:] for url in links(page) if url.startswith("#")} <= anchors


def test_the_reference_states_this_sites_rate_limit(visitor, settings):
    settings.API_REQUESTS_PER_MINUTE = 1234
    assert "1,234 requests a minute" in text_of(visitor.get("/api/v1/docs"))
