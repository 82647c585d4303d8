"""Takes a scenario's samples from every driver in turn, so that a change in load hits all alike."""

import contextlib
import itertools
import multiprocessing
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field

from bench.memory import adopt_orphans
from bench.scenarios import SCENARIOS, SETTLE_SECONDS, Sample, Samples
from bench.trial import Pages, Trial


@dataclass
class Result:
    """What one driver gave in one scenario."""

    samples: list[Sample] = field(default_factory=list)
    version: str = ""
    error: str | None = None


# The state of a worker process.
_trial: Trial
_samples: Samples | None = None


def _start(driver_path: str, pages: Pages) -> None:
    global _trial
    adopt_orphans()
    _trial = Trial(driver_path, pages)


def _take(scenario: str) -> Result:
    global _samples
    try:
        _samples = _samples or SCENARIOS[scenario].run(_trial)
        return Result(list(itertools.islice(_samples, SCENARIOS[scenario].batch)), _trial.driver.version())
    except Exception as error:
        # As text, since a tool's own exceptions may not survive pickling.
        return Result(error=f"{type(error).__name__}: {error}")


def _stop() -> None:
    _trial.close()
    time.sleep(SETTLE_SECONDS)


class _Worker(contextlib.AbstractContextManager["_Worker"]):
    """A driver's own process, apart from the other tools and from the web server."""

    def __init__(self, driver_path: str, pages: Pages) -> None:
        self._pool = ProcessPoolExecutor(
            1, multiprocessing.get_context("spawn"), _start, (driver_path, pages)
        )

    def take(self, scenario: str) -> Result:
        return self._pool.submit(_take, scenario).result()

    def __exit__(self, *_: object) -> None:
        with self._pool:
            self._pool.submit(_stop).result()


def measure(scenario: str, lineup: dict[str, str], pages: Pages, rounds: int) -> dict[str, Result]:
    """Run `rounds` rounds after one that warms up. A driver that fails takes no further part."""
    results = {name: Result() for name in lineup}
    with contextlib.ExitStack() as running:
        workers: dict[str, _Worker] = {}
        for round_number in range(rounds + 1):
            names = list(lineup)
            first = round_number % len(names)
            for name in names[first:] + names[:first]:
                if results[name].error:
                    continue
                if name not in workers:
                    workers[name] = running.enter_context(_Worker(lineup[name], pages))
                batch = workers[name].take(scenario)
                if round_number > 1 and not batch.error:
                    batch.samples[:0] = results[name].samples
                results[name] = batch
                if SCENARIOS[scenario].cold:
                    running.close()
                    workers.clear()
    return results
