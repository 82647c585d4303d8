"""agent-browser, which has no library: each call runs its native program, which talks to its daemon."""

import functools
import itertools
import json
import os
import platform
import shlex
import subprocess
from pathlib import Path

from bench.drivers import CHROMIUM_FLAGS, NODE_MODULES, PATIENCE_MS, Driver, Ref, Session, Target, chromium

# The package's own launcher would start Node for every call, which a global installation avoids too.
CPU = {"x86_64": "x64", "aarch64": "arm64"}[platform.machine()]
PROGRAM = NODE_MODULES / f"agent-browser/bin/agent-browser-linux-{CPU}"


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
            "AGENT_BROWSER_DEFAULT_TIMEOUT": str(PATIENCE_MS),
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
        self._run = functools.partial(_run, environment)

    def open(self, url: str) -> None:
        self._run("open", url)

    def back(self) -> None:
        self._run("back")

    def eval(self, expression: str) -> object:
        return json.loads(self._run("eval", expression))

    def snapshot(self) -> str:
        return self._run("snapshot")

    def text(self, selector: str) -> str:
        return self._run("get", "text", selector)

    def read(self) -> str:
        return self._run("read")

    def search(self, text: str) -> str:
        return self._run("find", "text", text, "text")

    def box(self, selector: str) -> str:
        return self._run("get", "box", selector)

    def click(self, target: Target) -> None:
        self._run("click", _selector(target))

    def fill(self, target: Target, text: str) -> str:
        return self._run("fill", _selector(target), text)

    def type(self, target: Target, text: str) -> None:
        self._run("type", _selector(target), text)

    def press(self, key: str) -> None:
        self._run("press", key)

    def hover(self, target: Target) -> None:
        self._run("hover", _selector(target))

    def select(self, target: Target, option: str) -> None:
        self._run("select", _selector(target), option)

    def check(self, target: Target) -> None:
        self._run("check", _selector(target))

    def drag(self, selector: str, onto: str) -> None:
        self._run("drag", selector, onto)

    def upload(self, selector: str, path: Path) -> None:
        self._run("upload", selector, str(path))

    def fill_and_click(self, texts: dict[str, str], button: str) -> None:
        steps = [*(["fill", *field] for field in texts.items()), ["click", button]]
        self._run("batch", "--bail", *map(shlex.join, steps))

    def scroll_to(self, target: Target) -> None:
        self._run("scrollintoview", _selector(target))

    def wait_for(self, text: str) -> None:
        self._run("wait", "--text", text)

    def click_and_confirm(self, target: Target) -> None:
        self.click(target)
        self._run("dialog", "accept")

    def visit_in_new_window(self, url: str) -> None:
        self._run("tab", "new", url)
        self._run("wait", "--load", "load")
        self._run("tab", "close")

    def screenshot(self, path: Path) -> None:
        self._run("screenshot", str(path))

    def pdf(self, path: Path) -> None:
        self._run("pdf", str(path))

    def console(self) -> str:
        return self._run("console")

    def requests(self) -> str:
        return self._run("network", "requests")

    def cookies(self) -> str:
        return self._run("cookies")

    def save_state(self, path: Path) -> None:
        self._run("state", "save", str(path))

    def close(self) -> None:
        self._run("close")


def _selector(target: Target) -> str:
    return f"@{target.id}" if isinstance(target, Ref) else target


def _run(environment: dict[str, str], *arguments: str) -> str:
    # No time-out: waiting with one polls, which would be charged to the tool. It has its own.
    result = subprocess.run([PROGRAM, *arguments], env=environment, capture_output=True, encoding="utf-8")
    if result.returncode:
        raise RuntimeError(f"agent-browser {arguments[0]}: {result.stderr.strip()}")
    return result.stdout
