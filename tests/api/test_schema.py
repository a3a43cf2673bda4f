"""A short, seeded run of schemathesis: no 5xx, and no reply outside the schema."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

from accounts.groups import agenda
from accounts.identity.tokens import find_token, issue_token
from accounts.library.saving import save_paper
from accounts.models import ReadingGroup
from papers.models import Paper
from peerrevenue.api import api
from peerrevenue.api.schema import list_operations
from tests.accounts.watching.helpers import watch
from tests.factories import make_paper, make_user
from tests.markets.helpers import assert_books_agree, open_agent, order, settle

CONFIG = Path(__file__).with_name("schemathesis.toml")
# Each operation on these routes must succeed at least once, or only its refusals were tested.
MUST_SUCCEED = re.compile(r"/api/v1/(related|inbox|updates|trends|words|groups)\b")


def add_groups(user):
    """Make the three groups that the configuration names: to use, to delete and to join."""
    bob = make_user(handle="bob")
    lab, spare = (ReadingGroup.objects.create(pk=pk, name="Toy Lab") for pk in (1, 2))
    other = ReadingGroup.objects.create(name="Other Lab", invite_code="toy-invitation")
    owner = lab.members.create(user=user, is_owner=True)
    lab.members.create(user=bob)
    spare.members.create(user=user, is_owner=True)
    other.members.create(user=bob, is_owner=True)
    for paper in Paper.objects.all():
        agenda.suggest(owner, paper, "It has $T^2$.")
    for suggestion in lab.suggestions.order_by("pk"):
        agenda.add_comment(owner, suggestion, "A comment.")
    agenda.set_discussed(owner, suggestion, wanted=True)


def list_unreached(entries):
    succeeded = [
        f"{entry['request']['method']} {urlsplit(entry['request']['url']).path}"
        for entry in entries
        if entry["response"]["status"] < 300
    ]
    for method, path, _ in list_operations(api.get_openapi_schema()):
        pattern = re.compile(re.sub(r"\{\w+\}", "[^/]+", f"{method} {path}"))
        if MUST_SUCCEED.match(path) and not any(map(pattern.fullmatch, succeeded)):
            yield method, path


def test_generated_requests_get_only_the_replies_in_the_schema(
    live_server, transactional_db, user, tmp_path
):
    open_agent(torus=10)
    order(user, "buy", 10), settle(agent=80, torus=10), watch(user, "category", "cs.DC")
    for arxiv_id in ("2608.10001", "2608.10002", "2608.10003", "hep-th/9901001"):
        paper = make_paper(arxiv_id=arxiv_id, authors="Wei Wang", abstract="An agent on a $T^2$.")
    save_paper(user, paper, tags=["tori"])
    make_paper(arxiv_id=paper.arxiv_id, version=2, abstract="An agent on a $T^3$.", news=True)
    add_groups(user)
    token = issue_token(user, "schemathesis")

    command = [Path(sys.executable).with_name("schemathesis"), "--config-file", CONFIG, "run"]
    command += [f"{live_server.url}/api/v1/openapi.json", "--phases", "examples,fuzzing"]
    command += ["--seed", "1", "--max-examples", "5", "--suppress-health-check", "all"]
    command += ["--report-har-path", "requests.har"]
    env = os.environ | {"PEERREVENUE_TOKEN": token, "no_proxy": "*"}
    result = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)

    assert result.returncode == 0, result.stdout + result.stderr
    entries = json.loads((tmp_path / "requests.har").read_text())["log"]["entries"]
    successes = sum(entry["response"]["status"] < 300 for entry in entries)
    assert successes >= len(list(list_operations(api.get_openapi_schema())))
    assert list(list_unreached(entries)) == []
    assert find_token(token)
    assert_books_agree()
