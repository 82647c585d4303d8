"""What this process and those below it hold, and whether that stays flat."""

import contextlib
import os
from collections import Counter
from pathlib import Path

from support.hosts import descendants

SAMPLES = 30
# How far each may rise from the middle third of a run to the last.
ALLOWED_RISE = {
    "host MB": 4,
    "host fds": 2,
    "threads": 4,
    "processes": 0,
    "web MB": 24,
    "network MB": 4,
    "display MB": 4,
    "other fds": 4,
}
MEMORY_OF = {"WebKitWebProcess": "web MB", "WebKitNetworkProcess": "network MB", "Xvfb": "display MB"}


def _megabytes(pid: int) -> float:
    """Resident and not backed by a file, so the kernel cannot take it back."""
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return sum(int(line.split()[1]) for line in lines if line.startswith(("RssAnon", "RssShmem"))) / 1024


def _descriptors(pid: int) -> int:
    """Without the system's files that WebKit opens, once and at a time of its own, to watch memory."""
    count = 0
    for link in Path(f"/proc/{pid}/fd").iterdir():
        with contextlib.suppress(FileNotFoundError):
            count += not str(link.readlink()).startswith(("/proc/", "/sys/"))
    return count


def measure() -> Counter[str]:
    own = os.getpid()
    threads = len(list(Path("/proc/self/task").iterdir()))
    usage = Counter({"host MB": _megabytes(own), "host fds": _descriptors(own), "threads": threads})
    for pid, command in descendants(own).items():
        usage["processes"] += 1
        with contextlib.suppress(FileNotFoundError, ProcessLookupError, PermissionError):
            if column := MEMORY_OF.get(Path(command[0]).name):
                usage[column] += _megabytes(pid)
                usage["other fds"] += _descriptors(pid)
    return usage


class Record:
    """A printed table of samples."""

    def __init__(self) -> None:
        self.samples: list[Counter[str]] = []
        print(*(f"{column:>10}" for column in ["done", *ALLOWED_RISE]))

    def sample(self, done: int) -> None:
        self.samples.append(usage := measure())
        print(f"{done:10}", *(f"{round(usage[column], 1):10g}" for column in ALLOWED_RISE))

    def check_flat(self) -> None:
        """The first third fills caches. The lowest samples are compared, since garbage comes and goes."""
        third = len(self.samples) // 3
        middle, last = self.samples[third:-third], self.samples[-third:]
        rises = {
            column: round(min(usage[column] for usage in last) - min(usage[column] for usage in middle), 1)
            for column in ALLOWED_RISE
        }
        print(f"{'rise':>10}", *(f"{rise:10g}" for rise in rises.values()))
        leaks = {column: rise for column, rise in rises.items() if rise > ALLOWED_RISE[column]}
        assert not leaks, f"not flat: {leaks}"
