import os
import platform
import subprocess
import sys

import pytest

from benchmarks.digests import resident_megabytes
from peerrevenue.ops.memory import give_back_memory

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="Only glibc has these heaps"),
]

USE_THREADS = """
import ctypes, threading
together = threading.Barrier(4)
threads = [threading.Thread(target=lambda: (bytes(5000), together.wait())) for _ in range(4)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
ctypes.CDLL(None).malloc_stats()
"""


def count_heaps(start, folder):
    environment = {
        "PATH": os.environ["PATH"],
        "PYTHONPATH": os.pathsep.join(sys.path),
        "PEERREVENUE_DATA_DIR": str(folder),
    }
    command = [sys.executable, "-c", start + USE_THREADS]
    ended = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    return ended.stderr.count("Arena ")


def test_threads_share_one_heap_so_that_freed_memory_is_used_again(tmp_path):
    assert count_heaps("", tmp_path) > 1
    assert count_heaps("from peerrevenue.cli import set_up; set_up()", tmp_path) == 1


def test_freed_memory_goes_back_though_it_lies_between_memory_in_use():
    blocks = [bytearray(b"x" * 10_000) for _ in range(10_000)]
    blocks = blocks[::100]
    before = resident_megabytes()
    give_back_memory()
    assert resident_megabytes() < before - 50
