"""A trading bot. It buys words that the past week's papers used more than their price expects.

PEERREVENUE_TOKEN=... python examples/bot.py http://127.0.0.1:8000
"""

import json
import os
import sys
import time
from collections.abc import Iterator
from datetime import date, timedelta
from decimal import Decimal
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urljoin
from urllib.request import Request, urlopen

API = urljoin(sys.argv[1], "/api/v1/")
STAKE = "200"  # Credits for each word.
EDGE = Decimal("1.05")  # Buy when the week's rate is this far above the price.


def call(route: str, body: object = None, key: str = "") -> Any:
    headers = {"Authorization": f"Bearer {os.environ['PEERREVENUE_TOKEN']}"}
    if body:
        headers |= {"Content-Type": "application/json", "Idempotency-Key": key}
    request = Request(urljoin(API, route), json.dumps(body).encode() if body else None, headers)
    try:
        with urlopen(request, timeout=30) as response:
            return json.load(response)
    except HTTPError as error:
        if error.code == 429:
            time.sleep(int(error.headers["Retry-After"]))
            return call(route, body, key)
        failure = json.load(error)
        if failure.get("status") == "refused":
            return failure
        sys.exit(failure["detail"])


def read_all(route: str) -> Iterator[Any]:
    while route:
        page = call(route)
        yield from page["items"]
        route = page["next"]


def trade(slug: str, side: str, day: date, **amounts: str) -> None:
    # One key for each word and listing, so running twice never trades twice.
    order = call("orders", {"word": slug, "side": side, **amounts}, f"{day} {side} {slug}")
    print(side, slug, order["status"], order["reason"])


held = {
    position["word"]: Decimal(position["shares"]) for position in call("portfolio")["positions"]
}
listings = call("listings?limit=1")["items"] or sys.exit("The site has no listings yet.")
latest = date.fromisoformat(listings[0]["day"])
for word in read_all("words?trading=true&limit=500"):
    slug, price = word["slug"], Decimal(word["price"])
    week = list(read_all(f"words/{slug}/history?since={latest - timedelta(days=6)}"))
    mentions, papers = (sum(row[name] for row in week) for name in ("mentions", "papers"))
    if not papers:
        continue
    rate = Decimal(1000 * mentions) / papers  # What the price is a forecast of.
    if slug not in held and mentions >= 50 and rate > price * EDGE:
        trade(slug, "buy", latest, credits=STAKE)
    elif held.get(slug, 0) > 0 and rate < price:
        trade(slug, "sell", latest, shares=str(held[slug]))
print("Worth", call("portfolio")["worth"])
