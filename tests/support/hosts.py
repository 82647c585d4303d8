"""A host process of a test's own, for what must not happen to the process that runs the tests."""

from __future__ import annotations

import contextlib
import json
import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from agent_dock import AgentDockError

_SERVE = """
import ctypes, json, os, signal, sys, threading
from agent_dock import AgentDockError, Browser
for line in sys.stdin:
    statements, _, expression = json.loads(line).strip().rpartition("\\n")
    try:
        exec(statements)
        answer = {"value": eval(expression)}
    except AgentDockError as error:
        answer = {"error": {name: getattr(error, name) for name in ("code", "message", "suggestion")}}
    print(json.dumps(answer, default=repr), flush=True)
"""


class Host:
    """A Python program that has imported `Browser`, and runs the code that it is sent."""

    def __init__(self, wrapper: Sequence[str], environment: Mapping[str, str]) -> None:
        pipe = subprocess.PIPE
        command = [*wrapper, sys.executable, "-c", _SERVE]
        self.process = subprocess.Popen(
            command, env={**os.environ, **environment}, text=True, stdin=pipe, stdout=pipe, stderr=pipe
        )

    def send(self, code: str) -> None:
        print(json.dumps(code), file=self.process.stdin, flush=True)

    def run(self, code: str) -> Any:
        """Run statements, and return the value of the last line or raise its error."""
        self.send(code)
        assert self.process.stdout
        line = self.process.stdout.readline()
        assert line, f"the host ended: {self.finish()}"
        answer = json.loads(line)
        if "error" in answer:
            raise AgentDockError(answer["error"])
        return answer["value"]

    def open(self, url: str = "about:blank") -> Any:
        """Start a session named `browser` on this page."""
        return self.run(f"browser = Browser()\nbrowser.call('open', url={url!r})")

    def finish(self) -> tuple[int, str]:
        """Let the host exit, and return its status and what it printed."""
        output, errors = self.process.communicate(timeout=30)
        return self.process.returncode, output + errors

    def processes(self, program: str = "") -> dict[int, list[str]]:
        return descendants(self.process.pid, program)


def descendants(pid: int, program: str = "") -> dict[int, list[str]]:
    """The command line of each process below `pid` whose program's name ends in `program`."""
    found: dict[int, list[str]] = {}
    for children in list(Path(f"/proc/{pid}/task").glob("*/children")):
        with contextlib.suppress(FileNotFoundError, ProcessLookupError):
            for child in map(int, children.read_text().split()):
                found |= descendants(child)
                with contextlib.suppress(FileNotFoundError, ProcessLookupError):
                    found[child] = Path(f"/proc/{child}/cmdline").read_text().split("\0")
    return {child: command for child, command in found.items() if command[0].endswith(program)}


def is_running(pid: int) -> bool:
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] not in "ZX"
    except (FileNotFoundError, ProcessLookupError):
        return False
