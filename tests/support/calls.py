"""Short forms of the calls that most tests make."""

from typing import Any

import pytest

from agent_dock import AgentDockError, Browser


def failure(browser: Browser, command: str, /, **args: Any) -> AgentDockError:
    """The error of a command that has to fail."""
    with pytest.raises(AgentDockError) as caught:
        browser.call(command, **args)
    return caught.value


def js(browser: Browser, expression: str) -> Any:
    return browser.call("eval", expression=expression)["value"]
