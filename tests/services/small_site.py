"""Run in `manage.py shell`, to fill a site and to see what it holds."""

import hashlib
import json
from threading import Event, Thread

from django.apps import apps
from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.core.management import call_command
from django.db import connection
from django.test import Client

from accounts.groups import watches
from accounts.groups.chat.webhooks import set_webhook
from accounts.groups.membership import create_group
from accounts.identity.tokens import issue_token
from accounts.identity.users import trust_address
from accounts.models import ReadingGroup, User
from accounts.watching.changes import add_watch
from accounts.watching.targets import find_target
from markets.lifecycle.settlement import settle_due
from papers.arxiv import calendar
from papers.models import CacheVersion, Proposal, Term
from peerrevenue.ops.backups.archive import write_backup
from tests.factories import MONDAY, bearer, make_listing, make_paper, make_user
from tests.markets.helpers import order


def fill():
    make_listing(MONDAY, history=True, agent=3)
    settle_due()
    paper = make_paper(
        title="Schrödinger’s $\\mathbb{Z}$ 𝔽", abstract='A "zebra"\tand a\\backslash.'
    )
    for user in [make_user(is_staff=True), make_user()]:
        order(user, "buy", "1.2345")
        watch = {"kind": "category", "value": "cs.DC"}
        api = Client(headers=bearer(user) | {"Host": "localhost"})
        assert api.post("/api/v1/watches", watch, "application/json").status_code == 201
        group = api.post("/api/v1/groups", {"name": "Toy Lab"}, "application/json").json()
        assert api.put(f"/api/v1/groups/{group['id']}/papers/{paper.arxiv_id}").status_code == 201
    agent = Term.objects.get(slug="agent")  # Its table is filled after that of proposals.
    Proposal.objects.create(key="agent", name="agent", status="approved", term=agent)
    ReadingGroup.objects.update(meeting_weekday=1, meeting_time="15:30")
    make_listing(calendar.next_listing_day(MONDAY), agent=5)
    settle_due()
    SessionStore().create()
    call_command("send_digests", "--now", verbosity=0)


def describe():
    """A digest of each table, by way of the models and not of the code that copies them."""
    tables = {}
    for model in set(apps.get_models(include_auto_created=True)) - {CacheVersion}:
        rows = [
            json.dumps(row, default=spell, sort_keys=True) for row in model._base_manager.values()
        ]
        digest = hashlib.sha256("".join(sorted(rows)).encode()).hexdigest()
        tables[model._meta.label] = [len(rows), digest]
    found = Client(headers={"Host": "localhost"}).get("/api/v1/papers?q=zebra").json()["items"]
    print(json.dumps({"tables": tables, "found": len(found), "key": settings.SECRET_KEY}))  # noqa: T201


def spell(value):
    return bytes(value).hex() if isinstance(value, bytes | memoryview) else repr(value)


def trade():
    """It needs new ids, so it fails if a sequence was left behind."""
    assert order(make_user("newcomer@example.org"), "buy", 1).status == "filled"


def back_up_while_trading(path):
    user, is_done, orders = User.objects.first(), Event(), []

    def keep_trading():
        while not is_done.is_set():
            orders.append(order(user, "buy", "0.01"))
        connection.close()

    trader = Thread(target=keep_trading)
    trader.start()
    try:
        write_backup(settings.DATA_DIR / path, lambda rows: None)
    finally:
        is_done.set()
        trader.join()
    assert orders


def add_readers(count):
    users = [User.objects.create_user(f"reader{n}@example.org", None) for n in range(count)]
    for user in users:
        trust_address(user)
        add_watch(user, find_target("category", "cs.DC"))
    print(json.dumps([issue_token(user, "tests") for user in users]))  # noqa: T201


def sign_readers_in():
    sessions = []
    for user in User.objects.order_by("pk"):
        client = Client()
        client.force_login(user)
        sessions.append(client.session.session_key)
    print(json.dumps(sessions))  # noqa: T201


def add_group(webhook):
    group = create_group(User.objects.first(), "Toy Lab").group
    watches.add_watch(group, "category", "cs.DC")
    set_webhook(group, webhook)
