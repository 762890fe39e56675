"""Complete runs on the real game."""

import re
import shutil
from collections import Counter
from pathlib import Path

import pytest

from pokerbot import api
from pokerbot.poker import Decision, Verdict
from pokerbot.reports.grading import grade_directory
from pokerbot.vision import Unreadable, open_image
from support import (
    DANUXI_STYLE_FILE,
    DECK_STYLE_FILES,
    GAME_ART_DIRECTORY,
    assert_run_consistent,
    get_recorded_values,
    get_view_values,
    read_csv_rows,
)
from support.desktops import read_log_events, wait_until

pytestmark = pytest.mark.real_game

OBSERVED_COLUMNS = (
    *("hand_num", "hole_cards", "community_cards", "street", "pot_size"),
    *("result", "action", "amount"),
)


@pytest.mark.both_versions
def test_default_run_passes_grading_and_replays_exactly(pokerbot, tmp_path):
    result = pokerbot("play", "--hands", 25, "--seed", 4)
    assert result.returncode == 0, result.stderr
    directory = tmp_path / "results"
    assert str(directory) in result.stdout.splitlines()[-1]
    assert len(assert_run_consistent(directory).played) == 25
    assert [check for check in grade_directory(directory) if not check.passed] == []
    rows = read_csv_rows(directory, "equity_pct", "decision")
    for equity, decision in rows:
        assert decision == (
            "Raise" if float(equity) >= 70 else "Call" if float(equity) >= 40 else "Fold"
        )

    event_counts = Counter(category for category, _ in read_log_events(directory))
    assert event_counts["decision"] == len(rows)
    assert min(event_counts["reading"], event_counts["input"]) >= len(rows)
    assert not re.search(r"\.\d{5}|\.xml|/\.", (directory / "actions.log").read_text())

    (tmp_path / "screenshots").mkdir()
    for file in directory.glob("*.png"):
        file.rename(tmp_path / "screenshots" / file.name)
    assert pokerbot("replay", "screenshots", "--out", "replayed", "--seed", 4).returncode == 0
    columns = (*OBSERVED_COLUMNS, "equity_pct")
    assert read_csv_rows(tmp_path / "replayed", *columns) == read_csv_rows(directory, *columns)


def choose_random_raise(spot):
    """Fold, go all-in or raise by an irregular amount, so that games end quickly."""
    if spot.seed % 4 == 0:
        return Decision(Verdict.FOLD)
    amount = spot.min_raise and min(spot.stack, spot.min_raise + spot.seed % 997)
    return Decision(Verdict.RAISE, amount=spot.stack if spot.seed % 4 == 1 else amount)


@pytest.mark.parametrize("player_count", [2, 6])
@pytest.mark.both_versions
def test_typed_raises_and_game_changes_replay_exactly(pokerbot, tmp_path, player_count):
    directory = tmp_path / "run"

    def play_complete_game():
        shutil.rmtree(directory, ignore_errors=True)
        settings = {"start_cash": 1000, "small_blind": 40, "double_blinds_every": 2}
        api.play(choose_random_raise, hands=20, out=directory, players=player_count, **settings)
        return (run := assert_run_consistent(directory)).games and run

    run = wait_until(play_complete_game, 300)  # the deck cannot be seeded
    for game in run.games:
        assert 1 <= game.place <= player_count
        last_hand = [hand for hand in run.hands if hand.game == game.game][-1]
        assert last_hand.after == (1000 * player_count if game.place == 1 else 0)
    assert pokerbot("replay", "run", "--out", "replayed").returncode == 0
    expected_rows = read_csv_rows(directory, *OBSERVED_COLUMNS)
    assert all(all(row[-3:]) for row in expected_rows)
    assert read_csv_rows(tmp_path / "replayed", *OBSERVED_COLUMNS) == expected_rows


@pytest.mark.parametrize(
    "settings",
    [
        {
            "players": 10,
            "table": str(DANUXI_STYLE_FILE),
            "deck": str(DECK_STYLE_FILES["default"]),
            "language": "de",
            "locale": "de_DE.UTF-8",
        },
        {
            "players": 7,
            "scale": 1.25,
            "width": 1483,
            "height": 1011,
            "language": "fr",
            "locale": "fr_FR.UTF-8",
        },
        {
            "players": 3,
            "scale": 1.5,
            "table": str(DANUXI_STYLE_FILE),
            "deck": str(DECK_STYLE_FILES["default4c"]),
            "language": "nl",
            "start_cash": 1_000_000,
        },
        {
            "players": 2,
            "scale": 2,
            "deck": str(DECK_STYLE_FILES["default4c"]),
            "language": "ta",
            "reversed_keys": True,
        },
        {"players": 3, "input": "pyautogui", "pause_between_hands": False},
    ],
    ids=lambda settings: "-".join(Path(str(value)).name for value in settings.values()),
)
def test_screenshots_match_records_in_other_styles(reader, tmp_path, settings):
    api.play(choose_random_raise, hands=3, out=tmp_path, **settings)
    records = [record for _, record in assert_run_consistent(tmp_path).iter_decisions()]
    assert len(records) >= 3
    for record in records:
        view = reader.read(open_image(tmp_path / record.screenshot))
        assert get_view_values(view) == get_recorded_values(record)


def test_play_supports_animations_and_call_blocker(tmp_path):
    api.play(
        lambda _: Decision(Verdict.CALL),
        hands=1,
        out=tmp_path,
        speed=10,
        animations=True,
        call_blocker=True,
        start_cash=1000,
        small_blind=400,
    )
    assert len(assert_run_consistent(tmp_path).played) == 1


def test_unknown_deck_fails_before_timeout(tmp_path):
    deck_directory = shutil.copytree(GAME_ART_DIRECTORY / "cards/default", tmp_path / "deck")
    for card_index in range(52):
        shutil.copy(
            GAME_ART_DIRECTORY / "gui/table/default/dealerPuck.png",
            deck_directory / f"{card_index}.png",
        )
    deck_file = str(deck_directory / "defaultdeckstyle.xml")
    with pytest.raises(Unreadable, match="cannot be read"):
        api.play(hands=1, out=tmp_path / "run", deck=deck_file, timeout=100)


def test_second_run_archives_first_and_honors_verbosity(pokerbot, tmp_path):
    directory = tmp_path / "results"
    quiet_result = pokerbot("play", "--hands", 1, "--quiet")
    assert len(quiet_result.stdout.splitlines()) == 1 and not quiet_result.stderr
    first_files = {file.name: file.read_bytes() for file in directory.iterdir()}
    assert "actions.log" in first_files
    (directory / "notes.txt").write_text("user data")

    result = pokerbot("play", "--hands", 2, "--screenshots", "none", "--verbose")
    (archive,) = filter(Path.is_dir, directory.iterdir())
    assert archive.name in result.stderr
    assert {file.name: file.read_bytes() for file in archive.iterdir()} == first_files
    assert (directory / "notes.txt").read_text() == "user data"
    assert [file.name for file in directory.glob("*.png")] == ["final_table.png"]
    events = read_log_events(directory)
    assert events and all(f"{category}: {text}" in result.stderr for category, text in events)
