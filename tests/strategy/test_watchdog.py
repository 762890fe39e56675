import threading

import pytest

from pokerbot.poker import Decision, Verdict
from pokerbot.strategy import StrategyError
from pokerbot.strategy.watchdog import run_with_watchdog
from support.simulation import make_spot


def test_watchdog_reports_slow_decision_once_and_keeps_waiting(tmp_path):
    messages, reported_event = [], threading.Event()

    def wait_for_report(spot):
        return Decision(Verdict.CALL if reported_event.wait(60) else Verdict.FOLD)

    def record_message(message):
        messages.append(message)
        reported_event.set()

    with run_with_watchdog(wait_for_report, "mine\x1b", tmp_path, 0.01, record_message) as strategy:
        assert strategy(make_spot(equity=0.5)).verdict == "Call"
    assert len(messages) == 1 and messages[0].startswith(r"Waiting for the strategy mine\x1b")


def test_watchdog_reports_failure_and_saves_spot(tmp_path):
    messages = []
    with (
        pytest.raises(StrategyError, match="not a Decision"),
        run_with_watchdog(
            lambda spot: None, "mine:play", tmp_path, 60, messages.append
        ) as strategy,
    ):
        strategy(make_spot(equity=0.5))
    (file,) = tmp_path.glob("spot-*.json")
    assert f"pokerbot decide {file} --strategy mine:play" in messages[0]
