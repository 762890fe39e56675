import json
from contextlib import nullcontext

import pytest
from click.testing import CliRunner

from pokerbot.cli import console
from pokerbot.cli.commands.solve import solve

POLARIZED_GAME = "Kh9d5s2c2d", "QQ", "AA, 33", "--pot", "100", "--stack", "100"


def run_solve(*arguments):
    return CliRunner().invoke(solve, [*POLARIZED_GAME, *arguments])


def test_solve_json_describes_each_line():
    lines = "--line", "check", "--line", "check, all-in, fold"
    result = run_solve("--bet-sizes", "all-in", "--exploitability", "0.01", *lines, "--json")
    output = json.loads(result.stdout)
    assert result.exit_code == 0 and output["reached_target"]
    assert (output["oop_ev"], output["ip_ev"]) == pytest.approx((25, 75), abs=0.05)
    decision, fold = output["nodes"]
    assert decision["player"] == "ip" and list(decision["cells"]) == ["AA", "33"]
    assert [action["frequency"] for action in decision["actions"]] == pytest.approx(
        [0.25, 0.75], abs=0.01
    )
    assert decision["hands"]["AhAs"]["evs"] == pytest.approx([100, 150], abs=1)
    assert fold["line_probability"] == pytest.approx(0.375, abs=0.01)
    assert (fold["player"], fold["actions"]) == (None, [])


def test_solve_text_has_frequency_and_value_grids():
    result = run_solve(
        "--bet-sizes", "100%", "--exploitability", "0.005", "--line", "check", "--values"
    )
    grids = {}
    for section in result.stdout.split("\n\n"):
        title, *rows = section.splitlines()
        grids[title] = [row.split()[1:] for row in rows[1:]]
    frequencies = grids["bet 100: frequency in %"]
    assert [len(row) for row in frequencies] == [13] * 13
    assert (frequencies[0][0], frequencies[0][1], frequencies[11][11]) == ("100", ".", "50")
    assert grids["bet 100: EV in chips"][0][0] == "150"


def test_solve_hands_option_lists_selected_hands():
    rows = run_solve("--line", "check", "--hands", "AhAs, KK").stdout.split("\n\n")[-1].splitlines()
    assert [row.split()[0] for row in rows] == ["Hand", "AhAs"]


@pytest.mark.parametrize(
    ("sizes", "expected_amounts"),
    [("25 %; 0.5, All In", [0, 25, 50, 100]), ("none", [0]), ("75% 25%", [0, 25, 75])],
)
def test_solve_size_spellings_set_the_bets(sizes, expected_amounts):
    (node,) = json.loads(run_solve("--bet-sizes", sizes, "--json").stdout)["nodes"]
    assert [action["amount"] for action in node["actions"]] == expected_amounts


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("--bet-sizes", "50"), "'50' is not a fraction of the pot"),
        (("--bet-sizes", "0,5"), "'0' is not a fraction of the pot"),
        (("--raise-sizes", "3x"), "'3x' is not a fraction of the pot"),
        (("--line", "bet"), "is ambiguous: choose from check, bet 50, bet 100"),
        (("--hands", "AKx"), "akx"),
        (("--pot", "0"), "pot must be an integer from 1"),
    ],
)
def test_solve_invalid_argument_exits_with_usage_error(arguments, message):
    result = run_solve(*arguments)
    assert (result.exit_code, result.stdout) == (2, "") and message in result.stderr


def test_solve_interrupt_prints_partial_result(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(console, "open_progress_bar", lambda unit: nullcontext(interrupt))
    result = run_solve("--exploitability", "0.0001", "--json")
    output = json.loads(result.stdout)
    assert result.exit_code == 1 and "interrupted after 15 iterations" in result.stderr
    assert output["iteration_count"] == 15 and not output["reached_target"]
