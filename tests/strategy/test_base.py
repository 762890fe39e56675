import sys

import numpy as np
import pytest

from pokerbot.poker import Decision, Verdict
from pokerbot.strategy import StrategyError, request_decision
from support.simulation import make_spot

SPOT = make_spot(equity=0.5)


@pytest.mark.parametrize(
    ("decision", "expected"),
    [
        (Decision("Raise"), Decision(Verdict.RAISE, "", 30)),
        (Decision(Verdict.RAISE, 7, np.int64(40)), Decision(Verdict.RAISE, "7", 40)),
        (Decision(Verdict.CALL, "é\ud800", 40), Decision(Verdict.CALL, "é?")),
    ],
)
def test_request_decision_normalizes_fields(decision, expected):
    assert repr(request_decision(lambda spot: decision, SPOT)) == repr(expected)


@pytest.mark.parametrize(
    ("strategy", "expected_message"),
    [
        (lambda _: Decision(Verdict.RAISE, amount=29), "from 30 to 4990"),
        (lambda _: Decision(Verdict.RAISE, amount=50.5), "integer"),
        (lambda _: "Call", "not a Decision"),
        (lambda _: np.zeros((9, 9)), "returned array.*not a Decision"),
        (lambda _: Decision(np.array([0.2, 0.8])), "not a Decision with a Verdict"),
        (lambda _: Decision(Verdict.RAISE, amount=np.array([50, 60])), "integer"),
        (lambda _: sys.exit(0), r"called sys.exit\(0\) at .*test_base.py"),
        (lambda _: 1 / 0, "ZeroDivisionError.*line"),
    ],
)
def test_request_decision_invalid_result_raises(strategy, expected_message):
    with pytest.raises(StrategyError, match=expected_message):
        request_decision(strategy, SPOT)
