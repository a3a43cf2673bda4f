"""Each run prints what it sees, and yields a sentence for each promise that was broken."""

import time
from contextlib import contextmanager
from datetime import timedelta
from threading import Event

from papers.arxiv import calendar
from tests.chat_server import SECRET, ChatServer
from tests.faults.checks import check_books, check_digests, sum_up
from tests.faults.load import Load, count_failures
from tests.services.deployment import Deployment
from tests.services.servers import PostgreSQL, Redis, wait_until

OUTAGE = 8  # Seconds.
HISTORY_DAYS = 42


def kill_everything_in_turn(folder):
    """Each fault gets a listing of its own, and strikes while that listing is being dealt with."""
    with PostgreSQL() as database, Redis() as redis:  # noqa: SIM117
        with Deployment(folder, database.url, redis.url) as site:
            tokens = site.prepare(readers=12)
            web = site.start_web()
            workers = {
                name: site.start_worker(name) for name in ("fetch,default", "settle", "mail")
            }
            site.start_beat()
            faults = [
                ("Redis", _while_mailing, _outage(redis), True),
                ("PostgreSQL", _while_mailing, _outage(database), False),
                ("the fetch worker", _while_fetching, _outage(workers["fetch,default"]), True),
                ("the settle worker", _once_counted, _outage(workers["settle"]), True),
                ("the mail worker", _while_mailing, _outage(workers["mail"]), True),
                ("a web process", _while_trading, web.kill_one_child, False),
            ]
            with Load(site, tokens, readers=6, pause=4) as load:
                for name, moment, strike, reading_goes_on in faults:
                    reads, attempts = len(load.reads), len(load.attempts)
                    _suffer(site, load, moment, strike)
                    reads, attempts = load.reads[reads:], load.attempts[attempts:]
                    print(f"Killed {name}. Pages: {sum_up(reads)} Orders: {sum_up(attempts)}")
                    if reading_goes_on and count_failures(reads + attempts):
                        yield f"Requests failed without {name}."
            yield from check_books(site, load)
            yield from check_digests(site, expected=len(tokens) * len(faults))
            if (health := site.get("/healthz").json())["status"] != "ok":
                yield f"The site has not recovered: {health}"


def trade_during_a_back_fill(folder):
    """On SQLite, under `up`."""
    with Deployment(folder) as site:
        tokens = site.prepare(readers=20, papers=200, earlier_days=45)
        web = site.start_all_in_one()
        with Load(site, tokens, readers=2, pause=0.1) as load:
            print(site.run("fetch", "--days", "45").splitlines()[-1])
        print(f"In {load.seconds:.0f} s. Pages: {sum_up(load.reads)}")
        print(f"Orders: {sum_up(load.attempts)}")
        if count_failures(load.reads + load.attempts) or "database is locked" in web.output:
            yield "Requests failed during the back-fill."
        yield from check_books(site, load)


def kill_while_filling_history(folder):
    """On SQLite, under `up`, which dies with some of a span of older listings stored."""
    with Deployment(folder) as site:
        tokens = site.prepare(readers=4, earlier_days=HISTORY_DAYS)
        first_day = site.day - timedelta(HISTORY_DAYS)
        site.environment["HISTORY_DAYS"] = str(HISTORY_DAYS)
        site.arxiv.requests.clear()
        site.arxiv.fail("hang", on="oai", after=3, times=1)
        web = site.start_all_in_one()
        with Load(site, tokens, pause=1) as load:
            wait_until(lambda: load.filled and len(site.arxiv.requests) > 3, "the fourth page")
        yield from check_books(site, load)
        prices = _traded_prices(site, load)

        web.kill()
        web.start()

        wait_until(lambda: "filling to" not in site.get("/status/").text, "the history")
        listings = site.get("/api/v1/listings?limit=500").json()["items"]
        counts = {it["day"]: it["papers"] for it in listings if it["status"] == "counted"}
        truth = {str(day): len(ids) for day, ids in site.arxiv.truth().items() if day >= first_day}
        print(f"Killed and restarted. {len(counts)} of {len(truth)} listings were counted.")
        if counts != truth:
            yield "The listings differ from arXiv's."
        if _traded_prices(site, load) != prices:
            yield "The older listings moved a traded price."
        if site.mail.envelopes:
            yield "The older listings were mailed."
        yield from check_books(site, load)


