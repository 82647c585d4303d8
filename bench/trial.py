"""What a scenario works with: one driver, in a process of its own, and the pages to use it on."""

import contextlib
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from bench import drivers
from bench.drivers import Driver, Ref, Session


@dataclass(frozen=True)
class Pages:
    form: str
    todo: str
    docs: str
    """The root of Python's documentation, ending in a slash."""
    git_docs: str
    sqlite_docs: str


class WorkNotDone(Exception):
    """A tool returned without having done what it was timed on."""


def expect(what: str, found: object, wanted: object) -> None:
    if found != wanted:
        raise WorkNotDone(f"{what}: wanted {wanted!r}, found {found!r}")


def expect_in(what: str, text: str, *wanted: str) -> None:
    if missing := [part for part in wanted if part not in text]:
        raise WorkNotDone(f"{what} lacks {missing}")


def ref(session: Session, observations: list[str], label: str, after: str = "") -> Ref:
    """The ref that a model would use: the one in the latest observation that shows the element."""
    for observation in reversed(observations):
        if found := session.find(observation, label, after):
            return found
    raise WorkNotDone(f"no observation has a ref for {label}")


class Trial:
    def __init__(self, driver_name: str, pages: Pages) -> None:
        self.pages = pages
        self._driver_name = driver_name
        self._cleanup = contextlib.ExitStack()
        self.scratch = Path(self._cleanup.enter_context(tempfile.TemporaryDirectory(prefix="bench-")))
        self._seconds = 0.0

    @cached_property
    def driver(self) -> Driver:
        """Started on first use, so that a scenario can measure the time and memory that this takes."""
        driver = drivers.load(self._driver_name, self.scratch)
        self._cleanup.callback(driver.close)
        return driver

    def session(self, url: str) -> Session:
        """A session on `url` that lasts as long as the trial."""
        session = self.driver.new_session()
        self._cleanup.callback(session.close)
        session.open(url)
        return session

    @contextlib.contextmanager
    def timed(self) -> Iterator[None]:
        start = self.driver.clock()
        yield
        self._seconds += self.driver.clock() - start

    def lap(self) -> float:
        """The milliseconds spent in `timed` blocks since the last lap."""
        milliseconds, self._seconds = self._seconds * 1000, 0.0
        return milliseconds

    def close(self) -> None:
        self._cleanup.close()
