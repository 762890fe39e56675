"""Capture of the user's table window, with no input sent to it."""

import contextlib
import time
from collections.abc import Iterator

from pokerbot.desktop.errors import WindowClosedError
from pokerbot.desktop.x11.capture import Frame
from pokerbot.desktop.x11.display import Display, get_user_display_name
from pokerbot.desktop.x11.window import Window

_CLOSED_CHECK_INTERVAL_SECONDS = 0.4
"""The check is a round trip to the X server, which would dominate the cost of an idle poll."""


class ReadOnlyClient:
    """Captures the open table window and, after that one closes, the next one."""

    def __init__(self, display: Display) -> None:
        self._display = display
        self._window: Window | None = None
        self._next_check_time = 0.0
        self.no_table_message = display.get_no_table_message()
        self.title = ""
        """The window title at the last capture; empty while no table is open."""

    def wait_for_frame(self, timeout: float) -> Frame | None:
        """Return a frame once the window is redrawn, or None after `timeout` seconds."""
        try:
            self._window = self._window or self._find_table_window()
            if not self._window:
                time.sleep(timeout)
            elif self._window.wait_for_damage(timeout):
                frame, self.title = self._window.capture_frame(), self._window.title
                return frame
            elif time.monotonic() >= self._next_check_time:
                self._next_check_time = time.monotonic() + _CLOSED_CHECK_INTERVAL_SECONDS
                if self._display.is_window_closed(self._window.id):
                    raise WindowClosedError
        except WindowClosedError:
            self._window, self.title = None, ""
        return None

    def _find_table_window(self) -> Window | None:
        table = self._display.find_table()
        return Window(self._display, table.id) if table else None


@contextlib.contextmanager
def open_read_only_client() -> Iterator[ReadOnlyClient]:
    with contextlib.closing(Display(get_user_display_name())) as display:
        display.require_window_manager()
        yield ReadOnlyClient(display)
