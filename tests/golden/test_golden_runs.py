"""Release 0.2.1's journals, saved spot, screenshot metadata and `--json` output."""

import dataclasses
import json
import shutil
import tomllib

import pytest

from golden.harness import (
    ARENA_COMMAND,
    RELEASED_DIRECTORY,
    assert_has_keys,
    assert_has_values,
    parse_csv,
    parse_json_lines,
    read_csv,
    read_json,
    read_json_lines,
    run_pokerbot,
)
from pokerbot import api


@pytest.mark.parametrize("source", ["live", "replay", "simulated"])
def test_report_of_released_journal_gives_released_exports(source, tmp_path):
    expected = RELEASED_DIRECTORY / source
    shutil.copy(expected / "run.jsonl", tmp_path)
    run_pokerbot("report", tmp_path, directory=tmp_path)
    assert (tmp_path / "run.jsonl").read_bytes() == (expected / "run.jsonl").read_bytes()
    assert_has_values(read_csv(tmp_path / "hands.csv"), read_csv(expected / "hands.csv"))
    for name, parse in (("equity_log.json", json.loads), ("hands.phhs", tomllib.loads)):
        assert_has_values(*(parse((run / name).read_text("utf-8")) for run in (tmp_path, expected)))


def test_replay_of_released_screenshots_uses_text_chunk_and_writes_released_keys(tmp_path):
    """The bet was not called, so only the PNG text chunk has its amount."""
    run_pokerbot(
        "replay",
        RELEASED_DIRECTORY / "screenshots",
        "--seed",
        1,
        "--out",
        "out",
        directory=tmp_path,
    )
    rows = read_csv(tmp_path / "out/hands.csv")
    assert (rows[-1]["action"], rows[-1]["amount"]) == ("Bet", "30")
    assert_has_values(rows, read_csv(RELEASED_DIRECTORY / "replay/hands.csv"))
    assert_has_keys(
        read_json_lines(tmp_path / "out/run.jsonl"),
        read_json_lines(RELEASED_DIRECTORY / "replay/run.jsonl"),
    )
    text_chunk = b'tEXtpokerbot\0["bet",30]'
    assert text_chunk in (RELEASED_DIRECTORY / "screenshots/hand_03_flop.png").read_bytes()
    assert text_chunk in (tmp_path / "out" / rows[-1]["screenshot"]).read_bytes()


@pytest.mark.filterwarnings("ignore:.*biased")
def test_released_arena_journal_opens_with_released_values(tmp_path):
    shutil.copy(RELEASED_DIRECTORY / "arena/arena.jsonl", tmp_path)
    decisions = parse_csv(api.load_run(tmp_path).to_csv(index=False))
    assert_has_values(decisions, read_csv(RELEASED_DIRECTORY / "arena/decisions.csv"))
    output = run_pokerbot("report", tmp_path, directory=tmp_path)
    for standing in read_json_lines(RELEASED_DIRECTORY / "stdout/arena.jsonl"):
        assert f"{standing['mean_place']:.2f}" in output


def test_arena_writes_released_keys(tmp_path):
    """`inputs` holds the digests of release 0.2.1's dependency tracker, and is optional."""
    output = run_pokerbot(*ARENA_COMMAND, "--out", "out", directory=tmp_path)
    assert_has_keys(
        parse_json_lines(output), read_json_lines(RELEASED_DIRECTORY / "stdout/arena.jsonl")
    )
    expected_lines = read_json_lines(RELEASED_DIRECTORY / "arena/arena.jsonl")
    for line in expected_lines:
        line.pop("inputs", None)
    assert_has_keys(read_json_lines(tmp_path / "out/arena.jsonl"), expected_lines)


def test_load_spot_of_released_file_has_released_values():
    spot = api.load_spot(RELEASED_DIRECTORY / "spot.json")
    assert spot.past and spot.moves
    actual = json.loads(json.dumps(dataclasses.asdict(spot)))
    assert_has_values(actual, read_json(RELEASED_DIRECTORY / "spot.json"))


def test_equity_json_has_released_values(tmp_path):
    arguments = ["equity", "AhKh", "TT+", "--board", "Qh 7h 2c", "--deals", 2000, "--seed", 1]
    output = run_pokerbot(*arguments, "--json", directory=tmp_path)
    assert_has_values(json.loads(output), read_json(RELEASED_DIRECTORY / "stdout/equity.json"))


def test_read_json_has_released_values(tmp_path):
    shutil.copy(RELEASED_DIRECTORY / "screenshots/hand_03_flop.png", tmp_path)
    output = run_pokerbot("read", "hand_03_flop.png", "--json", directory=tmp_path)
    assert_has_values(json.loads(output), read_json(RELEASED_DIRECTORY / "stdout/read.json"))


def test_grade_json_has_released_keys(tmp_path):
    shutil.copytree(RELEASED_DIRECTORY / "live", tmp_path / "run")
    output = run_pokerbot("grade", "run", "--json", directory=tmp_path, exit_status=1)
    assert_has_keys(json.loads(output), read_json(RELEASED_DIRECTORY / "stdout/grade.json"))
