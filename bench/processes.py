"""The memory and CPU time of this process and everything that it has started."""

import contextlib
import ctypes
import os
import re
import threading
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

PR_SET_CHILD_SUBREAPER = 36


def adopt_orphans() -> None:
    """Keep daemons that leave their parent in this process's tree."""
    if ctypes.CDLL(None, use_errno=True).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0):
        raise OSError(ctypes.get_errno(), "cannot become a subreaper")


def _read(path: Path) -> str:
    """Empty if the process has gone."""
    with contextlib.suppress(FileNotFoundError, ProcessLookupError):
        return path.read_text(errors="replace")
    return ""


def _tree() -> Iterator[Path]:
    children = defaultdict(list)
    for folder in Path("/proc").glob("[0-9]*"):
        if stat := _read(folder / "stat"):
            children[stat.rpartition(")")[2].split()[1]].append(folder)
    pending = [Path(f"/proc/{os.getpid()}")]
    while pending:
        yield (folder := pending.pop())
        pending += children[folder.name]


def tree_megabytes() -> float:
    """Proportional set size (PSS)."""
    rollups = "".join(_read(folder / "smaps_rollup") for folder in _tree())
    return sum(map(int, re.findall(r"^Pss: +(\d+)", rollups, re.MULTILINE))) / 1024


def cpu_nanoseconds_by_thread() -> dict[str, int]:
    """Without the calling thread, which does the measuring."""
    threads = [thread for folder in _tree() for thread in folder.glob("task/*")]
    times = {t.name: int(stat.split()[0]) for t in threads if (stat := _read(t / "schedstat"))}
    del times[str(threading.get_native_id())]
    return times
