"""Keep a process with many threads from holding memory that it has freed."""

import ctypes
import platform

M_ARENA_MAX = -8  # From glibc's malloc.h.


def share_one_heap() -> None:
    """Let every thread reuse what another has freed. Call it before any thread starts.

    glibc gives each thread a heap of its own, which stays as large as its largest job. Jobs go to
    whichever thread is free, so over some weeks every heap would grow to that size.
    """
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)


def give_back_memory() -> None:
    """Return freed pages to the system. glibc keeps all that lie below one that is in use."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
