"""The release's database and backup open whole, and what that site handed out still works."""

import gzip
import json
import sqlite3
import zipfile
from contextlib import closing
from datetime import datetime
from io import StringIO

import pytest
from allauth.account.models import EmailAddress
from django.apps import apps
from django.core.management import call_command
from django.db import connection
from django.test import Client

from accounts.identity.links import make_confirmation_key
from accounts.models import Digest, Frequency, User
from markets.lifecycle.settlement import settle_due
from markets.models import Order
from papers.models import FetchState, Paper
from papers.storing.counting import count_listing
from tests.commands import run_command
from tests.factories import PASSWORD, make_paper, make_user
from tests.markets.helpers import assert_books_agree, order
from tests.released import RELEASE, read_json

HANDED_OUT = read_json("handed_out.json")
NOW = datetime.fromisoformat(HANDED_OUT["at"])

# Cache versions are random, and are renewed by design.
RENEWED_TABLES = {"papers_stamp"}
# `migrate` adds rows to these.
GROWING_TABLES = {
    "auth_group_permissions",
    "auth_permission",
    "django_content_type",
    "papers_category",
    "papers_fetchstate",  # To record that a site which never fetched is no new site.
    "papers_term",
}
# (table, column): values that a migration changes on purpose.
CHANGED_COLUMNS = {
    ("django_content_type", "model"),  # It follows a model's name.
    ("papers_term", "counted_at"),  # An untraded word that gets a sense is counted again.
}


def unpack_database(folder):
    path = folder / "db.sqlite3"
    path.write_bytes(gzip.decompress((RELEASE / "db.sqlite3.gz").read_bytes()))
    return path


def open_database(folder):
    path = unpack_database(folder)
    if connection.vendor == "postgresql":
        call_command("move_to_postgresql", path, "--replace", stdout=StringIO())
        return
    connection.ensure_connection()
    with closing(sqlite3.connect(path)) as released:
        # A copy into a database in WAL mode needs pages of the same size.
        released.executescript("PRAGMA journal_mode = DELETE; PRAGMA page_size = 16384; VACUUM")
        released.backup(connection.connection)
    call_command("migrate", verbosity=0)


def restore_backup(folder):
    call_command("restore", RELEASE / "backup.zip", "--replace", stdout=StringIO())


@pytest.fixture(
    scope="module", params=[open_database, pytest.param(restore_backup, marks=pytest.mark.slow)]
)
def _released_data(request, django_db_setup, django_db_blocker, tmp_path_factory):
    """Put the released site in the place of the tests' database, for the tests of this file."""
    try:
        with django_db_blocker.unblock():
            request.param(tmp_path_factory.mktemp("released"))
        yield
    finally:
        with django_db_blocker.unblock():
            call_command("flush", interactive=False, verbosity=0)


@pytest.fixture
def ada(_released_data, db, settings, time_machine):
    """The site's busiest reader, at the moment when the site was recorded."""
    settings.SECRET_KEY = HANDED_OUT["secret_key"]
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.PBKDF2PasswordHasher"]
    time_machine.move_to(NOW)
    return User.objects.get(handle="ada")


@pytest.fixture
def api(ada):
    return Client(headers={"Authorization": f"Bearer {HANDED_OUT['token']}"})


def read_released_tables():
    """Yield each table's name, columns and rows, without the site's own reader of backups."""
    with zipfile.ZipFile(RELEASE / "backup.zip") as backup:
        for file in zipfile.Path(backup, "tables/").iterdir():
            columns, *rows = map(json.loads, file.read_bytes().splitlines())
            yield file.stem, columns, rows


