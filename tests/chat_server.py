"""A chat service's incoming webhook on loopback, with faults on demand."""

import json
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

import pytest

SECRET = "hush-0123456789"


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        chat = self.server
        chat.texts.append(json.loads(self.rfile.read(int(self.headers["Content-Length"])))["text"])
        chat.may_answer.wait(60)
        status = chat.statuses.pop(0) if chat.statuses else 200
        if status is None:
            return
        with suppress(ConnectionError):  # The sender may have been killed.
            self.send_response(status)
            self.send_header("Location", f"http://{chat.host}/elsewhere")
            self.send_header("Content-Length", "0")
            self.end_headers()

    def log_message(self, *arguments):
        pass


class ChatServer(ThreadingHTTPServer):
    """Answers with each of `statuses` and then with 200. For None, it hangs up."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.host}/hooks/{SECRET}"
        self.texts, self.statuses, self.may_answer = [], [], Event()
        self.may_answer.set()

    def __enter__(self):
        Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *error):
        self.may_answer.set()
        self.shutdown()
        self.server_close()


@pytest.fixture
def chat(settings):
    with ChatServer() as server:
        settings.WEBHOOK_HOSTS = [server.host]
        yield server
