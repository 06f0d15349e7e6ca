"""Refuse work that will not fit, before the operating system kills the process."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from deixis.errors import LimitError

ADVICE = "If this is RDF, `deixis reason --cluster local -o DIR` works in pieces that do fit."
_NOT_WORTH_CHECKING = 32 << 20
_M_ARENA_MAX = -8


def available() -> int:
    """Bytes that this process may still take: the least that the machine, a container and `ulimit` allow."""
    import psutil

    used = psutil.Process().memory_info()
    room = [psutil.virtual_memory().available]
    if sys.platform == "linux":
        import resource

        for kind, taken in ((resource.RLIMIT_AS, used.vms), (resource.RLIMIT_DATA, used.data)):
            if (limit := resource.getrlimit(kind)[0]) != resource.RLIM_INFINITY:
                room.append(limit - taken)
        for name in ("memory.max", "memory/memory.limit_in_bytes"):
            with suppress(OSError, ValueError):
                room.append(int(Path("/sys/fs/cgroup", name).read_text()) - used.rss)
    return max(0, min(room))


def require(size: int, purpose: str) -> None:
    if size > _NOT_WORTH_CHECKING and size > (room := available()):
        raise LimitError(
            f"out of memory: {purpose} needs {size >> 20:,} MB more, and {room >> 20:,} MB are free. {ADVICE}"
        )


def spare_address_space() -> None:
    """Under `ulimit -v`, stop glibc from reserving 64 MB for each thread, which would leave little for the work."""
    if sys.platform == "linux":
        import resource

        if resource.getrlimit(resource.RLIMIT_AS)[0] != resource.RLIM_INFINITY:
            import ctypes

            with suppress(AttributeError):
                ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


@contextmanager
def without_collection() -> Iterator[None]:
    """Pause the cycle collector, which would rescan millions of acyclic tuples as they are made."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
