"""The `equity` command."""

import json

import pytest
from click.testing import CliRunner

from pokerbot.cli.commands.equity import equity


def invoke_equity(*arguments):
    return CliRunner().invoke(equity, arguments)


def test_equity_json_has_documented_keys(pokerbot):
    answer = json.loads(
        pokerbot("equity", "a♣", "A♠", "--against", "kh kd", "--exact", "--json").stdout
    )
    assert list(answer) == [
        *("equity_pct", "wins", "ties", "losses", "deals", "std_error_pct", "seed"),
        *("players", "details"),
    ]
    assert [player["wins"] for player in answer["players"]] == [1_388_072, 317_694]


@pytest.mark.parametrize(
    ("arguments", "combos"),
    [
        ("Ah Kh", [1, 1326]),
        ("AhKh QsQd", [1, 1]),
        ("Ah, Kh vs Qs Qd --against AA --opponents 3", [1, 1, 6, 1326]),
        ("TT+, AQs+ 15% --dead As", [38, 200]),
    ],
)
def test_equity_preserves_player_order(arguments, combos):
    answer = json.loads(invoke_equity(*arguments.split(), "--board", "2c3c4d5h9s", "--json").stdout)
    assert [player["combos"] for player in answer["players"]] == combos


def test_equity_text_shows_categories_next_cards_and_grid():
    lines = [
        line.split()
        for line in invoke_equity("AhKh", "QQ", "--board", "Qh7h2c3d").stdout.splitlines()
    ]
    assert lines[0][:2] == ["15.9091%", "exactly"]  # 7 of 44 cards
    assert ["flush", "20.45%"] in lines
    assert ["h", *"...", *["+84"] * 4, ".", *["+84"] * 3, "-16", "-16"] in lines
    assert ["Q", ".", ".", "84", *["."] * 10] in lines


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("Ah Kh Qd", "2 hole cards"),
        ("AhKh 22o", "'22o'"),
        ("AhKh --dead Kh", "duplicate card: Kh"),
        ("AhKh AA:0", "no hand"),
        ("AhKh --board 2c3c4c5c6c7c", "at most 5"),
        ("AhKh AA KK --opponents 1", "2 opponents"),
    ],
)
def test_equity_usage_error_names_cause(arguments, cause):
    result = invoke_equity(*arguments.split())
    assert result.exit_code == 2 and cause in result.stderr
