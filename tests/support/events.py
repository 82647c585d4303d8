"""Reading a session's event log."""

from typing import Any

from agent_dock import Browser
from support.waiting import eventually


def payloads(browser: Browser, command: str, /, **args: Any) -> list[dict[str, Any]]:
    return [event["payload"] for event in browser.call(command, **{"limit": 5000, **args})["events"]]


def first(
    browser: Browser, command: str, /, args: dict[str, Any] | None = None, **wanted: Any
) -> dict[str, Any]:
    """The first payload with these members, once there is one."""

    def look() -> dict[str, Any] | None:
        seen = payloads(browser, command, **(args or {}))
        match = next((payload for payload in seen if payload.items() >= wanted.items()), None)
        assert match, f"{wanted} is not among {seen}"
        return match

    return eventually(look)
