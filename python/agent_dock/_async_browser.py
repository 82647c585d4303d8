"""The browser for asyncio. Each call blocks a thread of its own, never the event loop."""

from __future__ import annotations

import asyncio
import contextvars
import functools
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any, TypeVar

from agent_dock import _library
from agent_dock._awaitable import awaitable
from agent_dock._browser import Browser
from agent_dock._commands import AsyncCommands, SessionOptions
from agent_dock._confirm import Confirm, event_loop

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack

T = TypeVar("T")

# The loop's own executor has a handful of threads, so sessions would wait for each other there.
_MAX_CALLS_AT_ONCE = 4096


@functools.cache
def _threads(_process: int) -> ThreadPoolExecutor:
    """A forked child needs its own: it has none of its parent's threads."""
    return ThreadPoolExecutor(_MAX_CALLS_AT_ONCE, "agent-dock")


class _Cancellable(Browser):
    """Another browser's session, for one call that a token can end."""

    def __init__(self, browser: Browser, token: int) -> None:
        vars(self).update(vars(browser), _token=token)

    def _cancel_token(self) -> int | None:
        return int(vars(self)["_token"])


class AsyncBrowser(AsyncCommands):
    """`Browser` with awaitable methods. Leaving its `async with` block closes it."""

    def __init__(self, *, confirm: Confirm | None = None, **options: Unpack[SessionOptions]) -> None:
        self._starting = _threads(os.getpid()).submit(Browser, confirm=confirm, **options)

    async def __aenter__(self) -> Self:
        await self._started()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._run(Browser.__exit__)

    async def _started(self) -> Browser:
        if not self._starting.done():
            await asyncio.shield(asyncio.wrap_future(self._starting))
        return self._starting.result()

    async def _run(self, method: Callable[[Browser], T]) -> T:
        browser = await self._started()
        library = _library.load()
        token = library.ad_cancel_token_create()
        context = contextvars.copy_context()
        context.run(event_loop.set, asyncio.get_running_loop())
        running: asyncio.Future[Any] = asyncio.get_running_loop().run_in_executor(
            _threads(os.getpid()), context.run, method, _Cancellable(browser, token)
        )
        try:
            result: T = await asyncio.shield(running)
            return result
        except asyncio.CancelledError:
            # Once its task has ended, a call must not be able to act any more.
            library.ad_cancel_token_cancel(token)
            await asyncio.gather(running, return_exceptions=True)
            raise
        finally:
            library.ad_cancel_token_free(token)

    call = awaitable(Browser.call)
    call_tool = awaitable(Browser.call_tool)
