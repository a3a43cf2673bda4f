import json
import shutil
import stat
import zipfile

import pytest

from tests.commands import run_command

pytestmark = pytest.mark.slow


def succeed(folder, *arguments, **settings):
    result = run_command(folder, *arguments, **settings)
    assert result.returncode == 0, result.stderr
    return result.stdout


def call(folder, *calls, **settings):
    code = "; ".join(["from tests.services.small_site import *", *calls])
    return succeed(folder, "shell", "-v0", "-c", code, **settings)


def describe(folder, *then, **settings):
    return json.loads(call(folder, "describe()", *then, **settings))


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """A small site's folder, with a backup in it, and what the site holds."""
    folder = tmp_path_factory.mktemp("original")
    succeed(folder, "migrate")
    held = json.loads(call(folder, "fill()", "describe()").splitlines()[-1])
    assert held["found"] == 1
    assert held["tables"]["markets.Order"][0] == 2
    succeed(folder, "backup", folder / "backup.zip")
    return folder, held


@pytest.fixture
def site(original, tmp_path):
    return shutil.copytree(original[0], tmp_path / "site")


def test_a_backup_restores_exactly_with_its_key_and_search(original, tmp_path):
    folder, held = original
    assert stat.S_IMODE((folder / "backup.zip").stat().st_mode) == 0o600
    assert "The books agree: 2 traders" in succeed(tmp_path, "restore", folder / "backup.zip")
    assert describe(tmp_path, "trade()") == held


def test_a_backup_made_during_trading_is_of_one_moment(site):
    call(site, "back_up_while_trading('live.zip')")
    assert "The books agree" in succeed(site, "restore", site / "live.zip", "--replace")


def test_a_refused_or_failed_restore_changes_nothing(original, site):
    backup = site / "backup.zip"
    (site / "cut.zip").write_bytes(backup.read_bytes()[:-5000])
    with zipfile.ZipFile(backup) as whole, zipfile.ZipFile(site / "part.zip", "w") as part:
        for name in set(whole.namelist()) - {"tables/markets_order.jsonl"}:
            part.writestr(name, whole.read(name))
    for arguments, complaint in [
        ([backup], "stop the site and add --replace"),
        ([site / "cut.zip", "--replace"], "is damaged, or is not a backup"),
        ([site / "part.zip", "--replace"], "it has no tables/markets_order.jsonl"),
    ]:
        result = run_command(site, "restore", *arguments)
        assert (result.returncode, complaint in result.stderr) == (1, True), result.stderr
    assert describe(site) == original[1]


def test_a_backup_from_an_earlier_release_is_migrated(original, site, tmp_path):
    succeed(site, "migrate", "admin", "0001")
    succeed(site, "backup", site / "earlier.zip")
    succeed(tmp_path, "restore", site / "earlier.zip")
    succeed(tmp_path, "migrate", "--check")


def test_a_site_moves_to_postgresql_and_is_backed_up_there(postgresql_url, original, site):
    held, there = original[1], {"DATABASE_URL": postgresql_url}
    assert "The books agree: 2 traders" in succeed(site, "move_to_postgresql", **there)
    assert describe(site, **there) == held
    succeed(site, "backup", site / "there.zip", **there)
    call(site, "trade()", "back_up_while_trading('live.zip')", **there)
    assert "3 traders" in succeed(site, "restore", site / "live.zip", "--replace", **there)
    succeed(site, "restore", site / "there.zip", "--replace", **there)
    assert describe(site, "trade()", **there) == held
