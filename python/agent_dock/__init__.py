"""A real browser for AI agents, as a library."""

from agent_dock._browser import Browser
from agent_dock._errors import AgentDockError

__all__ = ["AgentDockError", "Browser"]
