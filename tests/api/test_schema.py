"""A short, seeded run of schemathesis: no 5xx, and no reply outside the schema."""

import json
import os
import subprocess
import sys
from pathlib import Path

from accounts.identity.tokens import find_token, issue_token
from accounts.library.saving import save_paper
from peerrevenue.api import api
from peerrevenue.api.schema import list_operations
from tests.accounts.watching.helpers import watch
from tests.factories import make_paper
from tests.markets.helpers import assert_books_agree, open_agent, order, settle

CONFIG = Path(__file__).with_name("schemathesis.toml")


def test_generated_requests_get_only_the_replies_in_the_schema(
    live_server, transactional_db, user, tmp_path
):
    open_agent(torus=10)
    order(user, "buy", 10), settle(agent=80, torus=10), watch(user, "category", "cs.DC")
    for arxiv_id in ("2608.10001", "2608.10002", "2608.10003", "hep-th/9901001"):
        paper = make_paper(arxiv_id=arxiv_id, authors="Wei Wang", abstract="An agent on a $T^2$.")
    save_paper(user, paper, tags=["tori"])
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
    assert find_token(token)
    assert_books_agree()
