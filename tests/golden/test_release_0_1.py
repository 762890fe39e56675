"""Files stored by release 0.1.0. Its audit log is tested in `tests/llm/test_cache.py`."""

import shutil

import pytest

from golden.harness import (
    RELEASED_DIRECTORY,
    assert_has_values,
    read_csv,
    read_json,
    read_json_lines,
    run_pokerbot,
)
from pokerbot import api
from pokerbot.vision import Reader, open_image

DATA_DIRECTORY = RELEASED_DIRECTORY.with_name("released")


def test_report_of_released_journal_gives_released_exports(tmp_path):
    shutil.copy(DATA_DIRECTORY / "run/run.jsonl", tmp_path)
    run_pokerbot("report", tmp_path, directory=tmp_path)
    for name, read_file in (("hands.csv", read_csv), ("equity_log.json", read_json)):
        assert_has_values(read_file(tmp_path / name), read_file(DATA_DIRECTORY / "run" / name))


def test_equity_with_released_seed_reproduces_estimate():
    for entry in read_json(DATA_DIRECTORY / "run/equity_log.json"):
        arguments = entry["hole_cards"], entry["community_cards"], entry["opponents"]
        estimate = api.equity(*arguments, deals=entry["deals"], seed=entry["seed"])
        assert estimate.wins == entry["wins"]
        assert estimate.equity_pct == pytest.approx(entry["equity_pct"], abs=1e-9)


def test_load_run_of_released_arena_has_every_decision_and_position(tmp_path):
    directory = shutil.copytree(DATA_DIRECTORY / "arena", tmp_path / "arena")
    entries, decisions = read_json_lines(directory / "arena.jsonl"), api.load_run(directory)
    assert len(decisions) == sum(len(entry.get("turns", ())) for entry in entries) > 0
    expected_positions = {entry["game"]: entry["place"] for entry in entries if "place" in entry}
    assert dict(zip(decisions.game, decisions.place, strict=True)) == expected_positions


def test_reader_with_released_calibration_reads_inverted_deck():
    frame = open_image(RELEASED_DIRECTORY / "screenshots/hand_03_flop.png")
    expected_view = Reader().read(frame)
    for left in (392, 447, 502):
        frame[178:254, left : left + 48] = 255 - frame[178:254, left : left + 48]
    assert Reader(DATA_DIRECTORY / "calibration").read(frame) == expected_view
