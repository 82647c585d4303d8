"""An X display that stands in for a person's desktop, with one window that holds the focus."""

from __future__ import annotations

import contextlib
import ctypes
import subprocess
from ctypes import c_int, c_long, c_ulong, c_void_p

from PIL import Image, ImageGrab

FOCUS_CHANGE_MASK = 1 << 21
SUBSTRUCTURE_NOTIFY_MASK = 1 << 19
INPUT_MASK = 0b1111  # Key and button presses and releases.
DISTURBANCES = {2: "key pressed", 4: "button pressed", 10: "focus lost", 19: "window shown"}


class Desktop:
    def __init__(self) -> None:
        command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1600x1000x24"]
        self._server = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        assert self._server.stdout
        self.display = f":{int(self._server.stdout.readline())}"

        x = self._xlib = ctypes.CDLL("libX11.so.6")
        x.XOpenDisplay.restype = c_void_p
        x.XDefaultRootWindow.restype = x.XCreateSimpleWindow.restype = c_ulong
        connection = self._connection = c_void_p(x.XOpenDisplay(self.display.encode()))
        assert connection, f"cannot open {self.display}"
        root = c_ulong(x.XDefaultRootWindow(connection))
        black = c_ulong(0)
        window = c_ulong(x.XCreateSimpleWindow(connection, root, 0, 0, 1600, 1000, 0, black, black))
        x.XMapWindow(connection, window)
        self._root = root
        x.XSetInputFocus(connection, window, 0, c_ulong(0))
        x.XSelectInput(connection, window, c_long(FOCUS_CHANGE_MASK | INPUT_MASK))
        x.XSelectInput(connection, root, c_long(SUBSTRUCTURE_NOTIFY_MASK))
        x.XSync(connection, c_int(True))

    def __enter__(self) -> Desktop:
        return self

    def __exit__(self, *_: object) -> None:
        self._xlib.XCloseDisplay(self._connection)
        self._server.terminate()
        self._server.communicate()

    def disturbances(self) -> list[str]:
        """What a person at this desktop would have noticed since the last call."""
        self._xlib.XSync(self._connection, c_int(False))
        event = (c_int * 48)()  # An XEvent, which starts with its type.
        kinds = []
        while self._xlib.XPending(self._connection):
            self._xlib.XNextEvent(self._connection, event)
            kinds.append(event[0])
        return [DISTURBANCES[kind] for kind in kinds if kind in DISTURBANCES]

    def add_window(self, x: int, y: int, width: int, height: int) -> int:
        """Show a plain white window, as a host program would, and return its id."""
        xlib, white = self._xlib, c_ulong(0xFFFFFF)
        window = xlib.XCreateSimpleWindow(self._connection, self._root, x, y, width, height, 0, white, white)
        xlib.XMapWindow(self._connection, c_ulong(window))
        xlib.XSync(self._connection, c_int(False))
        return int(window)

    def picture(self) -> Image.Image:
        return ImageGrab.grab(xdisplay=self.display)

    def xdotool(self, *arguments: str) -> str:
        return subprocess.check_output(["env", f"DISPLAY={self.display}", "xdotool", *arguments], text=True)

    def visible_windows(self, *filters: str) -> list[str]:
        """Empty too if any window goes during the search, so ask in `eventually`."""
        with contextlib.suppress(subprocess.CalledProcessError):
            return self.xdotool("search", "--onlyvisible", *filters).split()
        return []
