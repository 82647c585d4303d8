"""Takes a scenario's samples from every driver in turn, so that a change in load hits all alike."""

import contextlib
import multiprocessing
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field

from bench.processes import adopt_orphans
from bench.scenarios import SCENARIOS
from bench.scenarios.registry import SETTLE_SECONDS, Sample, Samples
from bench.trial import Pages, Trial

TURN_SECONDS = 0.2
# A slow tool would otherwise make the run last for hours.
BUDGET_SECONDS = 12


@dataclass
class Result:
    """What one driver gave in one scenario."""

    samples: list[Sample] = field(default_factory=list)
    version: str = ""
    error: str | None = None
    seconds: float = 0
    """Spent on its turns, checks included."""

    @property
    def finished(self) -> bool:
        return bool(self.error) or (bool(self.samples) and self.seconds > BUDGET_SECONDS)


# The state of a worker process.
_trial: Trial
_samples: Samples | None = None


def _start(driver_name: str, pages: Pages) -> None:
    global _trial
    adopt_orphans()
    _trial = Trial(driver_name, pages)


def _take(scenario: str) -> Result:
    global _samples
    try:
        _samples = _samples or SCENARIOS[scenario].run(_trial)
        turn, start = Result(), time.perf_counter()
        for sample in _samples:
            turn.samples.append(sample)
            turn.seconds = time.perf_counter() - start
            if turn.seconds > TURN_SECONDS:
                break
        turn.version = _trial.driver.version()
        return turn
    except Exception as error:
        # As text, since a tool's own exceptions may not survive pickling.
        return Result(error=f"{type(error).__name__}: {error}")


def _stop() -> None:
    _trial.close()


class _Worker(contextlib.AbstractContextManager["_Worker"]):
    """A driver's own process, apart from the other tools and from the web server."""

    def __init__(self, driver_name: str, pages: Pages) -> None:
        self._pool = ProcessPoolExecutor(
            1, multiprocessing.get_context("spawn"), _start, (driver_name, pages)
        )

    def take(self, scenario: str) -> Result:
        return self._pool.submit(_take, scenario).result()

    def __exit__(self, *_: object) -> None:
        with self._pool:
            self._pool.submit(_stop).result()


def measure(scenario: str, names: list[str], pages: Pages, rounds: int) -> dict[str, Result]:
    """Run `rounds` rounds after one that warms up. A driver that fails takes no further part."""
    results = {name: Result() for name in names}
    workers: dict[str, _Worker] = {}
    with contextlib.ExitStack() as running:
        for round_number in range(rounds + 1):
            first = round_number % len(names)
            for name in names[first:] + names[:first]:
                result = results[name]
                if result.finished:
                    continue
                if not workers:
                    running.callback(time.sleep, SETTLE_SECONDS)
                if name not in workers:
                    workers[name] = running.enter_context(_Worker(name, pages))
                turn = workers[name].take(scenario)
                if turn.error:
                    results[name] = turn
                elif round_number:
                    results[name] = Result(
                        result.samples + turn.samples, turn.version, seconds=result.seconds + turn.seconds
                    )
                if SCENARIOS[scenario].cold:
                    running.close()
                    workers.clear()
    return results
