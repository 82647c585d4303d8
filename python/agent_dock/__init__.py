"""A real browser for AI agents, as a library."""

from typing import TYPE_CHECKING

from agent_dock import errors, results, trace
from agent_dock._browser import Browser
from agent_dock._confirm import Approval, ConfirmRequest
from agent_dock._tools import ToolResult, tools
from agent_dock.errors import AgentDockError

__all__ = [
    "AgentDockError",
    "Approval",
    "AsyncBrowser",
    "Browser",
    "ConfirmRequest",
    "ToolResult",
    "errors",
    "results",
    "tools",
    "trace",
]

if TYPE_CHECKING:
    from agent_dock._async_browser import AsyncBrowser
else:

    def __getattr__(name: str) -> object:
        # Importing asyncio would slow the start of every program that does not use it.
        if name == "AsyncBrowser":
            from agent_dock._async_browser import AsyncBrowser

            return AsyncBrowser
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
