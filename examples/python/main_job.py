"""Signs the guest book of examples/page.html with nothing but ctypes, and saves a screenshot.

Usage: main_job.py path/to/libagent_dock.so screenshot.png
"""

import ctypes
import json
import sys
from collections.abc import Callable, Iterator
from ctypes import POINTER, c_bool, c_char_p, c_int32, c_uint8, c_void_p
from pathlib import Path
from typing import Any

ABI_VERSION_MAJOR = 1
SURFACE_WINDOW = 0
POLICY_HEADLESS = 0
ACTION_CLICK, ACTION_SET_VALUE = 0, 4


class AdAction(ctypes.Structure):
    _fields_ = (
        ("kind", c_int32),
        ("text", c_char_p),
        ("key", c_char_p),
        ("scroll_dx", c_int32),
        ("scroll_dy", c_int32),
        ("drag_to", c_char_p),
    )


library_path, screenshot_path = sys.argv[1:]
lib = ctypes.CDLL(str(Path(library_path).resolve()))
Out = POINTER(c_char_p)
lib.ad_adapter_create.restype = c_void_p
lib.ad_adapter_destroy.argtypes = [c_void_p]
lib.ad_last_error_message.restype = c_char_p
lib.ad_open.argtypes = [c_void_p, c_char_p, Out]
lib.ad_call.argtypes = [c_void_p, c_char_p, c_char_p, Out]
lib.ad_snapshot.argtypes = [c_void_p, c_char_p, c_int32, c_uint8, c_bool, c_bool, Out]
lib.ad_execute_by_ref.argtypes = [c_void_p, c_char_p, POINTER(AdAction), c_int32, Out]


def data(function: Callable[..., int], *args: object) -> Any:
    """Call a function that writes an envelope, and return the envelope's data."""
    out = c_char_p()
    function(*args, out)
    envelope = json.loads(out.value or b"")
    lib.ad_free_string(out)
    if not envelope["ok"]:
        sys.exit(envelope["error"]["message"])
    return envelope["data"]


def nodes(tree: dict[str, Any]) -> Iterator[dict[str, Any]]:
    yield tree
    for child in tree.get("children", []):
        yield from nodes(child)


if lib.ad_init(ABI_VERSION_MAJOR) != 0 or not (adapter := lib.ad_adapter_create()):
    sys.exit(lib.ad_last_error_message().decode())
assert lib.ad_action_size() == ctypes.sizeof(AdAction)

data(lib.ad_open, adapter, bytes(Path(__file__).resolve().parents[1] / "page.html"))
tree = data(lib.ad_snapshot, adapter, None, SURFACE_WINDOW, 0, True, False)["tree"]
refs = {node.get("name"): node["ref_id"].encode() for node in nodes(tree) if "ref_id" in node}

fill = AdAction(kind=ACTION_SET_VALUE, text=b"Python")
data(lib.ad_execute_by_ref, adapter, refs["Your name"], fill, POLICY_HEADLESS)
data(lib.ad_execute_by_ref, adapter, refs["Sign"], AdAction(kind=ACTION_CLICK), POLICY_HEADLESS)

print(data(lib.ad_call, adapter, b"snapshot", None)["text"])
data(lib.ad_call, adapter, b"screenshot", json.dumps({"path": screenshot_path}).encode())
lib.ad_adapter_destroy(adapter)
