"""A pool of browsers over a Ray cluster. It needs the `ray` extra."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable, Generator, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, TypeVar, cast

from agent_dock._browser import Browser
from agent_dock._commands import SessionOptions
from agent_dock.errors import AgentDockError, InvalidArgsError

try:
    import ray
    from ray.exceptions import RayError, RayTaskError
except ModuleNotFoundError as missing:
    raise ModuleNotFoundError("agent_dock.fleet needs Ray: pip install 'agent-dock[ray]'") from missing

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack

__all__ = ["Fleet", "Outcome", "WorkerLostError"]

Item = TypeVar("Item")
Value = TypeVar("Value")

# For each worker of the fleet, how many may die in a row before one is ready for a task.
_FAILED_STARTS = 3


class WorkerLostError(AgentDockError):
    """A task's worker died, or was ended for taking too long. The task may have acted."""

    @classmethod
    def because(cls, reason: str) -> WorkerLostError:
        return cls(
            {
                "code": "WORKER_LOST",
                "message": reason,
                "suggestion": "Check what the task had done before you run it again.",
                "disposition": {"delivery": "delivery_uncertain", "retry": "unsafe"},
            }
        )


@dataclass
class Outcome(Generic[Item, Value]):
    """How the task ended for one item."""

    index: int
    item: Item
    value: Value | None = None
    error: BaseException | None = None
    attempts: int = 0
    """Above 1 only with `retries`."""

    def result(self) -> Value:
        """The task's value. Raises its error, if it had one."""
        if self.error is not None:
            raise self.error
        return cast(Value, self.value)


class _Worker:
    """Readiness is a step of its own, so that a worker that died while idle costs no task."""

    def __init__(self) -> None:
        self._browser: Browser | None = None

    def prepare(self, options: SessionOptions) -> None:
        self._browser = self._browser or Browser(**options)

    def run(self, task: Callable[[Browser, Any], Any], item: Any) -> Any:
        browser, self._browser = cast(Browser, self._browser), None
        with browser:
            return task(browser, item)


class Fleet:
    """Up to `workers` Ray actors, each of which runs one task at a time in a fresh session.

    `actor_options` go to Ray, such as `num_cpus` (default: 1) or `runtime_env`. The rest are session options.
    """

    def __init__(
        self, workers: int, *, actor_options: dict[str, Any] | None = None, **options: Unpack[SessionOptions]
    ) -> None:
        if workers < 1:
            raise ValueError(f"`workers` is {workers}; a fleet needs at least 1")
        chosen = {"num_cpus": 1, "scheduling_strategy": "SPREAD", **(actor_options or {})}
        if chosen.keys() & {"max_restarts", "max_task_retries"}:
            raise ValueError("Ray would repeat a task without saying so: pass `retries` to `map` instead")
        self._actor: Any = ray.remote(max_restarts=0, max_task_retries=0, **chosen)(_Worker)
        self._size = workers
        self._options = options
        self._workers: list[Any] = []
        self._mapping = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """End the workers, and with them their browsers."""
        for worker in list(self._workers):
            self._end(worker)

    def map(
        self,
        task: Callable[[Browser, Item], Value],
        items: Iterable[Item],
        *,
        timeout: float | None = None,
        retries: int = 0,
    ) -> list[Outcome[Item, Value]]:
        """Run `task(browser, item)` for each item, and return the outcomes in the items' order.

        A task that takes more than `timeout` seconds loses its worker. One whose worker was lost is run
        again up to `retries` times, so raise that only for tasks that are safe to repeat.
        """
        outcomes = self.as_completed(task, items, timeout=timeout, retries=retries)
        return sorted(outcomes, key=lambda outcome: outcome.index)

    def as_completed(
        self,
        task: Callable[[Browser, Item], Value],
        items: Iterable[Item],
        *,
        timeout: float | None = None,
        retries: int = 0,
    ) -> Generator[Outcome[Item, Value]]:
        """`map`, giving each outcome as its task ends. Closing it ends the tasks that are still running."""
        if self._mapping:
            raise RuntimeError("the fleet is still in an earlier map: finish or close that one first")
        run = _Run(self, task, items, timeout, retries)
        self._mapping = True
        try:
            yield from run.outcomes()
        finally:
            self._mapping = False
            run.abandon()

    def _start(self) -> Any:
        self._workers.append(self._actor.remote())
        return self._workers[-1]

    def _end(self, worker: Any) -> None:
        if worker in self._workers:
            self._workers.remove(worker)
            ray.kill(worker)


