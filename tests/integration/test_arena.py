"""The arena on the real game."""

import json

import pytest

pytestmark = pytest.mark.real_game


def test_arena_resumes_after_truncated_journal_and_compares(pokerbot, tmp_path):
    (tmp_path / "short.toml").write_text("start_cash = 1000\nsmall_blind = 200\n")
    strategies = "--strategy", "threshold", "--strategy", "pot-odds"
    command = "arena", *strategies, "--config", "short.toml", "--json"
    assert pokerbot(*command, "--games", 2).returncode == 0
    journal = tmp_path / "results/arena/arena.jsonl"
    original_text = journal.read_text()
    entries = map(json.loads, original_text.splitlines())
    game_start = next(
        entry
        for entry in entries
        if (entry["type"], entry.get("strategy")) == ("begun", "threshold")
    )
    journal.write_text(original_text + json.dumps(game_start | {"game": 99}) + '\n{"type":"ha')

    output = pokerbot(*command, "--games", 3, "--jobs", 1).stdout
    first, second = map(json.loads, output.splitlines())
    assert journal.read_text().startswith(original_text)
    assert journal.read_text().count('"ended"') == 6
    assert (first["games"], second["games"]) == (3, 3)
    assert first["broke_off"] == {"the arena was stopped": 1}
    assert (first["simulated"], first["versus"][0]["paired"]) == (False, False)
    assert first["win_rate_ci"][0] <= first["wins"] / 3 <= first["win_rate_ci"][1]
    assert first["versus"][0]["win_rate"] == pytest.approx((first["wins"] - second["wins"]) / 3)
    assert "report.html#game-1" in (journal.parent / "arena.html").read_text()
