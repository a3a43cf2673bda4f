import argparse
import shutil
import sys
import tempfile
from pathlib import Path

from tests.faults import morning, openings, runs
from tests.services.servers import exit_on_sigterm

RUNS = {
    "kills": runs.kill_everything_in_turn,
    "sqlite": runs.trade_during_a_back_fill,
    "morning": morning.open_today_during_a_listing,
    "history": runs.kill_while_filling_history,
    "chat": runs.kill_during_a_chat_post,
    "orders": runs.measure_orders,
    "opening": openings.kill_during_an_opening,
}

parser = argparse.ArgumentParser(
    "scripts/faults", description="Break a throwaway site under load. It uses only loopback."
)
parser.add_argument("run", nargs="?", choices=RUNS, help="default: each in turn")
chosen = parser.parse_args().run
exit_on_sigterm()

for name in [chosen] if chosen else RUNS:
    folder = Path(tempfile.mkdtemp(prefix=f"peerrevenue-{name}-"))
    print(f"== {name} (its logs are in {folder} unless it passes)")
    if broken := list(RUNS[name](folder)):
        sys.exit("\n".join(["FAILED", *broken[:20]]))
    shutil.rmtree(folder)
    print("Passed.")