def keep_known(now, then):
    """Drop from a reply the fields that were added since `then`."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: keep_known(now[key], then[key]) for key in now.keys() & then.keys()}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(keep_known, now, then))
    return now


def test_every_table_keeps_its_name_and_every_row_its_values(ada):
    models = {model._meta.db_table: model for model in apps.get_models(include_auto_created=True)}
    compared = 0
    for table, columns, rows in read_released_tables():
        meta = models[table]._meta
        if table in RENEWED_TABLES:
            continue
        fields = {field.column or field.name: field for field in meta.fields}
        kept = {name: fields[name] for name in columns if (table, name) not in CHANGED_COLUMNS}
        stored = {row.pk: row for row in models[table]._base_manager.all()}
        for values in rows:
            row = dict(zip(columns, values, strict=True))
            found = stored.pop(meta.pk.to_python(row[meta.pk.column]))
            expected = {name: field.to_python(row[name]) for name, field in kept.items()}
            assert {name: getattr(found, f.attname) for name, f in kept.items()} == expected, table
            compared += 1
        assert table in GROWING_TABLES or not stored, table
    assert compared == 2155


def test_a_program_can_still_filter_load_and_update_an_abstract(ada):
    before = Paper.objects.get(arxiv_id="2603.90001")
    assert before in Paper.objects.filter(abstract__icontains=before.abstract[:12].upper())
    assert Paper.objects.only("abstract").get(pk=before.pk).abstract == before.abstract
    Paper.objects.filter(pk=before.pk).update(abstract="Rewritten.")
    after = Paper.objects.get(abstract="Rewritten.")
    assert (after.abstract_html, after.abstract_text) == (
        before.abstract_html,
        before.abstract_text,
    )


@pytest.mark.parametrize(
    ("table", "column"),
    [("papers_paper", "arxiv_id"), ("papers_author", "slug"), ("papers_author", "family_key")],
)
def test_a_large_table_keeps_one_index_of_a_text_column(ada, table, column):
    with connection.cursor() as cursor:
        indexes = connection.introspection.get_constraints(cursor, table).values()
    assert [index["columns"] for index in indexes].count([column]) == 1


def test_the_books_agree(ada):
    call_command("audit", stdout=(output := StringIO()))
    assert "The books agree: 3 traders, 12 transfers and 5 words." in output.getvalue()


@pytest.mark.parametrize("path", HANDED_OUT["replies"])
def test_a_token_gets_the_replies_that_it_got(api, path):
    then = HANDED_OUT["replies"][path]
    assert keep_known(api.get(f"/api/v1/{path}").json(), then) == then


def test_a_cursor_still_leads_to_the_second_page(api):
    for link in HANDED_OUT["cursors"]:
        first_two = api.get(link.partition("?")[0], {"limit": 2}).json()["items"]
        assert api.get(link).json().get("items") == first_two[1:], link


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("/", "Zebra Crossing"),
        ("/abs/2603.90001/", "Łojasiewicz"),
        ("/abs/hep-th/9901999/", "A Toy Result"),
        ("/papers/cs.DC/", "A Toy Result"),
        ("/search/?q=schrodinger", "2603.90001"),
        ("/watchlist/", "Cy Prolix"),
        ("/library/", "Größe"),
        ("/library/export.bib", "hep-th/9901999"),
        ("/for-you/not-interested/", "An Invented Zebra"),
        ("/market/", "diffusion"),
        ("/market/rising/", "zebra crossing"),
        ("/words/transformer/", "An invented reason."),
        ("/portfolio/", "6,435.94"),
        ("/leaderboard/", "ben"),
        ("/accounts/tokens/", "invented notebook"),
        (HANDED_OUT["private_feed"], "2603.90001"),
    ],
)
def test_a_reader_is_still_signed_in_and_finds_their_things(ada, client, path, text):
    client.cookies["sessionid"] = HANDED_OUT["session"]
    response = client.get(path)
    assert response.status_code == 200
    assert text in response.getvalue().decode()


def test_a_password_still_signs_in(ada, client):
    assert client.login(email=ada.email, password=PASSWORD)


def test_a_curator_keeps_their_rights(ada, client):
    client.force_login(User.objects.get(handle="cleo"))
    assert "diffusion" in client.get("/admin/papers/term/", {"q": "diffusion"}).text
    assert client.get("/admin/accounts/savedpaper/").status_code == 403


def test_the_link_in_a_sent_digest_still_unsubscribes(ada, client):
    client.post(HANDED_OUT["unsubscribe"], {"List-Unsubscribe": "One-Click"})
    assert ada.subscription.frequency == Frequency.OFF


def test_a_change_of_address_stays_pending_and_needs_a_link_that_is_bound_to_it(ada, client):
    pending = EmailAddress.objects.filter(email="ben@example.net", verified=False)
    assert client.post(HANDED_OUT["confirm_address"]).status_code == 404  # It names only an id.
    client.post(f"/accounts/confirm-email/{make_confirmation_key(pending.get())}/")
    assert User.objects.get(handle="ben").email == "ben@example.net"


def test_a_mailed_link_still_resets_a_password(ada, client):
    assert client.get(HANDED_OUT["reset_password"]).url.endswith("-set-password/")


@pytest.mark.parametrize(
    ("action", "path", "text"),
    [
        ("save", "library", "2603.90002"),
        ("watch", "watches", "cs.LG"),
        ("propose", "proposals", "toy result"),
    ],
)
def test_a_visitors_press_takes_effect_once_they_sign_in(ada, api, client, action, path, text):
    assert text not in api.get(f"/api/v1/{path}").text
    client.cookies["sessionid"] = HANDED_OUT["pending_actions"][action]
    client.force_login(ada)
    client.get("/accounts/resume/")
    assert text in api.get(f"/api/v1/{path}").text


def test_a_sent_digest_is_not_sent_again(ada, mailoutbox):
    call_command("send_digests", "--now", verbosity=0)
    assert (mailoutbox, Digest.objects.count()) == ([], 2)


def test_the_next_listing_settles_fills_the_queued_order_and_is_mailed(ada, mailoutbox):
    make_paper(news=True, arxiv_id="2603.90003", listed_on=NOW.date())
    count_listing(NOW.date())
    settle_due()
    assert Order.objects.get(key="waiting").status == "filled"
    assert order(ada, "cover", 5, "diffusion").status == "filled"
    assert order(make_user(), "buy", 1).status == "filled"
    assert_books_agree()
    call_command("send_digests", "--now", verbosity=0)
    assert [mail.to for mail in mailoutbox] == [[ada.email]]


@pytest.mark.slow
def test_the_first_command_after_an_upgrade_migrates_the_data_folder(tmp_path):
    unpack_database(tmp_path)
    audit = run_command(tmp_path, "audit")
    assert "The books agree: 3 traders" in audit.stdout
    assert "Applying papers.0011_compress_abstracts" in audit.stderr
    assert "Applying" not in audit.stdout
    assert run_command(tmp_path, "migrate", "--check").returncode == 0


def test_an_upgraded_site_fills_no_history_until_it_is_told_to(ada):
    assert FetchState.objects.load().history_days == 0
