"""A session, and calling commands on it."""

from __future__ import annotations

import json
import os
import weakref
from ctypes import c_char_p
from typing import Any

from agent_dock import _library
from agent_dock._errors import AgentDockError

_to_json = json.JSONEncoder(default=os.fspath).encode
_from_json = json.JSONDecoder().raw_decode


class Browser:
    """A hidden, isolated browser. Leaving its `with` block closes it."""

    def __init__(self, **session_options: Any) -> None:
        self._library = _library.load()
        self._adapter = self._library.ad_adapter_create_with_options(_to_json(session_options).encode())
        if not self._adapter:
            raise _library.last_error(self._library)
        self._destroy = weakref.finalize(self, self._library.ad_adapter_destroy, self._adapter)

    def __enter__(self) -> Browser:
        return self

    def __exit__(self, *_: object) -> None:
        self._destroy()

    def call(self, command: str, /, **args: Any) -> dict[str, Any]:
        """Run a command and return its data."""
        out = c_char_p()
        try:
            self._library.ad_call(self._adapter, command.encode(), _to_json(args).encode(), out)
            envelope = _from_json((out.value or b"").decode())[0]
        finally:
            self._library.ad_free_string(out)
        if not envelope["ok"]:
            raise AgentDockError(envelope["error"])
        data: dict[str, Any] = envelope["data"]
        return data
