import logging
import threading

import pytest
from django.urls import get_resolver, path, reverse

from peerrevenue.ops.logs import ErrorMailHandler, RedactingFormatter, redact
from tests.commands import run_command

SECRET = "Zq7-hunter2_hunter2hunter2"


def fail(request, key):
    raise ValueError("It broke.")


urlpatterns = [path("watchlist/feed/<key>.atom", fail)]


def test_every_route_with_a_key_or_token_is_hidden():
    hidden = []
    for name in filter(lambda name: isinstance(name, str), get_resolver().reverse_dict):
        parameters = get_resolver().reverse_dict[name][0][0][1]
        if {"key", "token"} & set(parameters):
            values = {p: SECRET if p in {"key", "token"} else "1" for p in parameters}
            hidden.append(redact(reverse(name, kwargs=values)))
    assert len(hidden) >= 3
    assert "hunter2" not in " ".join(hidden)


@pytest.mark.parametrize(
    "line",
    [
        f"Bearer pr_{SECRET}",
        f"Cannot connect to redis://:{SECRET}@127.0.0.1:6379/0",
        f"duplicate key\nDETAIL:  Key (session_key)=({SECRET}) already exists.",
        "535 The password hunter2! is wrong",
    ],
)
def test_secrets_in_messages_are_hidden(settings, line):
    settings.EMAIL_HOST_PASSWORD = "hunter2!"
    assert "hunter2" not in redact(line)


@pytest.mark.urls(__name__)
def test_an_error_is_mailed_once_and_without_secrets(db, client, settings, mailoutbox):
    settings.ADMINS = [("Operator", "operator@example.org")]
    handler = ErrorMailHandler()
    handler.setFormatter(RedactingFormatter())
    client.raise_request_exception = False
    client.cookies["sessionid"] = SECRET
    before = set(threading.enumerate())
    logging.root.addHandler(handler)
    try:
        for _ in range(3):
            client.post(f"/watchlist/feed/{SECRET}.atom?next={SECRET}", {"password": SECRET})
    finally:
        logging.root.removeHandler(handler)
    for thread in set(threading.enumerate()) - before:
        thread.join()
    [mail] = mailoutbox
    assert mail.subject.endswith("Internal Server Error: /watchlist/feed/[hidden]")
    assert "ValueError: It broke." in mail.body
    assert "hunter2" not in mail.body


@pytest.mark.slow
def test_with_an_admin_address_errors_are_mailed(tmp_path):
    code = f"import logging; logging.getLogger('django.request').error('Bad pr_{SECRET}')"
    result = run_command(tmp_path, "shell", "-c", code, ADMIN_EMAIL="operator@example.org")
    [mail] = (tmp_path / "mail").iterdir()
    for text in (mail.read_text(), result.stderr):
        assert "Bad pr_[hidden]" in text
        assert "hunter2" not in text


def test_an_unknown_host_gets_one_line_of_advice(db, client, caplog):
    logger = logging.getLogger("django.security")
    logger.addHandler(caplog.handler)
    try:
        assert client.get("/", headers={"Host": "other.example"}).status_code == 400
    finally:
        logger.removeHandler(caplog.handler)
    assert "'other.example' was refused. If that is this site, set SITE_URL." in caplog.text
    assert "Traceback" not in caplog.text
