"""Have the released code write a small invented site, its backup, and what it handed out."""

# ruff: noqa: E402
import gzip
import json
import os
import re
from datetime import UTC, date, datetime
from pathlib import Path

import django
import time_machine

OUT = Path(__file__).parent / "c5e867f"
KEY = "an-invented-key-that-guards-only-invented-data"
os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
clock = time_machine.travel(datetime(2026, 2, 27, 12, tzinfo=UTC)).start()
django.setup()

from accounts.tokens import issue_token
from accounts.users import delete_account
from allauth.account.models import EmailAddress, EmailConfirmationHMAC
from django.conf import global_settings, settings
from django.contrib.auth.models import Group
from django.core import mail
from django.core.management import call_command
from django.db import connection
from django.test import Client
from django.test.utils import setup_test_environment
from markets.curation import halt_word, retire_word
from markets.orders import cancel_order
from markets.settlement import settle_due
from peerrevenue.nominations import propose_word

from accounts.digests.subscriptions import change_subscription, unsubscribe_path
from accounts.library.importing import start_import
from accounts.library.references import Reference
from accounts.library.saving import save_paper
from accounts.models import PrivateFeed
from accounts.recommending.dismissals import dismiss_paper
from tests.accounts.watching.helpers import mute, watch
from tests.factories import make_listing, make_paper, make_user
from tests.markets.helpers import order, word

settings.SECRET_KEY = KEY
settings.PASSWORD_HASHERS = global_settings.PASSWORD_HASHERS
setup_test_environment()
call_command("migrate", verbosity=0)


def publish(day, **mentions):
    clock.move_to(datetime(day.year, day.month, day.day, 6, tzinfo=UTC))
    make_listing(day, **mentions)
    settle_due()


# Readers, and what they follow.
publish(date(2026, 2, 27), history=True, agent=4, diffusion=3, transformer=2, benchmark=2)
ada = make_user("ada@example.org", handle="ada", time_zone="Europe/Warsaw")
ben = make_user("ben@example.org", handle="ben", just_the_papers=True)
leaver = make_user("leaver@example.org")
curator = make_user("curator@example.org", handle="cleo", is_staff=True)
curator.groups.set(Group.objects.all())
watch(ada, "category", "cs.DC")
watch(ada, "word", "agent", scope="mine")
watch(ada, "author", "Zoë Łojasiewicz", initials=True)
watch(ada, "search", '"zebra crossing"')
watch(ben, "category", "math.AG")
mute(ada, "word", "benchmark")
mute(ada, "author", "Cy Prolix")
change_subscription(ben, frequency="weekly", hour=7, weekday=4)
token = issue_token(ada, "invented bot")
issue_token(ada, "invented notebook")

# Trades, on either side of three listings. The first is in another season.
order(ada, "buy", "12.3456")
order(ada, "short", 5, "diffusion")
order(ben, "short", 3)
order(ben, "buy", 2, "transformer")
order(leaver, "buy", 7)
order(ada, "buy", 1_000_000)  # Refused.
papers = [
    make_paper(
        news=True,
        arxiv_id="2603.90001",
        title="Schrödinger’s Zebra Crossing over $\\mathbb{Z}$ and 𝔽",
        abstract='An invented "agent"\tcrosses in $O(n^2)$ steps, <b>unharmed</b>.',
        authors="Zoë Łojasiewicz and Jan van der Toy",
        categories=("cs.DC", "math.AG"),
        comments="7 invented pages",
        doi="10.0000/invented",
    ),
    make_paper(news=True, arxiv_id="2603.90002", title="An Invented Zebra", authors="Cy Prolix"),
    make_paper(arxiv_id="hep-th/9901999", categories=("hep-th",), listed_on=date(1999, 1, 29)),
]
publish(date(2026, 3, 2), agent=7, diffusion=1, transformer=2, benchmark=3)
order(ada, "sell", 2)
delete_account(leaver)
retire_word(word("transformer"), "An invented reason.")
publish(date(2026, 3, 3), agent=5, diffusion=2, benchmark=1)
halt_word(word("benchmark"), "Another invented reason.")
call_command("send_digests", "--now")

# A library, and the rest of what a reader can own.
save_paper(ada, papers[0], tags=["to read", "Größe"], note="Line one.\nA \\ and a “quote”.")
save_paper(ada, papers[2])
dismiss_paper(ada, papers[1])
start_import(ada, [Reference("An invented line with no id")], "invented.bib")
propose_word(ada, "zebra crossing", "It is everywhere.")
feed = PrivateFeed.objects.create(user=ada)
browser = Client()
browser.force_login(ada)
browser.get("/")

# The next listing is due, so the market is closed and orders wait.
clock.move_to(datetime(2026, 3, 4, 1, 30, tzinfo=UTC))
settings.ARXIV_FETCH = True
assert order(ada, "buy", 1, key="waiting").status == "queued"
cancel_order(ben, order(ben, "buy", 1).pk)
settings.ARXIV_FETCH = False


def press_as_visitor(path, **data):
    visitor = Client()
    assert visitor.post(path, data).status_code == 302
    return visitor.cookies["sessionid"].value


address = EmailAddress.objects.create(user=ben, email="ben@example.net")
Client().post("/accounts/password/reset/", {"email": ben.email})
handed_out = {
    "at": datetime.now(UTC).isoformat(),
    "secret_key": KEY,
    "token": token,
    "session": browser.cookies["sessionid"].value,
    "private_feed": feed.get_absolute_url(),
    "unsubscribe": unsubscribe_path(ada),
    "reset_password": re.search(r"/accounts/password/reset/key/\S+", mail.outbox[-1].body)[0],
    "confirm_address": f"/accounts/confirm-email/{EmailConfirmationHMAC(address).key}/",
    "pending_actions": {
        "save": press_as_visitor("/library/save/", save="2603.90002"),
        "watch": press_as_visitor("/watchlist/change/", kind="category", value="cs.LG"),
        "propose": press_as_visitor("/market/rising/propose/", word="toy result"),
    },
}
api = Client(headers={"Authorization": f"Bearer {token}"})
OWNED = ["watches", "mutes", "library", "library/tags", "orders", "portfolio"]
OWNED += ["portfolio/history", "portfolio/results", "portfolio/transfers", "words/agent/history"]
LISTS = [*OWNED, "papers", "listings", "categories", "words", "leaderboard", "tokens"]
handed_out["replies"] = {path: api.get(f"/api/v1/{path}").json() for path in OWNED}
pages = [api.get(f"/api/v1/{path}?limit=1").json() for path in [*LISTS, "watched-papers"]]
handed_out["cursors"] = [page["next"] for page in pages if page.get("next")]

(OUT / "handed_out.json").write_text(json.dumps(handed_out, indent=1) + "\n")
call_command("audit")
(OUT / "backup.zip").unlink(missing_ok=True)
call_command("backup", OUT / "backup.zip")
connection.cursor().execute("VACUUM")
connection.close()
database = (settings.DATA_DIR / "db.sqlite3").read_bytes()
(OUT / "db.sqlite3.gz").write_bytes(gzip.compress(database))
