import copy

import numpy as np

from pokerbot.arena.journal import ArenaJournal
from pokerbot.arena.standings import compute_ranking, estimate_required_games
from pokerbot.arena.summary import format_ranking
from pokerbot.util.stats import compute_newcombe_interval
from support.simulation import TABLE, append_series

REAL_TABLE = copy.replace(TABLE, seed=None)


def format_lines(directory):
    return format_ranking(compute_ranking(ArenaJournal(directory).get_series_names())).splitlines()


def test_format_ranking_has_row_per_strategy_and_next_step(tmp_path):
    for name, win_count in {"weak": 10, "good\x1b[2J\n": 30, "best": 33}.items():
        append_series(tmp_path, name, win_count, 50, REAL_TABLE)
    lines = format_lines(tmp_path)
    rows = [line.split()[:3] for line in lines if " of 50" in line]
    assert rows == [["1", "best", "33"], ["2", r"good\x1b[2J\n", "30"], ["3", "weak", "10"]]
    index = lines.index(r"best won more often than good\x1b[2J\n, but that could be chance.")
    assert lines[index + 2].endswith("games each would settle it: rerun with --resume --games 990.")
    index = lines.index("best is better than weak: its lead is unlikely to be chance.")
    assert lines[index + 1].startswith("  Difference: +46.0 (+27.0 to +60.5) points of win rate")


def test_format_ranking_compares_single_strategy_with_fair_share(tmp_path):
    append_series(tmp_path, "mine", 10, 50)
    expected = "mine won less than its fair share, and that is unlikely to be chance."
    assert expected in format_lines(tmp_path)


def test_format_ranking_excludes_model_with_mostly_unusable_answers(tmp_path):
    append_series(tmp_path, "openai:broken", 4, 4, answers={"malformed": 19})
    append_series(tmp_path, "openai:flaky", 1, 4, answers={"answered": 9, "illegal": 1})
    lines = format_lines(tmp_path)
    rows = [line.split()[:3] for line in lines if " of 4 " in line]
    assert rows == [["1", "openai:flaky", "(!)"], ["-", "openai:broken", "(!)"]]
    text = "\n".join(lines)
    assert "openai:broken: 76 of 76 answers were unusable (malformed 76)" in text
    assert "than openai:flaky" not in text


def test_estimate_required_games_gives_about_80_percent_power():
    game_count = estimate_required_games(0.1, compute_newcombe_interval(25, 50, 20, 50), 50)
    win_counts = np.random.default_rng(0).binomial(game_count, (0.5, 0.4), (200, 2)).tolist()
    is_settled = [
        compute_newcombe_interval(first, game_count, second, game_count).low > 0
        for first, second in win_counts
    ]
    assert 0.7 < np.mean(is_settled) < 0.9
