"""A session, and calling commands on it."""

from __future__ import annotations

import functools
import threading
import weakref
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from ctypes import c_char_p
from os import PathLike
from typing import TYPE_CHECKING, Any

from agent_dock import _library, _logs
from agent_dock._commands import Commands, SessionOptions
from agent_dock._confirm import Confirm, Confirmer
from agent_dock._library import AdCaller, c_json, c_text, request
from agent_dock._tools import ToolResult

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack


@functools.cache
def _sigint_token() -> int:
    return int(_library.load().ad_cancel_token_create_for_sigint())


class Browser(Commands):
    """A hidden, isolated browser. Leaving its `with` block closes it. Threads may share one."""

    def __init__(self, *, confirm: Confirm | None = None, **options: Unpack[SessionOptions]) -> None:
        """`confirm` decides on each `page_exec` command that needs approval. Without it they are denied."""
        if confirm is not None and not callable(confirm):
            raise _library.invalid(
                "`confirm` must be a function; to approve everything, pass `unattended=True`"
            )
        self._library = _library.load()
        _logs.follow_level(self._library)
        self._adapter = self._library.ad_adapter_create_with_options(c_json(options))
        if not self._adapter:
            raise _library.last_error(self._library)
        self._destroy = weakref.finalize(self, self._library.ad_adapter_destroy, self._adapter)
        self._confirmer = confirm and Confirmer(self._adapter, confirm)
        _logs.flush()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._destroy()

    def _cancel_token(self) -> int | None:
        """Python raises KeyboardInterrupt only in the main thread, and only once the call has returned."""
        return _sigint_token() if threading.current_thread() is threading.main_thread() else None

    def _send(self, function: Callable[..., int], caller: AdCaller, name: str, args: bytes) -> dict[str, Any]:
        if not self._destroy.alive:
            raise _library.invalid("this browser ended with its `with` block")
        caller.cancel = self._cancel_token()
        with self._confirmer.during_call() if self._confirmer else nullcontext():
            return request(function, self._adapter, caller, c_text(name), args)

    def call(self, command: str, /, **args: Any) -> dict[str, Any]:
        """Run a command by name, and return its data as a plain dict."""
        return self._send(self._library.ad_call_as, AdCaller(), command, c_json(args))

    def call_tool(
        self,
        name: str,
        arguments: dict[str, Any] | str | None = None,
        *,
        allowed_folders: Sequence[str | PathLike[str]] = (".",),
    ) -> ToolResult:
        """Run a model's call of one of `tools()`. Its arguments may be JSON text.

        A tool that fails raises nothing, since the model has to read why. The model can use local files only
        in `allowed_folders`.
        """
        folders = [allowed_folders] if isinstance(allowed_folders, str | PathLike) else allowed_folders
        paths = (c_char_p * len(folders))(*map(c_text, folders))
        caller = AdCaller(allowed_folders=paths, allowed_folder_count=len(paths))
        args = c_text(arguments) if isinstance(arguments, str) else c_json(arguments)
        return ToolResult(self._send(self._library.ad_call_tool, caller, name, args))
