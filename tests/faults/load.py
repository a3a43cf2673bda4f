"""Readers and traders who keep a site busy, and who remember what it told them."""

import json
import random
import time
from collections import Counter
from http.client import HTTPConnection, HTTPException
from threading import Event, Thread
from uuid import uuid4

from tests.services.deployment import WORDS

PAGES = ["/", "/papers/cs.DC/", "/market/", "/words/agent/", "/search/?q=torus", "/api/v1/papers"]
LONGEST_RUN = 1800  # Seconds, after which every client stops by itself.
LONGEST_RETRYING = 60
NO_ANSWER = 0


class Load:
    def __init__(self, site, tokens, readers=0, pause=0.0):
        self.site, self.pause = site, pause
        self.reads, self.attempts = [], []  # Each is (status, seconds).
        self.acknowledged = {token: [] for token in tokens}
        self.unanswered = []
        self._stop = Event()
        self._threads = [Thread(target=self._trade, args=pair) for pair in enumerate(tokens)]
        self._threads += [Thread(target=self._read, args=[seed]) for seed in range(readers)]

    def __enter__(self):
        self._began = time.monotonic()
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *error):
        self._stop.set()
        for thread in self._threads:
            thread.join()
        self.seconds = time.monotonic() - self._began

    @property
    def orders(self):
        return [order for orders in self.acknowledged.values() for order in orders]

    @property
    def filled(self):
        """How many were filled by the time that they were acknowledged."""
        return sum(order["status"] == "filled" for order in self.orders)

    def find_differences(self):
        """Between the orders that were acknowledged and those that the site now holds."""
        for token, acknowledged in self.acknowledged.items():
            held, url = {}, "/api/v1/orders?limit=500"
            while url:
                page = self.site.get(url, token).raise_for_status().json()
                held |= {order["id"]: order for order in page["items"]}
                url = page["next"]
            for order in acknowledged:
                now = held.pop(order["id"], None)
                if now is None:
                    yield f"Order {order['id']} is lost, or its id was given twice."
                elif order["status"] != "queued" and _terms(now) != _terms(order):
                    yield f"Order {order['id']} was {_terms(order)} and is {_terms(now)}."
            yield from (f"Order {extra} was never acknowledged." for extra in held)
        yield from (f"Order {key} never got an answer." for key in self.unanswered)

    def _goes_on(self):
        return not self._stop.wait(self.pause) and time.monotonic() < self._began + LONGEST_RUN

    def _read(self, seed):
        pick, connection = random.Random(seed).choice, self._connect()
        while self._goes_on():
            ask(connection, self.reads, "GET", pick(PAGES))

    def _trade(self, seed, token):
        """Buy and then sell, sending each order again under the same key until it is answered."""
        pick, connection = random.Random(seed).choice, self._connect()
        while self._goes_on():
            word = pick(WORDS)
            for side in ("buy", "sell"):
                body = json.dumps({"word": word, "side": side, "shares": "0.1"})
                key = uuid4().hex
                headers = {"Authorization": f"Bearer {token}", "Idempotency-Key": key}
                deadline = time.monotonic() + LONGEST_RETRYING
                while time.monotonic() < deadline:
                    status, reply = ask(
                        connection, self.attempts, "POST", "/api/v1/orders", body, headers
                    )
                    if status in {201, 422}:
                        self.acknowledged[token].append(json.loads(reply))
                        break
                    time.sleep(0.5)
                else:
                    self.unanswered.append(key)

    def _connect(self):
        return HTTPConnection("127.0.0.1", self.site.port, timeout=60)


def count_failures(results):
    return Counter(status for status, _ in results if status not in {200, 201, 422})


def ask(connection, results, method, path, body=None, headers=None):
    began = time.monotonic()
    try:
        connection.request(
            method, path, body, {"Content-Type": "application/json"} | (headers or {})
        )
        response = connection.getresponse()
        status, reply = response.status, response.read()
    except (OSError, HTTPException):
        status, reply = NO_ANSWER, b""
    connection.close()  # As nginx does, which also spreads the load over the web processes.
    results.append((status, time.monotonic() - began))
    return status, reply


def _terms(order):
    return order["status"], order["word"], order["side"], order["shares"], order["credits"]
