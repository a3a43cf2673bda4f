import pytest
from django.core.handlers.wsgi import WSGIHandler


@pytest.mark.parametrize("path", ["/robots.txt", "/healthz"])
def test_head_gives_the_length_and_no_body(db, rf, path):
    # The test client would drop the body itself.
    handler = WSGIHandler()
    get, head = handler.get_response(rf.get(path)), handler.get_response(rf.head(path))
    assert (head.content, int(head["Content-Length"])) == (b"", len(get.content))
