"""Recovery from faults on the real game. The strategy injects each one in mid-hand."""

import contextlib
import errno
import itertools
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from Xlib import X

from pokerbot import api
from pokerbot.desktop.errors import DesktopError, UserAbortError, WindowClosedError
from pokerbot.desktop.x11 import send_event
from pokerbot.desktop.x11.input import ControlledWindow
from pokerbot.desktop.x11.pointer import XTestPointer
from pokerbot.errors import PokerbotError
from pokerbot.journal.reader import read_run
from pokerbot.play.live.source import NetworkGameError
from pokerbot.reports.results import write_results
from support import assert_run_consistent, open_private_client, read_csv_rows
from support.desktops import (
    DesktopSession,
    assert_recovered,
    make_fault_injecting_strategy,
    read_log_events,
    wait_until,
)

pytestmark = pytest.mark.real_game

POKERBOT = Path(sys.executable).with_name("pokerbot")


@pytest.fixture
def session(tmp_path, monkeypatch):
    with open_private_client() as client:
        monkeypatch.setenv("DISPLAY", client.display.name)
        session = DesktopSession(client, tmp_path, "xtest")
        yield session
        with contextlib.suppress(DesktopError):
            session.connection.close()


def assert_stopped(directory, expected_cause):
    run = assert_run_consistent(directory)
    assert run.played and expected_cause in run.end.cause
    assert run.hands[-1].status == "abandoned"
    assert (directory / "last_frame.png").exists() and (directory / "final_table.png").exists()
    category, text = read_log_events(directory)[-1]
    assert category == "fault" and expected_cause in text


def get_child_pids(parent_pid):
    """Return the PID of each child process, by command name."""
    result = subprocess.run(
        ["ps", "-o", "comm=,pid=", "--ppid", str(parent_pid)], capture_output=True, text=True
    )
    rows = map(str.split, result.stdout.splitlines())
    return {name: int(pid) for name, pid, *_ in rows if pid.isdigit()}


def test_dropped_click_is_retried_and_logged(session, monkeypatch):
    click, click_indices = XTestPointer.click, itertools.count()
    monkeypatch.setattr(
        XTestPointer, "click", lambda *arguments: next(click_indices) % 4 == 1 or click(*arguments)
    )
    session.play_hands()
    assert_recovered(session)
    events = read_log_events(session.output_directory)
    assert any(category == "retry" and "attempt 1" in text for category, text in events)


def test_focus_change_during_typing_leaks_no_keys(session, monkeypatch):
    other_window = session.create_window(0, 0, 30, 30)
    send_key, key_indices = send_event.send_key, itertools.count()

    def send_key_and_move_focus(window, root, key):
        send_key(window, root, key)
        if not next(key_indices):  # on the bot's connection, which holds the server grab
            target = type(window)(window.display, other_window.id)
            target.set_input_focus(X.RevertToParent, X.CurrentTime)

    monkeypatch.setattr(send_event, "send_key", send_key_and_move_focus)
    session.play_hands()
    assert_recovered(session)


WINDOW_FAULTS = {
    "moved": lambda session: session.run_xdotool("windowmove", 7, 31),
    "moved off screen": lambda session: session.run_xdotool("windowmove", 300, 400),
    "resized": lambda session: (
        session.run_xdotool("windowmove", 0, 0),
        session.run_xdotool("windowsize", 1150, 700),
    ),
    "occluded": lambda session: session.create_window(0, 0, 1100, 700),
    "buttons occluded": lambda session: session.create_window(560, 550, 60, 90),
    "minimized": lambda session: session.run_xdotool("windowminimize"),
}


@pytest.mark.parametrize("fault_name", WINDOW_FAULTS)
def test_play_recovers_from_window_change(session, fault_name):
    session.play_hands(lambda: WINDOW_FAULTS[fault_name](session))
    assert_recovered(session)


def test_briefly_suspended_game_receives_one_click(session, monkeypatch):
    """Suspends the game before the first click, and resumes it when the bot pings it."""
    click, responds_to_ping = XTestPointer.click, ControlledWindow.responds_to_ping
    events = []

    def suspend_and_click(*arguments):
        if not events:
            os.kill(session.game_pid, signal.SIGSTOP)
        events.append("click")
        click(*arguments)

    def resume_and_ping(window, timeout):
        if events and "resume" not in events:
            assert not responds_to_ping(window, 0.1)
            events.append("resume")
            os.kill(session.game_pid, signal.SIGCONT)
        return responds_to_ping(window, timeout)

    monkeypatch.setattr(XTestPointer, "click", suspend_and_click)
    monkeypatch.setattr(ControlledWindow, "responds_to_ping", resume_and_ping)
    session.play_hands()
    assert_recovered(session)
    assert events[:2] == ["click", "resume"]


def test_suspended_game_times_out_without_resending(session):
    with pytest.raises(PokerbotError, match="does not respond"):
        session.play_hands(lambda: os.kill(session.game_pid, signal.SIGSTOP), timeout=3)
    assert_stopped(session.output_directory, "does not respond")
    categories = [category for category, _ in read_log_events(session.output_directory)]
    assert categories[::-1][: categories[::-1].index("decision")].count("input") == 1


def test_killed_attached_game_stops_run(session):
    with pytest.raises(WindowClosedError):
        session.play_hands(lambda: os.kill(session.game_pid, signal.SIGKILL))
    assert_stopped(session.output_directory, "closed")