def kill_during_a_chat_post(folder):
    """On SQLite, under `up`, which dies once the chat has a post and has not yet said so."""
    with Deployment(folder) as site, ChatServer() as chat:
        site.environment["WEBHOOK_HOSTS"] = chat.host
        site.prepare(readers=1, earlier_days=0)
        code = f"from tests.services.small_site import *; add_group({chat.url!r})"
        site.run("shell", "-v0", "-c", code)
        chat.may_answer.clear()
        web = site.start_all_in_one()
        wait_until(lambda: chat.texts, "the first post")

        web.kill()
        chat.may_answer.set()
        web.start()

        days = [calendar.spell_day(site.day)]
        time.sleep(OUTAGE)  # Long enough for a sweep to repeat the post, if it would.
        site.next_listing()
        days.append(calendar.spell_day(site.day))
        wait_until(lambda: days[1] in chat.texts[-1], "the next listing's post")
        time.sleep(OUTAGE)
        counts = [sum(day in text for text in chat.texts) for day in days]
        print(f"Killed and restarted. Posts of that listing and of the next: {counts}.")
        if counts != [1, 1]:
            yield "A listing was not posted exactly once."
        if SECRET in web.output:
            yield "The webhook's address is in the log."


def _traded_prices(site, load):
    words = {order["word"] for order in load.orders if order["status"] == "filled"}
    return {word: site.get(f"/api/v1/words/{word}").json()["price"] for word in words}


def measure_orders(folder):
    """32 clients for 30 seconds, each sending its next order as soon as it has an answer."""
    with PostgreSQL() as database, Redis() as redis:  # noqa: SIM117
        with Deployment(folder, database.url, redis.url) as site:
            tokens = site.prepare(readers=32)
            site.start_web()
            with Load(site, tokens) as load:
                time.sleep(30)
            print(
                f"{load.filled / load.seconds:.0f} orders filled a second. {sum_up(load.attempts)}"
            )
            if count_failures(load.attempts):
                yield "Orders failed."
            yield from check_books(site, load)


def _suffer(site, load, moment, strike):
    mails, readers = len(site.mail.envelopes), len(load.acknowledged)
    with moment(site):
        restart = strike()
    time.sleep(OUTAGE)
    if restart:
        restart()
    wait_until(site.has_settled, "the settlement")
    # A digest that was claimed as its sender died is missed rather than risked twice.
    wait_until(lambda: len(site.mail.envelopes) >= mails + readers - 1, "the digests")
    filled = load.filled
    wait_until(lambda: load.filled > filled, "trading to resume")


def _outage(process):
    def strike():
        process.kill()
        return process.start

    return strike


@contextmanager
def _while_trading(site):
    yield
    site.next_listing()


@contextmanager
def _while_fetching(site):
    site.arxiv.requests.clear()
    site.arxiv.fail("hang", on="oai", times=1)
    site.next_listing()
    wait_until(lambda: any(r.source == "oai" for r in site.arxiv.requests), "the fetch")
    yield


@contextmanager
def _once_counted(site):
    def is_counted():
        listings = site.get("/api/v1/listings?limit=500").json()["items"]
        return any((it["day"], it["status"]) == (str(site.day), "counted") for it in listings)

    site.next_listing()
    wait_until(is_counted, "the listing")
    yield


@contextmanager
def _while_mailing(site):
    """The worst moment: the mail server has a digest, and has not yet said so."""
    has_mail, may_answer = Event(), Event()
    site.mail.on_mail = lambda address: has_mail.set() or may_answer.wait(60)
    site.next_listing()
    try:
        wait_until(has_mail.is_set, "a digest")
        yield
    finally:
        may_answer.set()
