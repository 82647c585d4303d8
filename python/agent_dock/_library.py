"""Loads the shared library and declares the functions that the package uses."""

import ctypes
import functools
import json
import os
from ctypes import POINTER, c_bool, c_char_p, c_int32, c_uint32, c_void_p
from pathlib import Path
from typing import Any

from agent_dock._errors import AgentDockError

ABI_VERSION_MAJOR = 1

SIGNATURES: dict[str, tuple[Any, list[Any]]] = {
    "ad_init": (c_int32, [c_uint32]),
    "ad_adapter_create_with_options": (c_void_p, [c_char_p]),
    "ad_adapter_destroy": (None, [c_void_p]),
    "ad_call": (c_int32, [c_void_p, c_char_p, c_char_p, POINTER(c_char_p)]),
    "ad_free_string": (None, [c_char_p]),
    "ad_last_error_json": (c_char_p, []),
    "ad_session_start": (c_int32, [c_char_p, c_bool, POINTER(c_char_p)]),
    "ad_session_end": (c_int32, [c_char_p, POINTER(c_char_p)]),
    "ad_session_list": (c_int32, [POINTER(c_char_p)]),
    "ad_session_trace_show": (c_int32, [c_char_p, c_int32, c_char_p, POINTER(c_char_p)]),
    "ad_session_trace_export": (c_int32, [c_char_p, c_char_p, POINTER(c_char_p)]),
}


@functools.cache
def load() -> ctypes.CDLL:
    """AGENT_DOCK_LIBRARY if that is set, else the library inside the package."""
    path = os.environ.get("AGENT_DOCK_LIBRARY") or Path(__file__).with_name("libagent_dock.so")
    library = ctypes.CDLL(os.fspath(path))
    for name, (result, parameters) in SIGNATURES.items():
        function = getattr(library, name)
        function.restype, function.argtypes = result, parameters
    if library.ad_init(ABI_VERSION_MAJOR):
        raise last_error(library)
    return library


def last_error(library: ctypes.CDLL) -> AgentDockError:
    return AgentDockError(json.loads(library.ad_last_error_json()))


def request(function: str, *args: Any) -> dict[str, Any]:
    """The data of the envelope that a function writes."""
    library, out = load(), c_char_p()
    getattr(library, function)(*(arg.encode() if isinstance(arg, str) else arg for arg in args), out)
    envelope = json.loads(out.value or b"")
    library.ad_free_string(out)
    if not envelope["ok"]:
        raise AgentDockError(envelope["error"])
    data: dict[str, Any] = envelope["data"]
    return data