def test_pointer_in_corner_stops_run(session):
    with pytest.raises(UserAbortError):
        session.play_hands(lambda: session.client.display.run_tool("xdotool", "mousemove", 0, 0))
    assert_stopped(session.output_directory, "corner")


def forbid_input(monkeypatch):
    for owner, name in ((XTestPointer, "click"), (send_event, "send_key")):
        monkeypatch.setattr(owner, name, lambda *_: pytest.fail("input was sent"))


def test_network_title_blocks_all_input(session, monkeypatch):
    def set_network_title():
        session.set_table_title(f"Friday - {session.client.window.title}")
        forbid_input(monkeypatch)

    with pytest.raises(NetworkGameError, match="Friday"):
        session.play_hands(set_network_title)
    with pytest.raises(NetworkGameError, match="Friday"):
        session.play_hands()


def test_hidden_panel_blocks_all_input(session, monkeypatch, reader):
    window = session.client.window

    def is_panel_hidden():
        with contextlib.suppress(PokerbotError):
            return "Hands tab" in (reader.read(window.capture_frame()).not_local or "")

    wait_until(lambda: window.send_keys(["Ctrl+h"]))
    wait_until(is_panel_hidden)
    forbid_input(monkeypatch)
    with pytest.raises(NetworkGameError, match="Hands tab"):
        session.play_hands()


def test_killed_private_game_is_restarted(tmp_path):
    def kill_game():
        (game_pid,) = (
            pid for name, pid in get_child_pids(os.getpid()).items() if "pokerth" in name
        )
        os.kill(game_pid, signal.SIGKILL)

    api.play(make_fault_injecting_strategy(kill_game), hands=4, out=tmp_path)
    run = assert_run_consistent(tmp_path)
    assert len(run.played) == 4
    assert [game.place for game in run.games] == [None]
    assert "abandoned" in {hand.status for hand in run.hands}
    assert "fault" in dict(read_log_events(tmp_path))


@pytest.mark.parametrize("input_backend", ["xtest", "direct", "pyautogui"])
def test_killed_private_display_stops_run(tmp_path, input_backend):
    def kill_display():
        pid = get_child_pids(os.getpid())["Xvfb"]
        os.kill(pid, signal.SIGKILL)
        os.waitid(os.P_PID, pid, os.WEXITED | os.WNOWAIT)

    strategy = make_fault_injecting_strategy(kill_display)
    with pytest.raises(DesktopError, match="X server has exited"):
        api.play(strategy, hands=4, out=tmp_path, input=input_backend)
    assert_stopped(tmp_path, "display")


@pytest.mark.parametrize(
    "arguments", [("play", "--attach", "--hands", "1000"), ("coach", "--strategy", "threshold")]
)
def test_killed_user_display_ends_command_with_one_line(session, tmp_path, arguments):
    with subprocess.Popen(
        [POKERBOT, *arguments, "--out", tmp_path], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    ) as process:
        wait_until((tmp_path / "run.jsonl").exists)
        os.kill(get_child_pids(os.getpid())["Xvfb"], signal.SIGKILL)
        errors = process.communicate(timeout=100)[1].decode()
    assert process.returncode == 1 and "Traceback" not in errors
    assert errors.splitlines()[-1].endswith("its X server has exited")


def test_full_disk_stops_run_and_report_recovers(tmp_path, monkeypatch):
    open_path = Path.open

    def open_on_full_disk(path, mode="r", *args, **kwargs):
        is_new_file = mode == "xb" and path.parent == tmp_path
        return open_path(
            *((Path("/dev/full"), "wb") if is_new_file else (path, mode)), *args, **kwargs
        )

    def fill_disk():
        wait_until((tmp_path / "hand_01_result.png").exists)
        monkeypatch.setattr(Path, "open", open_on_full_disk)

    with pytest.raises(OSError) as error:
        api.play(make_fault_injecting_strategy(fill_disk), hands=50, out=tmp_path)
    monkeypatch.undo()
    assert error.value.errno == errno.ENOSPC
    with (tmp_path / "run.jsonl").open("a") as journal:
        journal.write('{"type":"hand","num')
    write_results(tmp_path)
    assert assert_run_consistent(tmp_path).played


@pytest.mark.parametrize(
    "signal_number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL], ids=lambda value: value.name
)
def test_signal_keeps_finished_hands_and_leaves_no_process(pokerbot, tmp_path, signal_number):
    (temporary_directory := tmp_path / "tmp").mkdir()
    with subprocess.Popen(
        [POKERBOT, "play", "--hands", "1000", "--out", tmp_path],
        stdout=subprocess.PIPE,
        text=True,
        env=os.environ | {"TMPDIR": str(temporary_directory)},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as process:
        next(line for line in process.stdout if line.startswith("hand 6 "))
        session_ids = ",".join(map(str, get_child_pids(process.pid).values()))
        process.send_signal(signal_number)
        process.communicate(timeout=100)
    assert session_ids.count(",") == 2
    if signal_number == signal.SIGKILL:
        assert pokerbot("report", tmp_path).returncode == 0
    else:
        assert process.returncode == 1 and read_run(tmp_path).end.cause
    assert len(assert_run_consistent(tmp_path).played) >= 4
    assert len(read_csv_rows(tmp_path)) >= 4 and (tmp_path / "final_table.png").exists()

    def is_cleaned_up():
        result = subprocess.run(["ps", "-o", "stat=", "-s", session_ids], capture_output=True)
        are_zombies = all(state.startswith(b"Z") for state in result.stdout.split())
        return are_zombies and not any(temporary_directory.iterdir())

    wait_until(is_cleaned_up)
