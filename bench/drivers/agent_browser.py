"""agent-browser, which has no library: each call runs its native program, which talks to its daemon."""

import itertools
import json
import os
import platform
import subprocess
from pathlib import Path

from bench.drivers import CHROMIUM_FLAGS, Driver, Ref, Session, Target, chromium

# The package's own launcher would start Node for every call, which a global installation avoids too.
CPU = {"x86_64": "x64", "aarch64": "arm64"}[platform.machine()]
PROGRAM = Path(__file__).parents[1] / f"node_modules/agent-browser/bin/agent-browser-linux-{CPU}"


class AgentBrowser(Driver):
    def __init__(self, scratch: Path) -> None:
        super().__init__(scratch)
        # The package's install script does this, among other things.
        PROGRAM.chmod(0o755)
        self._numbers = itertools.count(1)
        self._environment = {
            "PATH": os.environ["PATH"],
            "HOME": os.environ["HOME"],
            "AGENT_BROWSER_SOCKET_DIR": str(scratch),
            "AGENT_BROWSER_EXECUTABLE_PATH": chromium(),
            "AGENT_BROWSER_ARGS": "\n".join(CHROMIUM_FLAGS),
            # The check would go to the internet.
            "AGENT_BROWSER_NO_VERSION_CHECK": "1",
            # Ends a daemon that an interrupted run leaves behind.
            "AGENT_BROWSER_IDLE_TIMEOUT_MS": "120000",
        }

    def new_session(self) -> Session:
        return AgentBrowserSession(self._environment | {"AGENT_BROWSER_SESSION": f"s{next(self._numbers)}"})

    def version(self) -> str:
        return _run(self._environment, "--version").split()[-1]


class AgentBrowserSession(Session):
    def __init__(self, environment: dict[str, str]) -> None:
        self._environment = environment

    def open(self, url: str) -> None:
        _run(self._environment, "open", url)

    def eval(self, expression: str) -> object:
        return json.loads(_run(self._environment, "eval", expression))

    def snapshot(self) -> str:
        return _run(self._environment, "snapshot")

    def click(self, target: Target) -> None:
        _run(self._environment, "click", _selector(target))

    def fill(self, target: Target, text: str) -> None:
        _run(self._environment, "fill", _selector(target), text)

    def screenshot(self, path: Path) -> None:
        _run(self._environment, "screenshot", str(path))

    def close(self) -> None:
        _run(self._environment, "close")


def _selector(target: Target) -> str:
    return f"@{target.id}" if isinstance(target, Ref) else target


def _run(environment: dict[str, str], *arguments: str) -> str:
    # No time-out: waiting with one polls, which would be charged to the tool. It has its own.
    result = subprocess.run([PROGRAM, *arguments], env=environment, capture_output=True, encoding="utf-8")
    if result.returncode:
        raise RuntimeError(f"agent-browser {arguments[0]}: {result.stderr.strip()}")
    return result.stdout
