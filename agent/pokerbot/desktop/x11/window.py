"""Read-only access to one window: its title, map state, pixels and damage events."""

import time

from Xlib import X
from Xlib.ext import damage
lazy import numpy as np

from pokerbot.desktop.x11.capture import Frame, WindowGeometry
from pokerbot.desktop.x11.display import Display

_GEOMETRY_MAX_AGE_SECONDS = 0.04


class Window:
    def __init__(self, display: Display, window_id: int) -> None:
        self.id = window_id
        self._display, self._connection = display, display.connection
        self._window = self._connection.create_resource_object("window", window_id)
        self._damage_id: int | None = None
        self._geometry_time, self._is_damaged = float("-inf"), True

    @property
    def title(self) -> str:
        return self._display.get_title(self._window)

    @property
    def is_viewable(self) -> bool:
        with self._display.translate_x_errors():
            return bool(self._window.get_attributes().map_state == X.IsViewable)

    def capture_frame(self) -> Frame:
        """Return BGRA pixels of shape (height, width, 4); all zero if the window is unmapped."""
        with self._display.translate_x_errors():
            if self._damage_id is None:
                self._connection.damage_query_version()
                self._damage_id = self._window.damage_create(damage.DamageReportNonEmpty)
                self._display.capture_backend.prepare_window(self._window)
            if time.monotonic() > self._geometry_time + _GEOMETRY_MAX_AGE_SECONDS:
                self._update_geometry()
            self._connection.damage_subtract(self._damage_id)
            self._connection.flush()
            self._is_damaged = False
            frame = self._display.capture_backend.capture_frame(self._window, self._geometry)
            if frame is None:
                self._update_geometry()  # raises if the window or the connection is closed
                return np.zeros((self._geometry.height, self._geometry.width, 4), np.uint8)
        return frame

    def wait_for_damage(self, timeout: float) -> bool:
        """Wait up to `timeout` seconds for a repaint since the last capture; return if one came."""
        with self._display.translate_x_errors():
            damage_notify = self._connection.extension_event.DamageNotify
            self._is_damaged = self._is_damaged or any(
                event.type == damage_notify for event in self._display.iter_events(timeout)
            )
        return self._is_damaged

    def _query_geometry(self) -> WindowGeometry:
        """Return the client area's current geometry, without the window decorations."""
        size = self._window.get_geometry()
        origin = self._display.root.translate_coords(self._window, 0, 0)
        return WindowGeometry(origin.x, origin.y, size.width, size.height)

    def _update_geometry(self) -> None:
        """Refresh the cached geometry; two round trips are too slow for every capture."""
        self._geometry, self._geometry_time = self._query_geometry(), time.monotonic()
