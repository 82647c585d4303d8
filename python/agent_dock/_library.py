"""Loads the shared library, declares the functions that the package uses, and reads their envelopes."""

from __future__ import annotations

import ctypes
import functools
import json
import os
from collections.abc import Callable
from ctypes import POINTER, c_bool, c_char_p, c_int32, c_size_t, c_uint32, c_uint64, c_void_p
from typing import Any

from agent_dock import _logs
from agent_dock.errors import AgentDockError, InvalidArgsError, PlatformNotSupportedError

ABI_VERSION_MAJOR = 1


class AdCaller(ctypes.Structure):
    _fields_ = (
        ("cancel", c_void_p),
        ("directory", c_char_p),
        ("allowed_folders", POINTER(c_char_p)),
        ("allowed_folder_count", c_size_t),
    )


_OUT = POINTER(c_char_p)

SIGNATURES: dict[str, tuple[Any, list[Any]]] = {
    "ad_init": (c_int32, [c_uint32]),
    "ad_adapter_create_with_options": (c_void_p, [c_char_p]),
    "ad_adapter_destroy": (None, [c_void_p]),
    "ad_call_as": (c_int32, [c_void_p, POINTER(AdCaller), c_char_p, c_char_p, _OUT]),
    "ad_render": (c_int32, [c_char_p, _OUT]),
    "ad_tools": (c_int32, [_OUT]),
    "ad_call_tool": (c_int32, [c_void_p, POINTER(AdCaller), c_char_p, c_char_p, _OUT]),
    "ad_set_confirm_callback": (c_int32, [c_void_p, c_void_p, c_void_p]),
    "ad_list_confirmations": (c_int32, [c_void_p, _OUT]),
    "ad_answer_confirmation": (c_int32, [c_void_p, c_uint64, c_char_p]),
    "ad_cancel_token_create": (c_void_p, []),
    "ad_cancel_token_create_for_sigint": (c_void_p, []),
    "ad_cancel_token_cancel": (c_int32, [c_void_p]),
    "ad_cancel_token_free": (None, [c_void_p]),
    "ad_free_string": (None, [c_char_p]),
    "ad_last_error_json": (c_char_p, []),
    "ad_set_log_callback": (c_int32, [c_void_p]),
    "ad_set_log_level": (c_int32, [c_int32]),
    "ad_session_start": (c_int32, [c_char_p, c_bool, _OUT]),
    "ad_session_end": (c_int32, [c_char_p, _OUT]),
    "ad_session_list": (c_int32, [_OUT]),
    "ad_session_trace_show": (c_int32, [c_char_p, c_int32, c_char_p, _OUT]),
    "ad_session_trace_export": (c_int32, [c_char_p, c_int32, c_char_p, _OUT]),
}


@functools.cache
def load() -> ctypes.CDLL:
    """AGENT_DOCK_LIBRARY if that is set, else the library inside the package."""
    path = os.environ.get("AGENT_DOCK_LIBRARY") or os.path.join(os.path.dirname(__file__), "libagent_dock.so")
    try:
        library = ctypes.CDLL(os.path.abspath(path))
        for name, (result, parameters) in SIGNATURES.items():
            function = getattr(library, name)
            function.restype, function.argtypes = result, parameters
    except (OSError, AttributeError) as cause:
        raise _load_error(path, cause) from None
    if library.ad_init(ABI_VERSION_MAJOR):
        raise last_error(library)
    _logs.connect(library)
    return library


def _load_error(path: str, cause: Exception) -> AgentDockError:
    if os.path.isfile(path) and "cannot open shared object file" in str(cause):
        suggestion = "Install WebKitGTK: sudo apt-get install libwebkit2gtk-4.1-0 xvfb"
    else:
        suggestion = "Install the package with pip, or set AGENT_DOCK_LIBRARY to its own libagent_dock.so."
    message = f"cannot load the engine: {cause}"
    return PlatformNotSupportedError(
        {"code": "PLATFORM_NOT_SUPPORTED", "message": message, "suggestion": suggestion}
    )


def last_error(library: ctypes.CDLL) -> AgentDockError:
    return AgentDockError.of(json.loads(library.ad_last_error_json()))


def invalid(message: str) -> AgentDockError:
    return InvalidArgsError({"code": "INVALID_ARGS", "message": message})


def c_text(text: str | os.PathLike[str]) -> bytes:
    encoded = os.fsencode(text)
    if b"\0" in encoded:
        raise invalid("a name or path holds a NUL character")
    return encoded


def _plain(value: object) -> object:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    raise invalid(f"an argument holds a {type(value).__name__}, which JSON cannot carry")


_encode = json.JSONEncoder(default=_plain).encode
_decode = json.JSONDecoder().raw_decode


def c_json(value: object) -> bytes:
    try:
        return _encode(value).encode()
    except RecursionError:
        raise invalid("the arguments are nested too deeply") from None
    except (TypeError, ValueError) as cause:
        raise invalid(f"the arguments cannot be JSON: {cause}") from None


def request(function: Callable[..., int], *args: object) -> dict[str, Any]:
    """The data of the envelope that a function writes."""
    library, out = load(), c_char_p()
    _logs.follow_level(library)
    try:
        function(*args, out)
        text = out.value
    finally:
        library.ad_free_string(out)
    if text is None:
        raise last_error(library)
    _logs.flush()
    envelope = _decode(text.decode())[0]
    if not envelope["ok"]:
        raise AgentDockError.of(envelope["error"] | {"text": request(library.ad_render, text)["text"]})
    data: dict[str, Any] = envelope["data"]
    return data
