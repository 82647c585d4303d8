"""One session that serves test after test, since starting one costs more than most tests do."""

from typing import Any

from agent_dock import AgentDockError, Browser

# What these leave behind would outlive the page.
LASTING_COMMANDS = frozenset(
    {"batch", "close", "hide", "instrument", "listen", "load_state", "resize", "set_cookies", "show"}
)


class ReusedBrowser(Browser):
    changed = False

    def call(self, command: str, /, **args: Any) -> dict[str, Any]:
        self.changed |= command in LASTING_COMMANDS
        return super().call(command, **args)

    def is_reusable(self) -> bool:
        """False once a test has closed or reconfigured it, or left a dialog, a hung page or a popup."""
        try:
            return (
                not self.changed
                and self.call("eval", expression="document.cookie", timeout_ms=1000)["value"] == ""
                and len(self.call("windows")["windows"]) == 1
            )
        except AgentDockError:
            return False


class SessionKeeper:
    def __init__(self) -> None:
        self._browser: ReusedBrowser | None = None

    def take(self) -> Browser:
        self._browser = self._browser or ReusedBrowser()
        return self._browser

    def give_back(self, *, spoiled: bool) -> None:
        if self._browser and (spoiled or not self._browser.is_reusable()):
            self.close()

    def close(self) -> None:
        if self._browser:
            self._browser.__exit__(None, None, None)
            self._browser = None
