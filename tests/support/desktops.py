"""Desktop sessions on private displays, and fault injection for tests on the real game."""

import contextlib
import itertools
import os
import re
import signal
import tempfile
import time
from pathlib import Path

from Xlib import X
from Xlib import display as xlib

from pokerbot import api
from pokerbot.desktop.pokerth.versions import find_game_executable
from pokerbot.desktop.processes import ManagedProcess
from pokerbot.desktop.x11.display import Display, override_x_variable
from pokerbot.desktop.x11.xvfb import start_xvfb
from pokerbot.poker import Decision, Verdict
from support import assert_run_consistent

SCREEN_SIZE = (1700, 1100)
_X11_COMMANDS = {
    "openbox": "openbox --sm-disable",
    "mutter": "dbus-run-session -- mutter --x11 --sm-disable",
}


def wait_until(condition, timeout=60):
    deadline = time.monotonic() + timeout
    while not (result := condition()):
        assert time.monotonic() < deadline, f"{condition} was false for {timeout} s"
        time.sleep(0.05)
    return result


@contextlib.contextmanager
def open_x11_session(window_manager="openbox", depth=24, screen_size=SCREEN_SIZE):
    """Yield the environment variables of a new X11 session."""
    with contextlib.ExitStack() as stack:
        directory = _create_session_directory(stack)
        variables = {"DISPLAY": start_xvfb(stack, directory, screen_size, depth=depth, glx=True)}
        _start_window_manager(stack, directory, _X11_COMMANDS[window_manager], variables)
        _wait_for_window_manager(variables["DISPLAY"])
        yield variables


@contextlib.contextmanager
def open_wayland_session():
    """Yield the environment variables of the XWayland server in a new headless mutter."""
    with contextlib.ExitStack() as stack:
        directory = _create_session_directory(stack)
        monitor = "x".join(map(str, SCREEN_SIZE))
        command = f"dbus-run-session -- mutter --headless --wayland --virtual-monitor {monitor}"
        output_file = _start_window_manager(stack, directory, command, {})
        match = wait_until(lambda: re.search(r"public X11 display (:\d+)", output_file.read_text()))
        authority = str(wait_until(lambda: next(directory.glob(".mutter-Xwaylandauth*"), None)))
        with override_x_variable("XAUTHORITY", authority):
            _wait_for_window_manager(match[1])
        yield {"DISPLAY": match[1], "XAUTHORITY": authority}


def _create_session_directory(stack):
    return Path(stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))


def _start_window_manager(stack, directory, command, variables):
    """Run `command` with `directory` as its home, and return the file that gets its output."""
    (output_file := directory / "output").touch()
    environment = {
        "PATH": os.environ["PATH"],
        "HOME": str(directory),
        "XDG_RUNTIME_DIR": str(directory),
        "GSETTINGS_BACKEND": "memory",
        "NO_AT_BRIDGE": "1",
        "LP_NUM_THREADS": "1",
    }
    process = ManagedProcess(
        ["sh", "-c", f"exec {command} >output 2>&1"],
        environment | variables,
        directory,
        termination_signal=signal.SIGTERM,
    )
    stack.callback(process.terminate)
    return output_file


def _wait_for_window_manager(display_name):
    with contextlib.closing(Display(display_name)) as display:
        wait_until(display.has_window_manager)


def install_wrapper(monkeypatch, directory, script, program="pokerth"):
    """Put a shell script named `program` first on PATH. `$game` in it is the real game."""
    (file := directory / "bin" / program).parent.mkdir(exist_ok=True)
    file.write_text(f"#!/bin/sh\ngame='{find_game_executable()}'\n{script}\n")
    file.chmod(0o755)
    monkeypatch.setenv("PATH", f"{file.parent}:{os.environ['PATH']}")
    return file


class DesktopSession:
    """A display with an open table, and a second X client that records any input it receives."""

    def __init__(self, client, output_directory, input_backend=None):
        self.client, self.output_directory = client, output_directory
        self.input_backend = input_backend
        self.connection = xlib.Display(client.display.name)
        self._table_window = self.connection.create_resource_object("window", client.window.id)
        pid_atom = self.connection.get_atom("_NET_WM_PID")
        self.game_pid = self._table_window.get_full_property(pid_atom, 0).value[0]

    def run_xdotool(self, command, *arguments):
        self.client.display.run_tool("xdotool", command, self.client.window.id, *arguments)

    def create_window(self, left, top, width, height):
        event_mask = X.KeyPressMask | X.ButtonPressMask
        window = self.connection.screen().root.create_window(
            left, top, width, height, 0, 0, background_pixel=0x808080, event_mask=event_mask
        )
        window.set_wm_normal_hints(flags=1, min_width=1, min_height=1)
        window.map()
        wait_until(lambda: window.get_attributes().map_state == X.IsViewable)
        return window

    def set_table_title(self, title):
        name_atom, type_atom = map(self.connection.get_atom, ("_NET_WM_NAME", "UTF8_STRING"))
        self._table_window.change_property(name_atom, type_atom, 8, title.encode())
        self.connection.sync()

    def pop_input_events(self):
        self.connection.sync()
        events = [self.connection.next_event() for _ in range(self.connection.pending_events())]
        return [event for event in events if event.type in (X.KeyPress, X.ButtonPress)]

    def play_hands(self, inject_fault=lambda: None, **settings):
        settings.setdefault("input", self.input_backend)
        strategy = make_fault_injecting_strategy(inject_fault)
        return api.play(strategy, hands=4, out=self.output_directory, attach=True, **settings)


def make_fault_injecting_strategy(inject_fault):
    """Fold the first hand, then raise twice by a typed amount, with the fault before the first."""
    decision_indices, raise_indices = itertools.count(), itertools.count()

    def choose_decision(spot):
        if not next(decision_indices) or (spot.min_raise or spot.stack) + 7 >= spot.stack:
            return Decision(Verdict.FOLD)
        if (raise_index := next(raise_indices)) > 1:
            return Decision(Verdict.FOLD)
        if raise_index == 0:
            inject_fault()
        return Decision(Verdict.RAISE, amount=spot.min_raise + 7)

    return choose_decision


def assert_recovered(session):
    run = assert_run_consistent(session.output_directory)
    assert len(run.played) == 4
    assert {hand.status for hand in run.hands} <= {"played", "no decision", "joined"}
    assert any(record.decision is Verdict.RAISE for _, record in run.iter_decisions())
    assert session.pop_input_events() == []


def read_log_events(directory):
    """Return the (category, text) pairs in a run's actions.log, and check each line's format."""
    pattern = re.compile(r"\d{4}-\d\d-\d\dT[\d:]{8}\.\d{3}[-+]\d\d:\d\d [A-Z]+ (\w+): (.+)")
    lines = (directory / "actions.log").read_text().splitlines()
    return [pattern.fullmatch(line).groups() for line in lines]
