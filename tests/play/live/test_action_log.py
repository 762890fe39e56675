"""The format and routing of actions.log."""

import logging
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from pokerbot.desktop.log import buffer_startup_records
from pokerbot.play.live.action_log import log_decision, log_message, open_action_log
from pokerbot.poker import Decision, Verdict
from support.desktops import read_log_events


def make_run_start(source="private"):
    return SimpleNamespace(source=source, version="1.0", seed=7)


def test_action_log_rounds_figures_and_escapes_text(tmp_path):
    with pytest.raises(ValueError), open_action_log(tmp_path, make_run_start()):
        decision = Decision(Verdict.RAISE, "a\nb\x1b[2J", 60)
        log_decision(SimpleNamespace(equity=0.5370740000000001), decision)
        raise ValueError("c\r\nd\udcff")
    assert read_log_events(tmp_path) == [
        ("start", "pokerbot 1.0, source private, seed 7"),
        ("decision", r"Raise 60, equity 53.71%, reason 'a\nb\x1b[2J'"),
        ("fault", r"ValueError: c\r\nd\udcff"),
    ]


def test_action_log_starts_with_startup_records(tmp_path):
    with buffer_startup_records():
        log_message("startup")
    log_message("outside any run")
    with open_action_log(tmp_path, make_run_start()):
        pass
    events = read_log_events(tmp_path)
    assert events[0] == ("message", "startup") and len(events) == 3


def test_action_log_is_not_created_for_replay(tmp_path):
    with open_action_log(tmp_path, make_run_start("replay")):
        log_message("text")
    assert list(tmp_path.iterdir()) == []


def test_action_log_refuses_symbolic_link(tmp_path):
    (tmp_path / "actions.log").symlink_to(tmp_path / "target")
    with pytest.raises(OSError), open_action_log(tmp_path, make_run_start()):
        pass
    assert not (tmp_path / "target").exists()


def test_concurrent_runs_have_separate_logs(tmp_path):
    barrier = threading.Barrier(2)

    def write_log(name):
        (directory := tmp_path / name).mkdir()
        with open_action_log(directory, make_run_start()):
            barrier.wait()
            log_message(name)
            barrier.wait()
        return [text for category, text in read_log_events(directory) if category == "message"]

    with ThreadPoolExecutor(2) as executor:
        assert list(executor.map(write_log, "ab")) == [["a"], ["b"]]


@pytest.mark.parametrize(("level", "expected_count"), [(logging.WARNING, 0), (logging.INFO, 2)])
def test_application_log_level_does_not_affect_file(tmp_path, monkeypatch, level, expected_count):
    records, handler = [], logging.Handler()
    handler.emit = records.append
    package_logger = logging.getLogger("pokerbot")
    monkeypatch.setattr(package_logger, "handlers", [handler])
    previous_level = package_logger.level
    package_logger.setLevel(level)
    try:
        with open_action_log(tmp_path, make_run_start()):
            pass
    finally:
        package_logger.setLevel(previous_level)
    assert len(records) == expected_count and len(read_log_events(tmp_path)) == 2
