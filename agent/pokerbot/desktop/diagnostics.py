"""Checks of the installed programs, the Python packages and the user's display."""

import contextlib
import importlib.util
import shutil
import string
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from pokerbot.desktop.errors import DesktopError
from pokerbot.desktop.pokerth.versions import find_game_executable
from pokerbot.desktop.processes import PACKAGE_BY_PROGRAM, find_program
from pokerbot.desktop.x11.xlib_conflict import check_xlib_installation
from pokerbot.errors import PokerbotError
lazy from pokerbot.desktop.x11.capture import require_supported_depth
lazy from pokerbot.desktop.x11.display import Display, get_user_display_name
lazy from pokerbot.desktop.x11.send_event import require_keys

DISPLAY_CHECK_NAME = "display, for --attach, --watch and coach"


class CheckResult(NamedTuple):
    name: str
    passed: bool
    is_required: bool
    """Whether a default run depends on this check."""
    detail: str


def run_check(name: str, check: Callable[[], str], is_required: bool = True) -> CheckResult:
    """Call `check`, which returns a description or raises `PokerbotError`."""
    try:
        return CheckResult(name, True, is_required, check())
    except PokerbotError as error:
        return CheckResult(name, False, is_required, str(error))


def run_system_checks() -> Iterator[CheckResult]:
    yield run_check("PokerTH", find_game_executable)
    for program in PACKAGE_BY_PROGRAM:
        yield run_check(program, partial(find_program, program))
    yield (xlib_result := run_check("Xlib", check_xlib_installation))
    if xlib_result.passed:
        yield run_check(DISPLAY_CHECK_NAME, _check_display, is_required=False)
    yield run_check("pyautogui, a second input backend", _check_pyautogui, is_required=False)
    yield run_check("tesseract, for calibrating a font", _check_tesseract, is_required=False)


def _check_display() -> str:
    with contextlib.closing(Display(get_user_display_name())) as display:
        display.require_window_manager()
        require_supported_depth(depth := display.connection.screen().root_depth)
        require_keys(display.connection, [*string.digits, "Return", "BackSpace", "Delete"])
        server_type = "XWayland" if display.is_xwayland else "X11"
        if not display.connection.has_extension("XTEST"):
            server_type += ' without XTEST (input must be "auto" or "direct")'
        return f"{display.name}, {depth} bits, {server_type}. {display.get_stop_instructions()}"


def _check_pyautogui() -> str:
    if not importlib.util.find_spec("pyautogui"):
        raise DesktopError("not installed: run `scripts/setup.sh pyautogui` in the checkout")
    return "installed"


def _check_tesseract() -> str:
    if not (path := shutil.which("tesseract")):
        raise DesktopError("not installed: sudo apt-get install tesseract-ocr")
    return path
