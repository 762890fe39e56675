"""Backends that move the display's core pointer and press its buttons."""

import contextlib
import importlib
import sys
from typing import Any, Protocol, cast

from Xlib import X
from Xlib.error import DisplayError
from Xlib.ext import xtest

from pokerbot.desktop.errors import DesktopError
from pokerbot.desktop.x11.display import Display, override_x_variable


class Pointer(Protocol):
    def grab_server(self) -> contextlib.AbstractContextManager[None]:
        """Suspend other X clients between a check and a click, if the backend allows it."""

    def move_to(self, x: int, y: int) -> None: ...

    def click(self, button: int) -> None: ...


class XTestPointer:
    def __init__(self, display: Display) -> None:
        self._connection, self._display = display.connection, display

    def grab_server(self) -> contextlib.AbstractContextManager[None]:
        return self._display.grab_server()

    def move_to(self, x: int, y: int) -> None:
        xtest.fake_input(self._connection, X.MotionNotify, x=x, y=y)

    def click(self, button: int) -> None:
        xtest.fake_input(self._connection, X.ButtonPress, button)
        xtest.fake_input(self._connection, X.ButtonRelease, button)


class PyAutoGuiPointer:
    """Uses pyautogui, whose separate X connection rules out a server grab."""

    def __init__(self, display: Display) -> None:
        # pyautogui works without mouseinfo, whose import exits if tkinter is missing.
        sys.modules.setdefault("mouseinfo", cast(Any, None))
        try:
            for name in [name for name in sys.modules if name.partition(".")[0] == "pyautogui"]:
                del sys.modules[name]  # the module connects to DISPLAY on import
            with override_x_variable("DISPLAY", display.name):
                self._pyautogui = cast(Any, importlib.import_module("pyautogui"))
        except ImportError as cause:
            raise DesktopError(
                f"cannot import pyautogui ({cause}): run `pokerbot doctor`"
            ) from cause
        except DisplayError as cause:
            raise DesktopError(f"pyautogui cannot open display {display.name}") from cause
        self._pyautogui.PAUSE = 0
        self._pyautogui.FAILSAFE = False  # `ControlledWindow` implements the fail-safe

    def grab_server(self) -> contextlib.AbstractContextManager[None]:
        return contextlib.nullcontext()

    def move_to(self, x: int, y: int) -> None:
        self._pyautogui.moveTo(x, y)

    def click(self, button: int) -> None:
        self._pyautogui.click(button=("left", "middle", "right")[button - 1])


def create_pointer(display: Display, backend: str) -> Pointer | None:
    """Return the pointer for the `input` setting `backend`, or None to click with SendEvent.

    Only SendEvent is safe on a user's display: a window manager may freeze a real click and
    replay it after another window was raised. XWayland always uses SendEvent, since newer
    versions pass XTEST input to the compositor, whose windows X clients cannot query.
    """
    if backend == "auto":
        use_xtest = display.is_private and display.connection.has_extension("XTEST")
        backend = "xtest" if use_xtest else "direct"
    if backend == "direct" or display.is_xwayland:
        return None
    display.require_extension("XTEST", f'input = "{backend}" requires it; set input = "direct"')
    return PyAutoGuiPointer(display) if backend == "pyautogui" else XTestPointer(display)
