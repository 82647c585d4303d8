"""Traces of named sessions. They are files, so nothing here starts a browser."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

from agent_dock import _library

__all__ = ["end", "export", "sessions", "show", "start"]


def start(session: str | None = None) -> str:
    """Record the commands of `Browser(session=...)` from now on, in every process. Returns the id."""
    return str(_library.request("ad_session_start", session, True)["id"])


def end(session: str) -> None:
    """Stop recording. The trace is kept."""
    _library.request("ad_session_end", session)


def sessions() -> dict[str, Any]:
    """The manifest of every session that has been started."""
    return _library.request("ad_session_list")


def show(session: str, *, limit: int | None = None, event: str | None = None) -> dict[str, Any]:
    """The latest `limit` events (default: 500; 0: all) whose name starts with `event`, oldest first."""
    return _library.request("ad_session_trace_show", session, -1 if limit is None else limit, event)


def export(session: str, path: str | os.PathLike[str] | None = None) -> Path:
    """Save the trace as one standalone HTML timeline, by default beside the manifest."""
    saved = _library.request("ad_session_trace_export", session, None if path is None else os.fspath(path))
    return Path(saved["path"])
