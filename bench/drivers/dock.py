"""What agent-dock's drivers share: every interface has the same commands."""

import json
import os
import re
from abc import abstractmethod
from pathlib import Path
from typing import Any

from bench.drivers import Driver, Ref, Session, Target

LIBRARY = Path(os.environ["AGENT_DOCK_LIBRARY"])
PROGRAM = LIBRARY.with_name("agent-dock")


class DockDriver(Driver):
    def version(self) -> str:
        return ""


class DockSession(Session):
    ref_pattern = re.compile(r"\b(e\d+)\b")

    @abstractmethod
    def call(self, command: str, **arguments: object) -> str: ...

    def open(self, url: str) -> None:
        self.call("open", url=url)

    def back(self) -> None:
        self.call("back")

    def eval(self, expression: str) -> object:
        return json.loads(self.call("eval", expression=expression))

    def snapshot(self) -> str:
        return self.call("snapshot", max_chars=0)

    def text(self, selector: str) -> str:
        return self.call("get", target=_target(selector))

    def read(self) -> str:
        return self.call("read", max_chars=0)

    def search(self, text: str) -> str:
        return self.call("find", text=text)

    def box(self, selector: str) -> str:
        return self.call("page_exec", cmd="DOM.getBoxModel", args={"selector": selector})

    def click(self, target: Target) -> None:
        self.act("click", target)

    def click_and_observe(self, target: Target) -> str:
        return self.act("click", target, observe=True)

    def fill(self, target: Target, text: str) -> str:
        return self.act("fill", target, text=text)

    def fill_and_observe(self, target: Target, text: str) -> str:
        return self.act("fill", target, text=text, observe=True)

    def type(self, target: Target, text: str) -> None:
        self.act("type", target, text=text)

    def press(self, key: str) -> None:
        self.act("press", None, key=key)

    def hover(self, target: Target) -> None:
        self.act("hover", target)

    def select(self, target: Target, option: str) -> None:
        self.act("select", target, values=[option])

    def check(self, target: Target) -> None:
        self.act("check", target)

    def drag(self, selector: str, onto: str) -> None:
        self.act("drag", selector, to=_target(onto))

    def upload(self, selector: str, path: Path) -> None:
        self.act("upload", selector, files=[str(path)])

    def fill_and_click(self, texts: dict[str, str], button: str) -> None:
        fills = [{"command": "fill", "target": _target(field), "text": text} for field, text in texts.items()]
        self.act("batch", None, steps=[*fills, {"command": "click", "target": _target(button)}])

    def scroll_to(self, target: Target) -> None:
        self.act("scroll", None, to=_target(target))

    def wait_for(self, text: str) -> None:
        self.call("wait", text=text)

    def click_and_confirm(self, target: Target) -> None:
        self.click(target)
        self.call("dialog")

    def visit_in_new_window(self, url: str) -> None:
        self.call("open", url=url, new_window=True)
        self.call("close_window")

    def screenshot(self, path: Path) -> None:
        self.call("screenshot", path=str(path))

    def pdf(self, path: Path) -> None:
        self.call("pdf", path=str(path))

    def console(self) -> str:
        return self.call("console")

    def requests(self) -> str:
        return self.call("network")

    def cookies(self) -> str:
        return self.call("cookies")

    def save_state(self, path: Path) -> None:
        self.call("save_state", path=str(path))

    def act(self, command: str, target: Target | None, **arguments: object) -> str:
        return self.call(command, **arguments, **({"target": _target(target)} if target else {}))


class PrintingSession(DockSession):
    """An interface whose replies are text."""

    def eval(self, expression: str) -> object:
        # In a list, since a string alone is printed without its quotes.
        return json.loads(self.call("eval", expression=f"Promise.all([{expression}])"))[0]


def readable(command: str, data: dict[str, Any]) -> str:
    """The part of a reply's data that a host would hand to a model."""
    if command == "eval":
        return json.dumps(data["value"])
    return str(data.get("changes", data).get("text", data))


def opened(command: str, envelope: bytes) -> str:
    reply = json.loads(envelope)
    if not reply.get("ok"):
        raise RuntimeError(reply)
    return readable(command, reply["data"])


def _target(target: Target) -> str:
    return target.id if isinstance(target, Ref) else f"css={target}"
