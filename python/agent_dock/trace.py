"""Traces of named sessions. They are files, so nothing here starts a browser."""

from __future__ import annotations

import os
from typing import Any

from agent_dock._library import c_text, load, request

__all__ = ["end", "export", "sessions", "show", "start"]


def _c_limit(limit: int | None) -> int:
    return -1 if limit is None else min(limit, 2**31 - 1)


def start(session: str | None = None) -> str:
    """Record the commands of `Browser(session=...)` from now on, in every process. Returns the id."""
    return str(request(load().ad_session_start, c_text(session or ""), True)["id"])


def end(session: str) -> None:
    """Stop recording. The trace is kept."""
    request(load().ad_session_end, c_text(session))


def sessions() -> dict[str, Any]:
    """The manifest of every session that has been started."""
    return request(load().ad_session_list)


def show(session: str, *, limit: int | None = None, event: str = "") -> dict[str, Any]:
    """The latest `limit` events (default: 500; 0: all) whose name starts with `event`, oldest first."""
    return request(load().ad_session_trace_show, c_text(session), _c_limit(limit), c_text(event))


def export(session: str, path: str | os.PathLike[str] | None = None, *, limit: int | None = None) -> str:
    """Save the trace, or its latest `limit` events, as one standalone HTML timeline. Returns the path."""
    file = None if path is None else c_text(path)
    return str(request(load().ad_session_trace_export, c_text(session), _c_limit(limit), file)["path"])