@dataclass
class _Step:
    """What a worker is doing: a task, or without an outcome, getting ready."""

    worker: Any
    outcome: Outcome[Any, Any] | None = None
    deadline: float | None = None


class _Run:
    """One map over a fleet."""

    def __init__(
        self,
        fleet: Fleet,
        task: Callable[..., Any],
        items: Iterable[Any],
        timeout: float | None,
        retries: int,
    ) -> None:
        self._fleet, self._task, self._timeout, self._retries = fleet, task, timeout, retries
        self._waiting: deque[Outcome[Any, Any]] = deque(Outcome(*numbered) for numbered in enumerate(items))
        self._steps: dict[Any, _Step] = {}
        self._failed_starts = 0

    def outcomes(self) -> Generator[Outcome[Any, Any]]:
        while self._waiting or self._running():
            self._prepare_idle_workers()
            soonest = min((s.deadline for s in self._running() if s.deadline is not None), default=None)
            patience = None if soonest is None else max(0, soonest - time.monotonic())
            ended, _ = ray.wait(list(self._steps), timeout=patience)
            # A reply that has arrived counts, however late it is read.
            overdue = [reply for reply, step in self._steps.items() if step.deadline == soonest]
            reply = (ended or overdue)[0]
            step = self._steps.pop(reply)
            if step.outcome is None:
                self._begin_task(step.worker, reply)
            elif self._settle(step.worker, step.outcome, reply if ended else None):
                yield step.outcome

    def abandon(self) -> None:
        for step in self._running():
            self._fleet._end(step.worker)

    def _running(self) -> list[_Step]:
        return [step for step in self._steps.values() if step.outcome]

    def _prepare_idle_workers(self) -> None:
        fleet = self._fleet
        while len(fleet._workers) < min(fleet._size, len(self._waiting) + len(self._running())):
            fleet._start()
        busy = {step.worker for step in self._steps.values()}
        for worker in fleet._workers:
            if self._waiting and worker not in busy:
                self._steps[worker.prepare.remote(fleet._options)] = _Step(worker)

    def _begin_task(self, worker: Any, readiness: Any) -> None:
        try:
            ray.get(readiness)
        except RayError as error:
            cause = error.cause if isinstance(error, RayTaskError) else error
            self._fleet._end(worker)
            self._failed_starts += 1
            if (
                isinstance(cause, InvalidArgsError)
                or self._failed_starts > _FAILED_STARTS * self._fleet._size
            ):
                raise cause from None
            return
        self._failed_starts = 0
        if self._waiting:
            outcome = self._waiting.popleft()
            outcome.attempts += 1
            deadline = None if self._timeout is None else time.monotonic() + self._timeout
            self._steps[worker.run.remote(self._task, outcome.item)] = _Step(worker, outcome, deadline)

    def _settle(self, worker: Any, outcome: Outcome[Any, Any], reply: Any) -> bool:
        """Fill in the outcome, unless the task is to run again. Without a reply, the task is overdue."""
        loss = f"the task took more than {self._timeout} s, so its worker was ended"
        if reply is not None:
            try:
                outcome.value = ray.get(reply)
                return True
            except RayTaskError as raised:
                outcome.error = raised.cause
                outcome.error.__cause__ = RuntimeError(f"in the worker:\n{raised}")
                return True
            except RayError as error:
                loss = f"the task's worker was lost: {error}"
        self._fleet._end(worker)
        if outcome.attempts <= self._retries:
            self._waiting.appendleft(outcome)
            return False
        outcome.error = WorkerLostError.because(loss)
        return True
