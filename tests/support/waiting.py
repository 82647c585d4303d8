"""Waiting on a condition rather than on the clock."""

import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

PATIENCE_SECONDS = 20.0


def eventually(condition: Callable[[], T | None], timeout: float = PATIENCE_SECONDS, message: str = "") -> T:
    """Return the first truthy result of `condition`. An assertion that fails inside it means "not yet"."""
    deadline = time.monotonic() + timeout
    while True:
        try:
            if result := condition():
                return result
            last = repr(result)
        except AssertionError as error:
            last = str(error)
        if time.monotonic() > deadline:
            raise AssertionError(f"{message or 'the condition did not hold'} within {timeout:g} s: {last}")
        time.sleep(0.01)
