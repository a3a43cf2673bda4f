import stat
import sys

import pytest

from tests.commands import run_command, run_program


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("ARXIV_DELAY", "nan"),
        ("ARXIV_FEED_URL", "feeds.example.org"),
        ("ARXIV_FETCH", "maybe"),
        ("ADMIN_EMAIL", "nobody"),
        ("DATABASE_URL", "mysql://user:hunter2@127.0.0.1/db"),
        ("EMAIL_URL", "smtp://user:hunter2@127.0.0.1:port"),
        ("MARKET_DEPTH", "0"),
        ("REDIS_URL", "127.0.0.1:6379"),
        ("SIGNUP", "yes"),
        ("TRUSTED_PROXIES", "nginx"),
        ("SITE_URL", "https://example.org/papers"),
    ],
)
def test_a_wrong_setting_stops_start_up_with_its_name(tmp_path, name, value):
    result = run_command(tmp_path, "check", **{name: value})
    assert result.returncode == 1
    assert result.stderr.startswith(f"Peer Revenue cannot start. {name} is wrong")
    assert "hunter2" not in result.stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    "server",
    [
        "celery -A peerrevenue worker",
        "celery -A peerrevenue beat",
        "gunicorn -c python:peerrevenue.gunicorn --bind 127.0.0.1:0",
    ],
)
def test_every_server_names_a_wrong_setting_in_one_line(tmp_path, server):
    result = run_program(tmp_path, [sys.executable, "-m", *server.split()], SIGNUP="yes")
    [line] = (result.stdout + result.stderr).splitlines()
    assert result.returncode == 1
    assert line.startswith("Peer Revenue cannot start. SIGNUP is wrong")


@pytest.mark.slow
@pytest.mark.parametrize("role", ["worker", "beat"])
def test_celery_does_not_start_without_redis(tmp_path, role):
    result = run_program(tmp_path, [sys.executable, "-m", "celery", "-A", "peerrevenue", role])
    assert result.returncode == 1
    assert result.stderr.endswith("needs REDIS_URL. Without Redis, run `up`.\n")


@pytest.mark.slow
def test_a_public_site_refuses_a_weak_secret_key(tmp_path):
    result = run_command(tmp_path, "check", SITE_URL="https://example.org", SECRET_KEY="hunter2")
    assert "SECRET_KEY is wrong: it is too easy to guess" in result.stderr


@pytest.mark.slow
def test_a_database_that_was_never_migrated_gets_the_remedy(tmp_path):
    result = run_command(tmp_path, "audit", DATABASE_URL=f"sqlite:///{tmp_path}/other.sqlite3")
    assert result.stderr.endswith("is empty. Run this first: peerrevenue migrate\n")


def test_arxiv_itself_cannot_be_asked_more_often_than_it_allows(tmp_path):
    result = run_command(tmp_path, "check", ARXIV_DELAY="1", ARXIV_OAI_URL="")
    assert "one request every 3 seconds" in result.stderr


def test_a_data_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()
    result = run_command(tmp_path / "file" / "data", "check")
    assert "Set PEERREVENUE_DATA_DIR" in result.stderr


@pytest.mark.slow
def test_the_secret_key_is_made_once_and_kept_private(tmp_path):
    keys = {
        run_command(tmp_path, "diffsettings").stdout.split("\nSECRET_KEY = ")[1].split()[0]
        for _ in range(2)
    }
    path = tmp_path / "secret-key"
    assert keys == {repr(path.read_text())}
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
