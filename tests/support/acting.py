"""Short forms for tests of actions."""

from typing import Any

from agent_dock import AgentDockError, Browser
from support.calls import failure, js

LOG = "<script>var log = []</script>"
"""Lets a page's handlers say what they got: `onclick="log.push('x')"`."""


def log_of(browser: Browser) -> list[Any]:
    return list(js(browser, "log"))


def verified(browser: Browser, command: str, /, **args: Any) -> dict[str, Any]:
    result = browser.call(command, **args)
    assert result["disposition"]["delivery"] == "delivered_verified", result
    return result


def refused(browser: Browser, command: str, /, **args: Any) -> AgentDockError:
    """The error of one attempt that sends nothing."""
    error = failure(browser, command, timeout_ms=0, **args)
    assert error.disposition == {"delivery": "not_delivered", "retry": "safe"}, error
    return error


def note_of(result: dict[str, Any]) -> str:
    return " ".join(step.get("note", "") for step in result["steps"])
