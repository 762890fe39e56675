import re
import sys

import pytest

from pokerbot.strategy import (
    BUILT_IN_NAMES,
    StrategyError,
    Threshold,
    describe_strategy,
    load_strategy,
    request_decision,
)
from support import PROJECT_ROOT
from support.simulation import make_spot, start_betting

SOURCE = '''
def play(spot, bet_at=0.5):
    """Return the parameter."""
    return bet_at

class Player:
    def __init__(self, bet_at=0.5):
        self.bet_at = bet_at
    def __call__(self, spot):
        return self.bet_at
'''


@pytest.fixture(autouse=True)
def isolate_imports(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    yield
    sys.modules.pop("user_module", None)


@pytest.mark.parametrize(
    "name", ["user_module:play", "user_module.py:play", "./user_module.py:Player"]
)
def test_load_strategy_binds_literal_parameters(tmp_path, name):
    (tmp_path / "user_module.py").write_text(SOURCE)
    assert load_strategy(name)(None) == 0.5
    assert load_strategy(f" {name} (bet_at = 0.7) ")(None) == 0.7


def test_load_strategy_distinguishes_files_with_equal_names(tmp_path):
    for directory_name, value in ("old (copy)", "0.1"), ("new", "0.2"):
        (tmp_path / directory_name).mkdir()
        (tmp_path / directory_name / "random.py").write_text(SOURCE.replace("0.5", value))
    assert load_strategy("old (copy)/random.py:play")(None) == 0.1
    assert load_strategy(f"{tmp_path}/new/random.py:play")(None) == 0.2


def test_describe_strategy_with_parameters_uses_function_docstring(tmp_path):
    (tmp_path / "user_module.py").write_text(SOURCE)
    assert describe_strategy(load_strategy("user_module:play(bet_at=1)")) == "Return the parameter."


def test_load_strategy_threshold_parameters_override_settings():
    assert load_strategy("Threshold(call_at=30)", Threshold(80)) == Threshold(80, 30)


@pytest.mark.parametrize(
    ("source", "name", "expected_message"),
    [
        ("raise SystemExit(3)", "user_module:play", r"sys.exit\(3\) at .*user_module.py, line 1"),
        ("def play(:", "./user_module.py:play", "SyntaxError"),
        ("play = 1", "user_module:play", "not callable"),
        (SOURCE, "user_module:play(fold_at=1)", "invalid parameters.*fold_at"),
        (SOURCE, "./missing.py:play", "missing.py does not exist"),
        (SOURCE, "threshold(call_at=90)", "call_at <= raise_at"),
        (SOURCE, "sharp", "unknown strategy 'sharp': choose threshold, pot-odds"),
    ],
)
def test_load_strategy_invalid_name_reports_cause(tmp_path, source, name, expected_message):
    (tmp_path / "user_module.py").write_text(source)
    with pytest.raises(StrategyError, match=expected_message):
        load_strategy(name)


def test_manual_lists_every_built_in_and_its_example_runs():
    manual = (PROJECT_ROOT / "docs" / "strategies.md").read_text()
    assert all(f"| `{name}`" in manual for name in BUILT_IN_NAMES)
    exec(re.findall(r"```python\n(.*?)```", manual, re.DOTALL)[1], namespace := {})
    flop = start_betting().add_chips(10).add_chips(0).add_chips(60)
    spots = [make_spot(hole, "Kh 7h 2d", flop, 0.5) for hole in ("7s 7d", "Ah Qh", "5s 3d")]
    verdicts = [request_decision(namespace["careful"], spot).verdict for spot in spots]
    assert verdicts == ["Raise", "Call", "Fold"]
