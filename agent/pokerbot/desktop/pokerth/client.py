"""Control of a running PokerTH process: finding its table and starting local games."""

import contextlib
import time
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from pokerbot.desktop.errors import DesktopError, WindowClosedError
from pokerbot.desktop.log import logger
from pokerbot.desktop.pokerth import titles, versions
from pokerbot.desktop.x11 import send_event
from pokerbot.desktop.x11.display import Display, WindowInfo
from pokerbot.desktop.x11.input import ControlledWindow
from pokerbot.desktop.x11.pointer import create_pointer

_ATTACH_TIMEOUT_SECONDS = 5
_POLL_INTERVAL_SECONDS = 0.015
_RETRY_INTERVAL_SECONDS = 1.0
_PING_TIMEOUT_SECONDS = 0.2


class Client:
    """One PokerTH process on `display`. `window` is its table, once one is open."""

    window: ControlledWindow
    preferences: Mapping[str, Any] | None = None
    """The settings that the game was launched with; None if the user launched it."""
    has_opened_new_game_dialog = False
    _x_client_id: int

    def __init__(self, display: Display, input_backend: str, timeout: float) -> None:
        self.display, self._timeout = display, timeout
        self._pointer = create_pointer(display, input_backend)

    def attach(self) -> None:
        """Select the open table, or start a local game if only the start window is open."""
        logger.info("start: attaching to PokerTH on display %s", self.display.name)
        self.display.require_window_manager()
        window_info = self.wait_until(
            lambda: self.display.find_table() or self._find_idle_start_window(),
            self.display.get_no_table_message(),
            min(_ATTACH_TIMEOUT_SECONDS, self._timeout),
        )
        self._x_client_id = window_info.client_id
        if titles.is_start_window(window_info.title):
            self.start_game()
        else:
            self._select_table(window_info)
        self.window.raise_window()

    def get_startup_messages(self) -> Iterator[str]:
        """Yield the messages to print before play starts."""
        if (version := titles.parse_version(self.window.title)) and not versions.is_tested(version):
            yield f"PokerTH {version} is untested. It works if its table layout is unchanged."
        if not self.display.is_private:
            yield self.display.get_stop_instructions()

    def restart(self) -> bool:
        """Restart the process if this client launched it, and return whether it did."""
        return False

    def require_open_table(self) -> None:
        """Raise `WindowClosedError` if the table was closed, as opposed to minimized."""
        if not self.window.is_viewable and self.display.is_window_closed(self.window.id):
            raise WindowClosedError("PokerTH's table window was closed")

    def start_new_game(self) -> None:
        """Close the table and start a new local game."""
        self.window.close()
        self.wait_until(
            lambda: not self._find_window(titles.is_table), "PokerTH's table window did not close"
        )
        self.start_game()

    def start_game(self) -> None:
        """Start a local game from the start window, and wait for its table."""
        request_time = 0.0

        def poll_table() -> WindowInfo | None:
            nonlocal request_time
            windows = self._list_windows()
            for window in windows:
                if titles.is_table(window.title):
                    return window
            if len(windows) > 1:
                self.accept_new_game_dialog()
            elif (
                windows
                and titles.is_start_window(windows[0].title)
                and time.monotonic() > request_time + _RETRY_INTERVAL_SECONDS
                and self._send_new_game_shortcut(windows[0], is_retry=bool(request_time))
            ):
                request_time = time.monotonic()
            return None

        message = f"PokerTH did not open a table: {self._get_startup_hint()}"
        self._select_table(self.wait_until(poll_table, message))

    def get_dialog_title(self) -> str | None:
        """Return the title of an open window other than the table, if there is one."""
        dialog = self._find_window(lambda title: not titles.is_table(title))
        return dialog.title if dialog else None

    def accept_new_game_dialog(self) -> bool:
        """Accept the new-game dialog with its current values, and return whether it was open."""
        dialog = self._find_window(titles.is_new_game_dialog)
        if dialog:
            self.has_opened_new_game_dialog = True
            window = self._create_window(dialog)
            with contextlib.suppress(WindowClosedError):
                # Wait until Return is processed: a second one would reach the table, and bet.
                if window.send_keys(["Return"]):
                    self.wait_until(
                        lambda: (
                            not window.is_viewable or window.responds_to_ping(_PING_TIMEOUT_SECONDS)
                        ),
                        "PokerTH does not respond",
                    )
        return bool(dialog)

    def wait_until[T](
        self, condition: Callable[[], T | None], error_message: str, timeout: float | None = None
    ) -> T:
        """Poll `condition` and return its first truthy result.

        Raises:
            DesktopError: After `timeout` seconds, by default the client's timeout.
        """
        deadline = time.monotonic() + (timeout or self._timeout)
        while not (result := condition()):
            if time.monotonic() > deadline:
                raise DesktopError(f"{error_message} (timeout: {timeout or self._timeout:g} s)")
            time.sleep(_POLL_INTERVAL_SECONDS)
        return result

    def _find_idle_start_window(self) -> WindowInfo | None:
        """Return the start window if it is PokerTH's only window, new-game dialogs aside."""
        windows = [
            window
            for window in self.display.list_game_windows()
            if not titles.is_new_game_dialog(window.title)
        ]
        return (
            windows[0] if len(windows) == 1 and titles.is_start_window(windows[0].title) else None
        )

    def _send_new_game_shortcut(self, start_window: WindowInfo, is_retry: bool) -> bool:
        """Send Ctrl+N or, for keymaps without N and translations without Ctrl+N, Alt+1."""
        if is_retry:
            logger.warning("retry: no table has opened")
        use_ctrl_n = not is_retry and send_event.find_key(self.display.connection, "n")
        window = self._create_window(start_window)
        with contextlib.suppress(WindowClosedError):
            if not window.is_viewable:
                window.raise_window()
            return window.send_keys(["Ctrl+n" if use_ctrl_n else "Alt+1"])
        return False

    def _select_table(self, table: WindowInfo) -> None:
        if not hasattr(self, "window") or self.window.id != table.id:
            self.window = self._create_window(table)

    def _create_window(self, window_info: WindowInfo) -> ControlledWindow:
        return ControlledWindow(self.display, self._pointer, window_info.id)

    def _list_windows(self) -> list[WindowInfo]:
        windows = self.display.list_game_windows()
        return [window for window in windows if window.client_id == self._x_client_id]

    def _get_startup_hint(self) -> str:
        return "start a local game yourself, then attach"

    def _find_window(self, title_predicate: Callable[[str], bool]) -> WindowInfo | None:
        return next(
            (window for window in self._list_windows() if title_predicate(window.title)), None
        )
