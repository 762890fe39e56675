"""Keyboard and pointer input that reaches one window and no other."""

import itertools
import time
from collections.abc import Sequence
from typing import Any

from Xlib import X
from Xlib.error import BadWindow
from Xlib.protocol.event import ClientMessage

from pokerbot.desktop.errors import UserAbortError
from pokerbot.desktop.log import logger
from pokerbot.desktop.x11 import send_event
from pokerbot.desktop.x11.display import Display
from pokerbot.desktop.x11.pointer import Pointer
from pokerbot.desktop.x11.window import Window

_FOCUS_TIMEOUT_SECONDS = 1
_ping_serials = itertools.count(1)


class ControlledWindow(Window):
    """A window that takes input. Keys use SendEvent, as do clicks if `pointer` is None."""

    def __init__(self, display: Display, pointer: Pointer | None, window_id: int) -> None:
        super().__init__(display, window_id)
        self._pointer = pointer

    def click(self, x: int, y: int, expected_size: tuple[int, int], count: int = 1) -> bool:
        """Click `count` times at window coordinates (x, y), and return whether that was sent.

        Nothing is sent if the size is not `expected_size` or another window would get the click.
        """
        with self._display.translate_x_errors():
            self._check_fail_safe()
            if self._pointer:
                return self._click_with_pointer(self._pointer, x, y, expected_size, count)
            if not self._activate():
                return False
            with self._display.grab_server():
                geometry = self._query_geometry()
                if geometry.size != expected_size or self._is_input_diverted():
                    return False
                for _ in range(count):
                    send_event.send_click(self._window, self._display.root, geometry, x, y)
        return True

    def send_keys(self, key_names: Sequence[str]) -> bool:
        """Send keys unless a dialog or menu would get them, and return whether they were sent."""
        keys = send_event.require_keys(self._connection, key_names)
        with self._display.translate_x_errors():
            if not self._activate():
                return False
            with self._display.grab_server():
                if self._is_input_diverted():
                    return False
                for key in keys:
                    send_event.send_key(self._window, self._display.root, key)
        logger.info("input: keys %s", " ".join(key_names))
        return True

    def responds_to_ping(self, timeout: float) -> bool:
        """Return whether the client processes all earlier input and repaints within `timeout` s.

        Qt answers `_NET_WM_PING` at once, but queues input and then painting: hence three pings.
        """
        deadline = time.monotonic() + timeout
        return all(self._send_ping(deadline - time.monotonic()) for _ in range(3))

    def close(self) -> None:
        with self._display.translate_x_errors():
            self._send_wm_protocol(self._connection.get_atom("WM_DELETE_WINDOW"), X.CurrentTime, 0)
        logger.info("input: close the window")

    def raise_window(self) -> None:
        """Activate the window and move it inside the screen.

        Without a pointer, a viewable window is left alone, so the terminal still gets Ctrl-C.
        """
        if not self._pointer and self.is_viewable:
            return
        logger.info("input: activate the window")
        self._display.run_tool("xdotool", "windowactivate", self.id)
        self._geometry_time = float("-inf")
        with self._display.translate_x_errors():
            left, top, width, height = self._query_geometry()
        screen = self._connection.screen()
        x = max(0, min(left, screen.width_in_pixels - width))
        y = max(0, min(top, screen.height_in_pixels - height))
        if (x, y) != (left, top):
            logger.info("input: move the window to (%d, %d)", x, y)
            self._display.run_tool("wmctrl", "-ir", self.id, "-e", f"10,{x},{y},-1,-1")

    def _update_geometry(self) -> None:
        self._check_fail_safe()
        super()._update_geometry()

    def _check_fail_safe(self) -> None:
        """Raise `UserAbortError` if the pointer is in a corner of the screen."""
        if self._display.is_xwayland:  # which reports only the last position over an X window
            return
        position, screen = self._display.root.query_pointer(), self._connection.screen()
        is_at_side = position.root_x in (0, screen.width_in_pixels - 1)
        if is_at_side and position.root_y in (0, screen.height_in_pixels - 1):
            raise UserAbortError("fail-safe triggered: the pointer is in a corner of the screen")

    def _click_with_pointer(
        self, pointer: Pointer, x: int, y: int, expected_size: tuple[int, int], count: int
    ) -> bool:
        with pointer.grab_server():
            geometry = self._query_geometry()
            target = geometry.left + x, geometry.top + y
            if (
                geometry.size != expected_size
                or not self._is_topmost_at(*target)
                or self._is_keyboard_grabbed()
            ):
                return False
            pointer.move_to(*target)
            position = self._display.root.query_pointer()
            if (position.root_x, position.root_y) != target:
                return False
            button = self._display.get_primary_button()
            for _ in range(count):
                pointer.click(button)
        return True

    def _is_topmost_at(self, root_x: int, root_y: int) -> bool:
        root = self._display.root
        window: Any = root
        try:
            while window and window.id != self.id:
                window = window.translate_coords(root, root_x, root_y).child
        except BadWindow:  # another window at that position has just been destroyed
            return False
        return bool(window)

    def _is_keyboard_grabbed(self) -> bool:
        """Return whether another client, such as a menu or a screen locker, holds a grab."""
        status = self._window.grab_keyboard(True, X.GrabModeAsync, X.GrabModeAsync, X.CurrentTime)
        if status == X.GrabSuccess:
            self._connection.ungrab_keyboard(X.CurrentTime)
            self._connection.sync()
        return bool(status != X.GrabSuccess)

    def _activate(self) -> bool:
        """Make Qt treat the window as active; otherwise it drops shortcuts and takes the focus."""
        if self._get_focus_id() == self.id:
            return True
        if not self.is_viewable or self._is_input_diverted():
            return False
        send_event.send_focus_in(self._window)
        return self.responds_to_ping(_FOCUS_TIMEOUT_SECONDS)

    def _is_input_diverted(self) -> bool:
        """Return whether the X client has a popup open, or the focus in another of its windows."""
        if self._is_sibling(self._get_focus_id()):
            return True
        get_atom = self._connection.get_atom
        popup_types = {
            get_atom("_NET_WM_WINDOW_TYPE_POPUP_MENU"),
            get_atom("_NET_WM_WINDOW_TYPE_COMBO"),
        }
        for window in self._display.root.query_tree().children:
            try:
                if self._is_sibling(window.id) and window.get_attributes().map_state:
                    window_types = window.get_full_property(get_atom("_NET_WM_WINDOW_TYPE"), 0)
                    if window_types and not popup_types.isdisjoint(window_types.value):
                        return True
            except BadWindow:  # destroyed since query_tree
                continue
        return False

    def _is_sibling(self, window_id: int) -> bool:
        """Return whether `window_id` is another window of the same X client."""
        return bool(0 < window_id ^ self.id <= self._connection.display.info.resource_id_mask)

    def _get_focus_id(self) -> int:
        return int(getattr(self._connection.get_input_focus().focus, "id", X.NONE))

    def _send_ping(self, timeout: float) -> bool:
        """Send `_NET_WM_PING`, and return whether the reply arrives within `timeout` seconds."""
        serial = next(_ping_serials)
        with self._display.translate_x_errors():
            ping = self._connection.get_atom("_NET_WM_PING")
            self._display.root.change_attributes(event_mask=X.StructureNotifyMask)
            self._send_wm_protocol(ping, serial, self.id)
            self._is_damaged = True  # the loop below discards any DamageNotify event
            return any(
                event.type == X.ClientMessage and list(event.data[1][:3]) == [ping, serial, self.id]
                for event in self._display.iter_events(timeout)
            )

    def _send_wm_protocol(self, *data: int) -> None:
        atom = self._connection.get_atom("WM_PROTOCOLS")
        message = ClientMessage(window=self._window, client_type=atom, data=(32, [*data, 0, 0]))
        self._window.send_event(message)
        self._connection.flush()
