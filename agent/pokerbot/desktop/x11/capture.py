"""Capture backends. Each returns a BGRA frame of shape (height, width, 4)."""

import contextlib
from typing import Any, NamedTuple, Protocol

from Xlib import X
from Xlib.error import BadMatch
from Xlib.ext import composite
lazy import mss
lazy import numpy as np
lazy from numpy.typing import NDArray

from pokerbot.desktop.errors import DesktopError

type Frame = NDArray[np.uint8]


class WindowGeometry(NamedTuple):
    """A window's client area, in root-window pixels."""

    left: int
    top: int
    width: int
    height: int

    @property
    def size(self) -> tuple[int, int]:
        return self.width, self.height


class CaptureBackend(Protocol):
    def connect_to_display(self) -> None:
        """Load libraries and connect now, instead of in the first `prepare_window`."""

    def prepare_window(self, window: Any) -> None:
        """Set up `window` before its first capture."""

    def capture_frame(self, window: Any, geometry: WindowGeometry) -> Frame | None:
        """Return None if `window` is unmapped or `geometry` is stale."""

    def close(self) -> None: ...


class ScreenCapture:
    """Reads the root window through MIT-SHM. Fast, but may be stale under a compositor."""

    def __init__(self, display_name: str) -> None:
        self._display_name = display_name
        self._screen: mss.MSS | None = None

    def connect_to_display(self) -> None:
        try:
            self._screen = self._screen or mss.MSS(display=self._display_name)
        except mss.ScreenShotError as cause:
            raise DesktopError(f"cannot capture display {self._display_name}: {cause}") from cause

    def prepare_window(self, window: Any) -> None:
        self.connect_to_display()

    def capture_frame(self, window: Any, geometry: WindowGeometry) -> Frame | None:
        assert self._screen
        with contextlib.suppress(mss.ScreenShotError):
            return np.asarray(self._screen.grab(geometry._asdict()))
        return None

    def close(self) -> None:
        if self._screen:
            with contextlib.suppress(mss.ScreenShotError):
                self._screen.close()


class WindowCapture:
    """Reads the window's own pixmap with GetImage, regardless of compositing and occlusion."""

    def __init__(self, connection: Any) -> None:
        self._connection = connection

    def connect_to_display(self) -> None: ...

    def prepare_window(self, window: Any) -> None:
        """Redirect `window` off screen until we disconnect, so that occluded pixels persist."""
        if self._connection.has_extension("Composite"):
            window.composite_redirect_window(composite.RedirectAutomatic)

    def capture_frame(self, window: Any, geometry: WindowGeometry) -> Frame | None:
        try:
            image = window.get_image(0, 0, *geometry.size, X.ZPixmap, 0xFFFFFFFF)
        except BadMatch:
            return None
        require_supported_depth(image.depth)
        rows = np.frombuffer(image.data, np.uint8).reshape(geometry.height, -1)
        if image.depth == 16:
            return _convert_rgb565(rows.view("<u2")[:, : geometry.width])
        return rows.reshape(geometry.height, geometry.width, 4)

    def close(self) -> None: ...


def require_supported_depth(depth: int) -> None:
    if depth not in (16, 24, 32):
        raise DesktopError(f"the display's color depth is {depth} bits: set it to 16 or 24")


def _convert_rgb565(pixels: NDArray[np.uint16]) -> Frame:
    """Convert RGB565 pixels of shape (height, width) to BGRA by bit replication."""
    blue, green, red = pixels & 31, pixels >> 5 & 63, pixels >> 11
    channels = blue << 3 | blue >> 2, green << 2 | green >> 4, red << 3 | red >> 2
    return np.dstack([*channels, np.full_like(pixels, 255)]).astype(np.uint8)
