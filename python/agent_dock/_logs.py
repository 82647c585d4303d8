"""Hands the library's log events to the `agent_dock` logger."""

from __future__ import annotations

import atexit
import ctypes
import functools
import json
import sys
from collections import OrderedDict
from ctypes import c_char_p, c_int32
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from logging import Logger

# The library's levels 1 to 5, as `logging` numbers them.
_LEVELS = (40, 30, 20, 10, 5)
_SILENT = 100


class _Level(c_int32):
    """ctypes makes a new one for each event, so it can serve as the event's key."""

    __hash__ = object.__hash__


_events: OrderedDict[_Level, bytes] = OrderedDict()
# The callback runs no Python code, because ctypes would swallow a KeyboardInterrupt raised there.
_callback = ctypes.CFUNCTYPE(None, _Level, c_char_p)(_events.__setitem__)
_followed_level: int | None = None


@functools.cache
def logger() -> Logger:
    import logging

    found = logging.getLogger("agent_dock")
    found.addHandler(logging.NullHandler())
    return found


def connect(library: ctypes.CDLL) -> None:
    library.ad_set_log_callback(_callback)
    # A daemon thread must not call into an interpreter that is shutting down.
    atexit.register(library.ad_set_log_callback, None)
    follow_level(library)


def follow_level(library: ctypes.CDLL) -> None:
    """Keep the library from making events that the logger would drop."""
    global _followed_level
    # A program that has not imported `logging` cannot be listening, and starts sooner without it.
    level = logger().getEffectiveLevel() if "logging" in sys.modules else _SILENT
    if level != _followed_level:
        _followed_level = level
        library.ad_set_log_level(sum(own >= level for own in _LEVELS))


def flush() -> None:
    while _events:
        try:
            level, line = _events.popitem(last=False)
        except KeyError:  # Another thread took it.
            return
        event = json.loads(line)
        fields = [f"{name}={value}" for name, value in event.items() if name not in ("message", "ts_ms")]
        logger().log(
            _LEVELS[level.value - 1], " ".join([event.get("message", ""), *fields]), extra={"event": event}
        )
