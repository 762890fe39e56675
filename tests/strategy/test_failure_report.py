import shlex

import msgspec
import pytest

from pokerbot.errors import PokerbotError
from pokerbot.poker import Hand
from pokerbot.strategy import StrategyError, load_spot, request_decision
from pokerbot.strategy.failure_report import write_failure_report
from support.simulation import make_spot

SPOT = make_spot(equity=0.5, past=(Hand(stacks={0: 9}, final_stacks={0: 8}),))


def test_write_failure_report_shows_strategy_frames_and_saves_spot(tmp_path):
    def divide_by_zero(spot):
        return 1 / 0

    with pytest.raises(StrategyError) as raised:
        request_decision(divide_by_zero, SPOT)
    report = write_failure_report(raised.value, SPOT, "mine:play(a='\x1b b')", tmp_path)
    assert "in divide_by_zero" in report and "base.py" not in report and "\x1b" not in report
    _, command, file, _, name = shlex.split(report.rpartition("without a game: ")[2])
    assert (command, load_spot(file), name) == ("decide", SPOT, r"mine:play(a='\x1b b')")


@pytest.mark.parametrize(
    ("old", "new", "expected_message"),
    [
        ('"seed":0', f'"x":{"[" * 200_000}{"]" * 200_000}', "nested too deeply"),
        ('"Ah"', '"Kh"', "duplicate card"),
        ('"Ah"', '"Zz"', "2 hole cards"),
        ('"players":[', '"players":[],"x":[', "seat 0"),
        ('"pot":30', '"pot":"30"', "Expected `int`"),
    ],
    ids=["nesting", "duplicate", "card", "players", "type"],
)
def test_load_spot_invalid_file_reports_cause(tmp_path, old, new, expected_message):
    file = tmp_path / "spot.json"
    file.write_text(msgspec.json.encode(SPOT).decode().replace(old, new))
    with pytest.raises(PokerbotError, match=f"is not a saved spot: .*{expected_message}"):
        load_spot(file)
