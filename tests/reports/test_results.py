"""The derived files of a run: the tables, the summary and the final screenshot."""

import copy
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from msgspec.structs import replace

from pokerbot.journal.reader import read_run
from pokerbot.journal.schema import HandRecord, RunEnd
from pokerbot.poker import Action
from pokerbot.reports.dataframe import build_decision_frame
from pokerbot.reports.export import format_equity
from pokerbot.reports.results import write_results
from pokerbot.strategy import Threshold
from support import EXAMPLE_DIRECTORY, read_csv_rows
from support.journals import FOLD, copy_journal, make_hand, make_spot, make_start, write_journal


@pytest.fixture
def example(tmp_path):
    return shutil.copytree(EXAMPLE_DIRECTORY, tmp_path / "run")


def write_summary(directory, *entries):
    write_journal(directory, *entries)
    write_results(directory)
    return (directory / "summary.md").read_text()


def make_record(equity_pct):
    (record,) = make_hand("As Ks", "", FOLD).turns
    return replace(record, equity=replace(record.equity, equity_pct=equity_pct))


@pytest.mark.parametrize(
    "name",
    ["summary.md", "hands.csv", "hands.phhs", "equity_log.json", "report.html", "final_table.png"],
)
def test_write_results_edited_file_is_backed_up(example, name):
    file, messages = example / name, []
    write_results(example)
    original_content = file.read_bytes()
    file.write_bytes(original_content + b"My notes")
    write_results(example, messages.append)
    (message,) = messages
    assert Path(message.partition("saved as ")[2]).read_bytes() == original_content + b"My notes"
    assert file.read_bytes() == original_content


@pytest.mark.parametrize("missing_files", ["hand_*.png", "hand_05_result.png"])
def test_write_results_killed_run_renames_stale_final_table(example, missing_files):
    lines, messages = (example / "run.jsonl").read_text().splitlines(keepends=True), []
    (example / "run.jsonl").write_text("".join(lines[:-1]))
    (example / "earlier_table.png").write_text("an older file")
    for file in example.glob(missing_files):
        file.unlink()
    write_results(example, messages.append)
    assert not (example / "final_table.png").exists()
    assert any("There is no final_table.png" in message for message in messages)
    assert (example / "earlier_table.backup-1.png").read_text() == "an older file"
    assert (example / "earlier_table.png").read_bytes().startswith(b"\x89PNG")


def test_write_results_unfinished_hand_is_incomplete_everywhere(tmp_path):
    finished = make_hand("7d 2c", "", FOLD, after=4990)
    unfinished = make_hand("As Ks", "", 10, number=2, before=4990, after=None)
    unfinished = replace(unfinished, history=None)
    summary = write_summary(tmp_path, make_start(), finished, unfinished, RunEnd(cause=None))
    assert "- Chip change: -10 (incomplete)" in summary
    assert "| 1 | 2 | 5000 |  | -10 (incomplete) | not finished |" in summary
    assert read_csv_rows(tmp_path, "result", "net_chips") == [("Fold", "-10"), ("", "")]
    frame = build_decision_frame(read_run(tmp_path))
    assert frame.attrs == {"total_chips": -10, "is_total_complete": False}
    assert frame["net_chips"].sum() == -10


@pytest.mark.parametrize("source", ["attached", "coach"])
@pytest.mark.parametrize("hand_count", [0, 1])
def test_write_results_no_finished_hand_writes_page(tmp_path, source, hand_count):
    hand = HandRecord(number=None, status="abandoned", game=1, before=None, after=None)
    summary = write_summary(tmp_path, make_start(source), *[hand] * hand_count, RunEnd(cause="x"))
    assert "- Hands played: 0" in summary
    assert ("incomplete: unknown" in (tmp_path / "report.html").read_text()) == bool(hand_count)


def test_write_results_partly_known_actions_fill_known_cells(tmp_path):
    hand = make_hand("As Ks", "2c 7d Jh", 50, 40, 0, 0)
    records = (replace(hand.turns[0], amount=None), replace(hand.turns[1], action=None))
    assert records[0].action is Action.RAISE
    summary = write_summary(tmp_path, make_start("replay"), replace(hand, turns=records))
    assert read_csv_rows(tmp_path, "action", "amount") == [("Raise", ""), ("", "0")]
    assert "| raise, ? |" in summary and "1 decision could not be reviewed" in summary


def test_summary_names_game_table_and_screen_numbers(tmp_path):
    start = make_start("attached", "threshold", game_version="2.0.6")
    hand = make_hand("7d 2c", "", FOLD, screen_game_number=3, screen_hand_number=17)
    summary = write_summary(tmp_path, start, hand)
    for text in (
        "PokerTH 2.0.6",
        "2 players",
        "blinds of 10 and 20",
        "game 3, hand 17",
        "a check is free",
    ):
        assert text in summary


def test_summary_untrusted_text_is_escaped(tmp_path):
    text = "<img src=x onerror=alert(1)>\n# Title [link](x) `code` \x1b[2J"
    start = make_start(strategy_name=text, strategy=text, started=text, game_version=text)
    summary = write_summary(tmp_path, start, make_hand("7d 2c", "", FOLD), RunEnd(cause=text))
    assert summary.count("&lt;img") == 5
    assert not [
        markup for markup in ("<", "\n# Title", "[link]", " `code`", "\x1b") if markup in summary
    ]


def test_summary_games_and_hands_sum_to_chip_change(tmp_path):
    run = write_results(copy_journal("heads-up", tmp_path))
    tables = (tmp_path / "heads-up/summary.md").read_text().split("## Games")[1].split("## Hands")
    games, hands = (
        [line[2:-2].split(" | ") for line in table.strip().splitlines()[2:]] for table in tables
    )
    assert sum(int(game[4]) for game in games) == sum(hand.net_chips for hand in run.hands)
    assert [int(hand[-2]) for hand in hands] == [hand.net_chips for hand in run.hands]


def test_format_equity_near_threshold_determines_verdict():
    verdicts_by_text = {}
    for win_count in range(99_950, 100_050):
        equity_pct = 100 * win_count / 250_000
        spot = copy.replace(make_spot("As Ks"), equity=equity_pct / 100)
        text, verdict = format_equity(make_record(equity_pct)), Threshold()(spot).verdict
        assert verdicts_by_text.setdefault(text, verdict) == verdict
    assert (verdicts_by_text["39.99%"], verdicts_by_text["40.00%"]) == ("Fold", "Call")


def test_equity_log_omits_representation_error(tmp_path):
    hand = replace(make_hand("As Ks", "", FOLD), turns=(make_record(53.70740000000001),))
    write_summary(tmp_path, make_start(), hand)
    assert json.loads((tmp_path / "equity_log.json").read_text())[0]["equity_pct"] == 53.7074


@pytest.mark.parametrize("name", ["heads-up", "six-handed", "ten-handed"])
def test_decision_frame_equals_hands_csv(name, tmp_path):
    frame = build_decision_frame(write_results(copy_journal(name, tmp_path)))
    assert frame.to_csv(index=False) == (tmp_path / name / "hands.csv").read_text()


def test_write_results_own_play_imports_no_review_or_pandas(example):
    program = """
import pathlib, sys
from pokerbot.reports import results
print("jinja2" in sys.modules)
results.write_results(pathlib.Path(sys.argv[1]))
names = "jinja2", "pandas", "pokerbot.analysis.review", "pokerbot.strategy.balanced.analysis"
print(*(name in sys.modules for name in names))
"""
    output = subprocess.check_output([sys.executable, "-c", program, example], text=True)
    assert output.split() == ["False", "True", "False", "False", "False"]
