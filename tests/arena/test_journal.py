"""Validation of `arena.jsonl`, and migration of its formats 1 and 2."""

import json
import shutil

import pytest

from pokerbot import api
from pokerbot.arena.journal import ArenaJournal
from pokerbot.arena.report import write_report
from pokerbot.arena.schema import TableConfig
from pokerbot.arena.summary import format_ranking
from pokerbot.errors import PokerbotError
from pokerbot.strategy.base import UNANSWERED_PREFIX
from support import PROJECT_ROOT
from support.simulation import append_series

FORMAT_1_FILE = PROJECT_ROOT / "tests/data/released/arena/arena.jsonl"
FORMAT_2_FILE = PROJECT_ROOT / "tests/data/released-0.2.1/arena/arena.jsonl"
CONDITIONS = "2 players, $1000, small blind 100 doubling every 8, 4096 deals"


def read_entries(file):
    return [json.loads(line) for line in file.read_text().splitlines()]


def write_entries(directory, entries):
    (directory / "arena.jsonl").write_text("".join(json.dumps(entry) + "\n" for entry in entries))


@pytest.mark.parametrize(
    ("entry_types", "expected_message"),
    [
        ("arena ended", "line 2.*game 1 has not begun"),
        ("arena begun ended ended", "line 4.*already ended"),
        ("arena begun begun", "line 3.*begins twice"),
        ("arena begun ended arena", "line 4.*second arena"),
    ],
)
def test_journal_invalid_sequence_reports_line_and_cause(tmp_path, entry_types, expected_message):
    fields = {"format": 1, "game": 1, "strategy": "a", "conditions": CONDITIONS, "place": 1}
    write_entries(tmp_path, [{"type": name, "cause": "", **fields} for name in entry_types.split()])
    with pytest.raises(PokerbotError, match=expected_message):
        ArenaJournal(tmp_path)


def test_journal_format_1_migrates_table_and_derives_totals_from_hands(tmp_path):
    shutil.copy(FORMAT_1_FILE, tmp_path)
    threshold, pot_odds = ArenaJournal(tmp_path).series
    assert threshold.start.table == TableConfig(
        players=2, start_cash=1000, small_blind=200, double_blinds_every=8, deals=250_000
    )
    assert [*threshold.finishing_positions, *pot_odds.finishing_positions] == [1, 2, 2, 1]
    assert list(threshold.big_blinds) == [2.5, -2.5] and not threshold.start.thresholds


def test_journal_format_2_migrates_and_accepts_new_series(tmp_path):
    shutil.copy(FORMAT_2_FILE, tmp_path)
    start = ArenaJournal(tmp_path).series[0].start
    assert start.table == TableConfig(
        players=4, start_cash=1000, small_blind=100, double_blinds_every=3, deals=4096, seed=0
    )
    assert start.thresholds == {"raise_at": 70, "raise_size": 0.5, "call_at": 40}
    append_series(tmp_path, "pot-odds", 1, 3, start.table)
    assert (tmp_path / "arena.jsonl").read_bytes().startswith(FORMAT_2_FILE.read_bytes())
    game_counts = api.load_games(tmp_path).groupby("strategy").size().to_dict()
    assert game_counts == {"threshold": 2, "pot-odds (earlier 1)": 2, "pot-odds": 3}
    old_series, _, new_series = ArenaJournal(tmp_path).series
    assert old_series.comparison_key != new_series.comparison_key


def test_journal_format_2_with_dropped_hands_is_reported_as_biased(tmp_path):
    entries = read_entries(FORMAT_2_FILE)
    write_entries(
        tmp_path, [item for item in entries if (item["type"], item.get("game")) != ("hand", 3)]
    )
    with pytest.warns(UserWarning, match="threshold are a biased sample"):
        decisions = api.load_run(tmp_path)
    is_biased = decisions.groupby("strategy").biased_sample.all().to_dict()
    assert is_biased == {"threshold": True, "pot-odds": False}
    (ranking,), _ = write_report(tmp_path, print)
    assert "biased sample" in format_ranking(ranking)
    assert "biased sample" in (tmp_path / "arena.html").read_text()


def test_journal_format_2_infers_unusable_answers_from_reasons(tmp_path):
    entries = read_entries(FORMAT_2_FILE)
    decisions = [
        item for entry in entries if entry.get("game") == 2 for item in entry.get("turns", ())
    ]
    for decision in decisions:
        decision["reason"] = f"{UNANSWERED_PREFIX} (malformed)."
    write_entries(tmp_path, entries)
    threshold, model = ArenaJournal(tmp_path).series
    assert not threshold.answers and +model.answers[0] == {"unusable": len(decisions)}


def test_load_games_includes_aborted_real_games_without_results(tmp_path):
    entries = read_entries(FORMAT_1_FILE)
    write_entries(tmp_path, [*entries, entries[1] | {"game": 9}])
    games = api.load_games(tmp_path).query("strategy == 'threshold'")
    assert (len(games), games.won.mean(), games.place.count()) == (3, 0.5, 2)
    assert games.cause.dropna().tolist() == ["the arena was stopped"]
