"""`@playwright/mcp` on Chromium's headless shell. A session is a connection."""

import json
import re
from pathlib import Path

from bench.drivers import CHROMIUM_FLAGS, NODE_MODULES, VIEWPORT, Driver, Ref, Session, Target, chromium
from bench.drivers.mcp_client import McpClient

PACKAGE = NODE_MODULES / "@playwright/mcp"
RESULT = re.compile(r"### Result\n(.*?)(?:\n### |\Z)", re.DOTALL)
BARE_LINK = re.compile(r"### Snapshot.*\n- \[Snapshot\]\((.*)\)\s*(?:###|\Z)")


class PlaywrightMcp(Driver):
    def new_session(self) -> Session:
        launch = {"headless": True, "executablePath": chromium(), "args": CHROMIUM_FLAGS}
        browser = {
            "browserName": "chromium",
            "isolated": True,
            "launchOptions": launch | {"chromiumSandbox": False},
            "contextOptions": {"viewport": dict(zip(("width", "height"), VIEWPORT, strict=True))},
        }
        settings = self.scratch / "settings.json"
        settings.write_text(json.dumps({"browser": browser, "capabilities": ["storage", "pdf"]}))
        return PlaywrightMcpSession(
            McpClient(["node", PACKAGE / "cli.js", "--config", settings], self.scratch)
        )

    def version(self) -> str:
        return str(json.loads((PACKAGE / "package.json").read_bytes())["version"])


class PlaywrightMcpSession(Session):
    def __init__(self, client: McpClient) -> None:
        self._client = client
        self._call = client.call

    def open(self, url: str) -> None:
        self._call("browser_navigate", url=url)

    def back(self) -> None:
        self._call("browser_navigate_back")

    def eval(self, expression: str) -> object:
        reply = self._call("browser_evaluate", function=f"() => ({expression})")
        return json.loads(RESULT.findall(reply)[0])

    def snapshot(self) -> str:
        return self._call("browser_snapshot")

    def text(self, selector: str) -> str:
        return self._call("browser_snapshot", target=selector)

    def read(self) -> str:
        return self.snapshot()

    def search(self, text: str) -> str:
        return self._call("browser_find", text=text)

    def box(self, selector: str) -> str:
        return self._call("browser_snapshot", target=selector, boxes=True)

    def click(self, target: Target) -> str:
        return self._call("browser_click", target=_target(target))

    def click_and_observe(self, target: Target) -> str:
        reply = self.click(target)
        # Where a reply shows no changes and only links to a snapshot, a model has to read that.
        link = BARE_LINK.search(reply)
        return reply + (self._client.folder / link[1]).read_text() if link else reply

    def fill(self, target: Target, text: str) -> str:
        return self._call("browser_type", target=_target(target), text=text)

    def fill_and_observe(self, target: Target, text: str) -> str:
        # Its reply shows no changes. A model would go on without them, so no snapshot is charged to it.
        return self.fill(target, text)

    def type(self, target: Target, text: str) -> None:
        self._call("browser_type", target=_target(target), text=text, slowly=True)

    def press(self, key: str) -> None:
        self._call("browser_press_key", key=key)

    def hover(self, target: Target) -> None:
        self._call("browser_hover", target=_target(target))

    def select(self, target: Target, option: str) -> None:
        self._call("browser_select_option", target=_target(target), values=[option])

    def check(self, target: Target) -> None:
        field = {"name": "box", "type": "checkbox", "target": _target(target), "value": "true"}
        self._call("browser_fill_form", fields=[field])

    def drag(self, selector: str, onto: str) -> None:
        self._call("browser_drag", startTarget=selector, endTarget=onto)

    def upload(self, selector: str, path: Path) -> None:
        self.click(selector)
        self._call("browser_file_upload", paths=[str(path)])

    def fill_and_click(self, texts: dict[str, str], button: str) -> None:
        fields = [
            {"name": field, "type": "textbox", "target": field, "value": texts[field]} for field in texts
        ]
        self._call("browser_fill_form", fields=fields)
        self.click(button)

    def scroll_to(self, target: Target) -> None:
        # It has no tool that only scrolls.
        self.hover(target)

    def wait_for(self, text: str) -> None:
        self._call("browser_wait_for", text=text)

    def click_and_confirm(self, target: Target) -> None:
        self.click(target)
        self._call("browser_handle_dialog", accept=True)

    def visit_in_new_window(self, url: str) -> None:
        self._call("browser_tabs", action="new", url=url)
        self._call("browser_tabs", action="close")

    def screenshot(self, path: Path) -> None:
        self._call("browser_take_screenshot", filename=str(path), scale="css")

    def pdf(self, path: Path) -> None:
        self._call("browser_pdf_save", filename=str(path))

    def console(self) -> str:
        return self._call("browser_console_messages", level="info")

    def requests(self) -> str:
        return self._call("browser_network_requests", static=True)

    def cookies(self) -> str:
        return self._call("browser_cookie_list")

    def save_state(self, path: Path) -> None:
        self._call("browser_storage_state", filename=str(path))

    def close(self) -> None:
        self._client.close()


def _target(target: Target) -> str:
    return target.id if isinstance(target, Ref) else target
