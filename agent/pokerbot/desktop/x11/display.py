"""A connection to an X display, and the listing of the game's windows on it."""

import contextlib
import os
import select
import subprocess
import time
from collections.abc import Iterator
from typing import Any, NamedTuple

from Xlib import X, error
from Xlib import display as xlib

from pokerbot.desktop.errors import DesktopError, WindowClosedError
from pokerbot.desktop.pokerth import titles, versions
from pokerbot.desktop.processes import find_program
from pokerbot.desktop.x11.capture import CaptureBackend, ScreenCapture, WindowCapture

_SUBPROCESS_TIMEOUT_SECONDS = 10
_MAX_PROPERTY_WORDS = 1 << 16


class DisplayClosedError(DesktopError, error.ConnectionClosedError):
    """The connection to the X server was closed. python-xlib's own handlers catch this too."""

    def __init__(self, display_name: str) -> None:
        Exception.__init__(self, display_name)

    def __str__(self) -> str:
        return f"display {self.args[0]} closed the connection: its X server has exited"


class _Connection(xlib._BaseDisplay):
    """python-xlib's connection, with its own opcode tables and with `DisplayClosedError`."""

    def __init__(self, name: str | None) -> None:
        # These tables are class attributes, but extension opcodes differ between servers.
        for table in ("extension_major_opcodes", "error_classes", "event_classes"):
            setattr(self, table, dict(getattr(self, table)))
        super().__init__(name)

    def close_internal(self, whom: object) -> None:
        """Set the exception that every pending or later request raises."""
        super().close_internal(whom)
        self.socket_error = DisplayClosedError(self.display_name)


xlib._BaseDisplay = _Connection  # type: ignore[misc, assignment]


class WindowInfo(NamedTuple):
    """An entry of the window manager's client list."""

    id: int
    client_id: int
    """The resource ID base of the owning X client, which PID namespaces do not affect."""
    instance_name: str
    """The first part of WM_CLASS."""
    title: str


@contextlib.contextmanager
def override_x_variable(name: str, value: str) -> Iterator[None]:
    """Set DISPLAY or XAUTHORITY temporarily, for a library that reads only the environment.

    An unset variable is restored to its default value: deleting it would raise in any thread
    that is iterating over `os.environ`.
    """
    previous_value, os.environ[name] = get_x_variable(name), value
    try:
        yield
    finally:
        os.environ[name] = previous_value


def get_x_variable(name: str) -> str:
    """Return the value of DISPLAY or XAUTHORITY, or its default if it is unset."""
    defaults = {"DISPLAY": "", "XAUTHORITY": os.environ.get("HOME", "") + "/.Xauthority"}
    return os.environ.get(name, defaults[name])


def get_user_display_name() -> str:
    if not os.environ.get("DISPLAY"):
        hint = (
            "enable XWayland in this Wayland session"
            if os.environ.get("WAYLAND_DISPLAY")
            else "run this command in the desktop session that runs PokerTH"
        )
        raise DesktopError(
            f"DISPLAY is not set: {hint}, or play a private game (no --attach, no --watch)"
        )
    return os.environ["DISPLAY"]


def open_connection(display_name: str) -> Any:
    try:
        return xlib.Display(display_name)
    except (error.DisplayError, error.ConnectionClosedError, OSError, OverflowError) as cause:
        raise DesktopError(
            f"cannot open display {display_name}: check that its X server is running,"
            " and DISPLAY and XAUTHORITY"
        ) from cause


