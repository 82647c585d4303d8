"""Puts the library's requests for approval to a function of the host."""

from __future__ import annotations

import ctypes
import json
import threading
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from ctypes import c_char_p, c_int32, c_uint64, c_void_p
from os import PathLike
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from agent_dock import _library, _logs
from agent_dock._records import Record
from agent_dock.errors import ActionFailedError, AgentDockError

if TYPE_CHECKING:
    from asyncio import AbstractEventLoop
    from concurrent.futures import Future

_DENY, _LATER = 0, 2
_CALLBACK = ctypes.CFUNCTYPE(c_int32, c_void_p, c_uint64, c_char_p)


class ConfirmRequest(Record):
    """A `page_exec` command that waits for approval."""

    id: int
    kind: Literal["danger", "gesture", "files"]
    cmd: str
    args: dict[str, Any]
    summary: str
    """One line for a person. It may quote the page."""
    window: str
    url: str
    expires_in_ms: int


class Approval(NamedTuple):
    """An answer that says more than True."""

    danger_auto_ok_ms: int = 0
    """For how long it also covers the session's other requests of the kind "danger"."""
    files: Sequence[str | PathLike[str]] = ()
    """The choice for `Browser.pickFile`."""


Confirm = Callable[[ConfirmRequest], bool | Approval | Awaitable[bool | Approval] | None]


class _Question:
    def __init__(self, confirmer: Confirmer, request: ConfirmRequest) -> None:
        self.confirmer, self.request, self.loop = confirmer, request, event_loop.get()
        self.ended = threading.Event()
        self.task: Future[Any] | None = None
        self.failure: BaseException | None = None

    def end(self) -> None:
        self.ended.set()
        if self.task:
            self.task.cancel()


event_loop: ContextVar[AbstractEventLoop | None] = ContextVar("event_loop", default=None)
"""Where the present call's coroutines run."""
_asked: ContextVar[list[_Question]] = ContextVar("asked")
_answering: ContextVar[_Question | None] = ContextVar("answering", default=None)


class Confirmer:
    """Runs the function on a thread of its own, so that a call can end while the function still waits."""

    def __init__(self, adapter: int, confirm: Confirm) -> None:
        self._adapter, self._confirm = adapter, confirm
        self._open: list[_Question] = []
        self._callback = _CALLBACK(self._receive)
        _library.load().ad_set_confirm_callback(adapter, self._callback, None)

    @contextmanager
    def during_call(self) -> Iterator[None]:
        questions: list[_Question] = []
        token = _asked.set(questions)
        try:
            yield
        except AgentDockError as error:
            raise error from (questions[-1].failure if questions else None)
        finally:
            _asked.reset(token)
            for question in questions:
                question.end()

    def _receive(self, _user_data: int | None, _id: int, text: bytes) -> int:
        """The library calls this for one request at a time."""
        try:
            outer = _answering.get()
            if outer and outer.confirmer is self and not outer.ended.is_set():
                return _DENY  # It would wait behind the request that is being answered.
            question = _Question(self, ConfirmRequest(json.loads(text)))
            _asked.get().append(question)
            earlier = [other for other in self._open if not other.ended.is_set()]
            self._open = [*earlier, question]
            threading.Thread(target=self._answer, args=(question, earlier), daemon=True).start()
            return _LATER
        except BaseException:  # ctypes would return an undefined verdict.
            return _DENY

    def _answer(self, question: _Question, earlier: list[_Question]) -> None:
        for other in earlier:
            other.ended.wait()
        _answering.set(question)
        try:
            if self._is_waiting(question):
                self._send(question, self._decide(question))
        except BaseException as failure:
            if not question.ended.is_set():
                question.failure = failure
                _logs.logger().error("the confirm callback failed, which denies", exc_info=failure)
                self._send(question, False, quietly=True)
        finally:
            question.ended.set()

    def _is_waiting(self, question: _Question) -> bool:
        if question.ended.is_set():
            return False
        waiting = _library.request(_library.load().ad_list_confirmations, self._adapter)["confirmations"]
        current = [request for request in waiting if request["id"] == question.request["id"]]
        question.request.update(*current)
        return bool(current)

    def _decide(self, question: _Question) -> object:
        decision = self._confirm(question.request)
        if not isinstance(decision, Awaitable):
            return decision
        import asyncio

        async def awaited() -> object:
            return await decision

        if not question.loop:
            return asyncio.run(awaited())
        question.task = asyncio.run_coroutine_threadsafe(awaited(), question.loop)
        if question.ended.is_set():
            question.end()
        return question.task.result()

    def _send(self, question: _Question, decision: object, quietly: bool = False) -> None:
        if isinstance(decision, Approval):
            milliseconds, files = decision
            paths = [files] if isinstance(files, str | PathLike) else list(files)
            answer = {"approve": True, "dangerAutoOkMs": milliseconds, "files": paths}
        elif decision is None or isinstance(decision, bool):
            answer = {"approve": decision is True}
        else:
            # Or the answer "no" from `input()` would approve.
            raise TypeError(
                f"a confirm callback returns a bool or an Approval, not {type(decision).__name__}"
            )
        library = _library.load()
        if library.ad_answer_confirmation(self._adapter, question.request["id"], _library.c_json(answer)):
            error = _library.last_error(library)
            if not quietly and not isinstance(error, ActionFailedError):
                raise error
