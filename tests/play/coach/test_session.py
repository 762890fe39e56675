"""The coach's advice and messages, on recorded frames."""

import threading
import time

import pytest

from pokerbot.journal.reader import read_run
from pokerbot.play.coach import monitor
from pokerbot.play.coach.session import run_coach
from pokerbot.play.live.source import NetworkGameError
from pokerbot.play.run_writer import RunObserver
from pokerbot.play.session import RunConfig
from pokerbot.poker import Decision, Verdict
from pokerbot.settings import load_settings
from pokerbot.strategy import Threshold
from pokerbot.tracking.observation import MAX_BLIND_SECONDS
from pokerbot.vision import Box, Reader, open_image
from support import EXAMPLE_DIRECTORY, read_csv_rows

LOCAL_TITLE = "PokerTH 1.1.2 - The Open-Source Texas Holdem Engine"
HAND = next(hand for hand in read_run(EXAMPLE_DIRECTORY).iter_played_hands() if len(hand.turns) > 1)
FRAMES = [open_image(EXAMPLE_DIRECTORY / record.screenshot) for record in (*HAND.turns, HAND)]


class FakeTable:
    """Shows each of `frames` until `can_advance(shown_count)`, then raises as Ctrl-C would."""

    no_table_message = "no table is open"

    def __init__(self, frames, can_advance=lambda shown_count: True, title=LOCAL_TITLE):
        self.frames, self.can_advance, self.title = frames, can_advance, title
        self.shown_count, self.deadline = 0, None

    def wait_for_frame(self, timeout):
        self.deadline = self.deadline or time.monotonic() + 120
        assert time.monotonic() < self.deadline
        if self.shown_count and not self.can_advance(self.shown_count):
            time.sleep(0.01)
            return None
        if self.shown_count == len(self.frames):
            raise KeyboardInterrupt
        self.shown_count += 1
        return self.frames[self.shown_count - 1]


class MessageList(RunObserver, list):
    def on_message(self, message):
        self.append(message)


def make_config(directory, strategy=None, **fields):
    settings, strategy = load_settings(deals=2000), strategy or Threshold()
    return RunConfig(settings=settings, strategy=strategy, output_directory=directory, **fields)


def add_chat_tab(frame):
    frame, tab_box = frame.copy(), Box(10, 412, 60, 22)
    tab_box.translate(58).crop(frame)[:] = tab_box.crop(frame)
    return frame


def occlude_stop_button(frame):
    frame = frame.copy()
    Box(930, 566, 94, 34).crop(frame)[:] = 255
    return frame


@pytest.mark.parametrize(
    ("frame", "title", "expected_message"),
    [
        (add_chat_tab(FRAMES[0]), LOCAL_TITLE, "Chat tab"),
        (FRAMES[0], f"x - {LOCAL_TITLE}", "titled"),
    ],
    ids=["chat tab", "title"],
)
def test_coach_network_table_stops_without_advice(tmp_path, frame, title, expected_message):
    calls = []
    config, table = make_config(tmp_path, calls.append), FakeTable([frame], title=title)
    with pytest.raises(NetworkGameError, match=expected_message):
        run_coach(config, table, lambda *advice: calls.append(advice))
    assert calls == read_csv_rows(tmp_path) == []


def test_coach_hidden_indicator_reports_reason_and_waits(tmp_path, monkeypatch):
    monkeypatch.setattr(monitor, "TABLE_SEARCH_TIMEOUT_SECONDS", 0.01)
    messages = MessageList()
    frames = [occlude_stop_button(FRAMES[0]), FRAMES[0]]
    table = FakeTable(frames, lambda shown_count: len(messages) >= 2 * shown_count - 1)
    config = make_config(tmp_path, observer=messages)
    run_coach(config, table, lambda spot, _: messages.append(spot.hole))
    assert messages[0].startswith("Waiting: the Stop/Start button")
    assert messages[1:3] == ["Following the table.", HAND.turns[0].hole]


def test_coach_slow_strategy_loses_no_row_and_shows_no_late_advice(tmp_path):
    all_frames_shown, advice_calls = threading.Event(), []

    def can_advance(shown_count):
        if shown_count == len(FRAMES):
            all_frames_shown.set()
        return True

    def decide_slowly(spot):
        assert all_frames_shown.wait(120)
        return Decision(Verdict.CALL)

    config, table = make_config(tmp_path, decide_slowly), FakeTable(FRAMES, can_advance)
    run = run_coach(config, table, lambda *advice: advice_calls.append(advice))
    (hand,) = run.iter_played_hands()
    assert [(row.board, row.pot) for row in hand.turns] == [(r.board, r.pot) for r in HAND.turns]
    assert (hand.net_chips, run.start.source) == (HAND.net_chips, "coach")
    assert (advice_calls, run.end.cause, run.start.game_version) == ([], None, "1.1.2")


@pytest.mark.parametrize(
    ("frame_interval", "has_unreadable_frame", "expected"),
    [(0.6, False, True), (0.6, True, False), (0.4, True, True), (1.1, False, False)],
)
def test_monitor_long_blind_interval_breaks_continuity(
    monkeypatch, frame_interval, has_unreadable_frame, expected
):
    frames = [FRAMES[0], *[FRAMES[0] * 0] * has_unreadable_frame, FRAMES[1]]
    table = FakeTable(frames)
    step_seconds = frame_interval * MAX_BLIND_SECONDS
    monkeypatch.setattr(monitor, "monotonic", lambda: 100 + table.shown_count * step_seconds)
    flags = []
    with monitor.TableMonitor(table, Reader()) as table_monitor, pytest.raises(KeyboardInterrupt):
        flags.extend(observation.is_continuous for observation in table_monitor)
    assert flags == [False, expected]