class Display:
    """An open X display. `is_private` means that we started it, so it has no compositor."""

    def __init__(self, name: str, *, is_private: bool = False) -> None:
        self.name, self.is_private = name, is_private
        self.connection = open_connection(name)
        # Ignore asynchronous errors, which come from requests to a window that has just closed.
        self.connection.set_error_handler(lambda *_: None)
        self.root = self.connection.screen().root
        self.require_extension("DAMAGE", "repaints cannot be detected without it")
        self.capture_backend: CaptureBackend = (
            ScreenCapture(name) if is_private else WindowCapture(self.connection)
        )
        self.is_xwayland = not is_private and self._detect_xwayland()

    def close(self) -> None:
        with contextlib.suppress(error.ConnectionClosedError):
            self.connection.close()  # first: an interrupt may have left a server grab active
        self.capture_backend.close()

    @contextlib.contextmanager
    def translate_x_errors(self) -> Iterator[None]:
        """Convert python-xlib's exceptions to `DesktopError`."""
        try:
            yield
        except (error.BadWindow, error.BadDrawable) as cause:
            raise WindowClosedError(
                "PokerTH's window no longer exists: the game was closed or crashed"
            ) from cause
        except error.XError as cause:
            raise DesktopError(
                f"display {self.name} rejected a request with {type(cause).__name__}"
            ) from cause

    def require_extension(self, extension: str, hint: str) -> None:
        if not self.connection.has_extension(extension):
            raise DesktopError(f"display {self.name} lacks the {extension} extension: {hint}")

    @contextlib.contextmanager
    def grab_server(self) -> Iterator[None]:
        """Suspend other X clients, so that a check and the input after it are atomic."""
        self.connection.grab_server()
        try:
            yield
        finally:
            self.connection.ungrab_server()
            self.connection.flush()

    def _detect_xwayland(self) -> bool:
        """Test for the XWAYLAND extension and, for older servers, for RandR output names."""
        connection = self.connection
        if os.environ.get("XDG_SESSION_TYPE") == "wayland" or connection.query_extension(
            "XWAYLAND"
        ):
            return True
        return connection.has_extension("RANDR") and any(
            connection.xrandr_get_output_info(output, X.CurrentTime).name.startswith("XWAYLAND")
            for output in self.root.xrandr_get_screen_resources_current().outputs
        )

    def get_primary_button(self) -> int:
        """Return the number of the physical button that is mapped to a left click."""
        buttons = list(self.connection.get_pointer_mapping()[:3])
        if X.Button1 not in buttons:
            raise DesktopError(
                f'the pointer mapping {buttons} has no left button: set input = "direct"'
            )
        return buttons.index(X.Button1) + 1

    def get_stop_instructions(self) -> str:
        if self.is_xwayland:
            return "To stop, press Ctrl-C here: Wayland does not expose the pointer's position."
        return "To stop, move the pointer into a corner of the screen, or press Ctrl-C here."

    def get_no_table_message(self) -> str:
        message = "no PokerTH table is open: start PokerTH and a local game in it (Ctrl+N)"
        if self.is_xwayland:
            commands = " or ".join(
                f"QT_QPA_PLATFORM=xcb {version.program}"
                for version in versions.load_tested_versions()
            )
            message += f". On Wayland the game must run on XWayland: start it as {commands}"
        return message

    def has_window_manager(self) -> bool:
        return self._get_property(self.root, "_NET_SUPPORTING_WM_CHECK") is not None

    def require_window_manager(self) -> None:
        if not self.has_window_manager():
            raise DesktopError(
                f"display {self.name} has no window manager: start one, such as openbox"
            )

    def iter_events(self, timeout: float) -> Iterator[Any]:
        """Yield X events as they arrive, for `timeout` seconds."""
        deadline = time.monotonic() + timeout
        while True:
            while self.connection.pending_events():
                event = self.connection.next_event()
                if event.type == X.MappingNotify and event.request == X.MappingKeyboard:
                    self.connection.refresh_keyboard_mapping(event)
                yield event
            if (remaining_seconds := deadline - time.monotonic()) <= 0:
                return
            select.select([self.connection], [], [], remaining_seconds)

    def run_tool(self, tool: str, *arguments: object) -> None:
        """Run wmctrl or xdotool on this display."""
        self.connection.sync()  # raises if the server has exited: its number may be reused
        try:
            subprocess.run(
                [find_program(tool), *map(str, arguments)],
                env=os.environ | {"DISPLAY": self.name, "LC_ALL": "C.UTF-8"},
                capture_output=True,
                timeout=_SUBPROCESS_TIMEOUT_SECONDS,
                start_new_session=True,
            )
        except subprocess.TimeoutExpired as cause:
            raise DesktopError(
                f"{tool} timed out on display {self.name} after {_SUBPROCESS_TIMEOUT_SECONDS} s"
            ) from cause

    def list_game_windows(self) -> list[WindowInfo]:
        windows, id_mask = [], self.connection.display.info.resource_id_mask
        for window_id in self._list_window_ids():
            window = self.connection.create_resource_object("window", window_id)
            with contextlib.suppress(WindowClosedError):
                class_names = self._get_bytes(window, "WM_CLASS").decode("latin-1").split("\0")
                if versions.is_game_class(class_names):
                    title = self.get_title(window)
                    windows.append(
                        WindowInfo(window_id, window_id & ~id_mask, class_names[0], title)
                    )
        return windows

    def find_table(self) -> WindowInfo | None:
        """Return the local table or, failing that, a network table for the caller to reject."""
        tables = [window for window in self.list_game_windows() if titles.is_table(window.title)]
        local_tables = [window for window in tables if titles.is_local_table(window.title)]
        if len(local_tables) > 1:
            raise DesktopError(f"{len(local_tables)} PokerTH tables are open: close all but one")
        return next(iter(local_tables or tables), None)

    def is_window_closed(self, window_id: int) -> bool:
        """Return whether `_NET_CLIENT_LIST`, which includes minimized windows, lacks this one."""
        return window_id not in self._list_window_ids()

    def get_title(self, window: Any) -> str:
        return self._get_bytes(window, "_NET_WM_NAME").decode(errors="replace")

    def _list_window_ids(self) -> list[int]:
        clients = self._get_property(self.root, "_NET_CLIENT_LIST")
        return list(clients.value) if clients else []

    def _get_bytes(self, window: Any, name: str) -> bytes:
        reply = self._get_property(window, name)
        return bytes(reply.value) if reply and reply.format == 8 else b""

    def _get_property(self, window: Any, name: str) -> Any:
        """Read a property in one request, so that a concurrent change cannot truncate it."""
        with self.translate_x_errors():
            atom = self.connection.get_atom(name)
            return window.get_property(atom, X.AnyPropertyType, 0, _MAX_PROPERTY_WORDS)
