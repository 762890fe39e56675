"""A private PokerTH process, with a temporary home directory and, by default, its own display."""

import contextlib
import os
import shlex
import shutil
import string
import tempfile
from collections.abc import Mapping
from html import escape
from pathlib import Path
from typing import Any

from pokerbot import CONFIG_DIRECTORY
from pokerbot.desktop.errors import DesktopError, WindowClosedError
from pokerbot.desktop.log import logger
from pokerbot.desktop.pokerth.client import Client
from pokerbot.desktop.pokerth.versions import find_game_executable
from pokerbot.desktop.processes import PACKAGE_BY_PROGRAM, ManagedProcess, find_program
from pokerbot.desktop.x11.display import Display, WindowInfo, get_user_display_name, get_x_variable
from pokerbot.desktop.x11.xvfb import start_xvfb

_SCREEN_MARGIN_PIXELS = 80
"""Margin on each side of the table, for window decorations and PokerTH 2's taller table."""


def _compute_screen_size(preferences: Mapping[str, Any]) -> tuple[int, int]:
    width, height = (
        round((preferences[dimension] + 2 * _SCREEN_MARGIN_PIXELS) * preferences["scale"])
        for dimension in ("width", "height")
    )
    return width, height


class IsolatedClient(Client):
    """Launches PokerTH, and terminates all of its processes when `stack` closes.

    Args:
        preferences: The settings, which fill the placeholders in `config/home`.
        watch: Use the user's display instead of starting Xvfb and openbox.
    """

    preferences: Mapping[str, Any]

    def __init__(
        self, stack: contextlib.ExitStack, preferences: Mapping[str, Any], watch: bool
    ) -> None:
        self._executable = find_game_executable()
        for program in PACKAGE_BY_PROGRAM.keys() - ({"Xvfb", "openbox"} if watch else set()):
            find_program(program)
        self.preferences = preferences
        directory = tempfile.TemporaryDirectory(prefix="pokerbot-", ignore_cleanup_errors=True)
        self._directory = Path(stack.enter_context(directory))
        # No other variable is inherited: XDG_CONFIG_HOME overrides HOME in PokerTH 2.
        self._environment = {
            "PATH": os.pathsep.join(os.get_exec_path()),
            "HOME": str(self._directory / "home"),
            "TMPDIR": str(self._directory),
            "XDG_RUNTIME_DIR": str(self._directory),
            "LC_ALL": preferences["locale"],
            "QT_QPA_PLATFORM": "xcb",
            "QT_XCB_GL_INTEGRATION": "none",
            "QT_SCALE_FACTOR": f"{preferences['scale']:g}",
            "QT_AUTO_SCREEN_SCALE_FACTOR": "0",
            "DBUS_SESSION_BUS_ADDRESS": "disabled:",
            "SDL_AUDIODRIVER": "dummy",
        }
        self._write_home_directory()
        display_name = (
            get_user_display_name()
            if watch
            else start_xvfb(stack, self._directory, _compute_screen_size(preferences))
        )
        self._environment["DISPLAY"] = display_name
        if watch:
            self._environment["XAUTHORITY"] = get_x_variable("XAUTHORITY")
            self._environment["QT_FONT_DPI"] = "96"  # so that only `scale` sizes the table
        display = Display(display_name, is_private=not watch)
        stack.callback(display.close)
        super().__init__(display, preferences["input"], preferences["timeout"])
        if watch:
            display.require_window_manager()
        else:
            self._start_window_manager(stack)
        self._launch_game()
        stack.callback(lambda: self._game_process.terminate())
        display.capture_backend.connect_to_display()  # slow: overlaps with the game's start-up

    def restart(self) -> bool:
        self._game_process.terminate()
        self.display.connection.sync()  # raises if the server has exited: its number may be reused
        self._write_home_directory()
        self._launch_game()
        self.start_game()
        return True

    def _start_window_manager(self, stack: contextlib.ExitStack) -> None:
        process = ManagedProcess(["openbox", "--sm-disable"], self._environment, self._directory)
        stack.callback(process.terminate)
        message = "openbox did not start: run `xvfb-run -a openbox` to see its error"
        self.wait_until(
            lambda: self.display.has_window_manager() or not process.is_running, message
        )
        if not self.display.has_window_manager():
            raise DesktopError(message)

    def _launch_game(self) -> None:
        # Qt copies RESOURCE_NAME into WM_CLASS. Unlike a PID, that identifies the windows of
        # this launch through wrapper scripts and PID namespaces.
        self._environment["RESOURCE_NAME"] = f"pokerbot-{os.urandom(8).hex()}"
        logger.info("start: launching %s on display %s", self._executable, self.display.name)
        self._game_process = ManagedProcess([self._executable], self._environment, self._directory)

    def _list_windows(self) -> list[WindowInfo]:
        has_exited = not self._game_process.is_running
        windows = self.display.list_game_windows()  # raises first if the display has closed
        if has_exited:
            raise WindowClosedError(
                f"PokerTH {self._game_process.describe_exit()}: {self._get_startup_hint()}"
            )
        instance_name = self._environment["RESOURCE_NAME"]
        return [window for window in windows if window.instance_name == instance_name]

    def _get_startup_hint(self) -> str:
        prefix = "xvfb-run -a" if self.display.is_private else "QT_QPA_PLATFORM=xcb"
        return f"run `{prefix} {shlex.quote(self._executable)}` to see its error"

    def _write_home_directory(self) -> None:
        """Render the templates in `config/home` into an empty home directory."""
        home = self._directory / "home"
        values = {
            key: escape(str(int(value) if isinstance(value, bool) else value))
            for key, value in self.preferences.items()
        } | {"own_card_back": str(int(bool(self.preferences["card_back"])))}
        shutil.rmtree(home, ignore_errors=True)
        for source in filter(Path.is_file, (CONFIG_DIRECTORY / "home").rglob("*")):
            # Not copytree, which would copy the permissions of a read-only installation.
            target = home / source.relative_to(CONFIG_DIRECTORY / "home")
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_text(
                string.Template(source.read_text("utf-8")).substitute(values), "utf-8"
            )
