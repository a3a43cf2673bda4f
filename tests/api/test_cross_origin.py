import pytest

ELSEWHERE = "https://lab.example.org"


@pytest.mark.parametrize("route", ["papers", "openapi.json", "papers/2603.99999"])
def test_any_site_may_read_a_public_reply_or_its_error(visitor, route):
    response = visitor.call("GET", route, Origin=ELSEWHERE)
    assert response["Access-Control-Allow-Origin"] == "*"
    assert "Access-Control-Allow-Credentials" not in response


def test_a_cache_keeps_a_reply_without_the_permission_apart(visitor):
    assert "origin" in visitor.call("GET", "papers")["Vary"]


def test_another_site_may_post_json_but_not_send_a_token(visitor):
    asked = {"Origin": ELSEWHERE, "Access-Control-Request-Method": "POST"}
    response = visitor.call("OPTIONS", "related", **asked)
    assert response.status_code == 200
    assert "POST" in response["Access-Control-Allow-Methods"]
    assert response["Access-Control-Allow-Headers"] == "content-type, if-none-match"


def test_no_other_site_may_read_a_page(reader):
    response = reader.get("/library/", headers={"Origin": ELSEWHERE})
    assert (response.status_code, response.get("Access-Control-Allow-Origin")) == (200, None)
