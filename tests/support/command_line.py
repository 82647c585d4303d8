"""Running the agent-dock program with a home, and so an owner, of its own."""

from __future__ import annotations

import contextlib
import json
import os
import signal
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass
class CommandLine:
    binary: Path
    home: Path
    directory: Path

    def start(
        self, *words: str, env: dict[str, str] | None = None, cwd: Path | None = None
    ) -> subprocess.Popen[str]:
        pipe = subprocess.PIPE
        environment = {**os.environ, "AGENT_DOCK_HOME": str(self.home), **(env or {})}
        # A shell starts background jobs, such as a test run, with SIGINT ignored.
        command = ["/usr/bin/env", "--default-signal=INT", str(self.binary), *words]
        return subprocess.Popen(
            command,
            env=environment,
            cwd=cwd or self.directory,
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            text=True,
        )

    def run(self, *words: str, stdin: str = "", **options: Any) -> subprocess.CompletedProcess[str]:
        process = self.start(*words, **options)
        stdout, stderr = process.communicate(stdin)
        return subprocess.CompletedProcess(words, process.returncode, stdout, stderr)

    def __call__(self, *words: str, **options: Any) -> str:
        """What a command that has to succeed prints."""
        result = self.run(*words, **options)
        assert result.returncode == 0, result.stderr or result.stdout
        return result.stdout.removesuffix("\n")

    def data(self, *words: str, **options: Any) -> Any:
        return json.loads(self("--json", *words, **options))["data"]

    def fails(self, *words: str, status: int = 1, **options: Any) -> str:
        result = self.run(*words, **options)
        assert (result.returncode, result.stdout) == (status, ""), result.stderr
        return result.stderr

    @contextlib.contextmanager
    def watching(self) -> Iterator[str]:
        """The link of a running `agent-dock watch`."""
        process = self.start("watch")
        assert process.stdout
        try:
            yield process.stdout.readline().strip()
        finally:
            process.send_signal(signal.SIGINT)
            process.communicate()
        assert process.returncode == 0

    def sockets(self) -> list[Path]:
        return list((self.home / "run").glob("*.sock"))

    def owner_pid(self) -> int:
        (path,) = self.sockets()
        return int(path.with_name("owner.log").read_text().split()[1])

    def close_all(self) -> None:
        for row in self.data("session", "list")["sessions"] if self.sockets() else []:
            self("session", "end", row["session"])
