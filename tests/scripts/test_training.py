"""The scripts that make shark's data files, at small sizes."""

import importlib
import json
import random
import sys
from pathlib import Path

import numpy as np
import pytest

from pokerbot.opponent.boards import load_preflop_strength
from pokerbot.opponent.ratings import load_parameters
from pokerbot.opponent.state import HAND_STATE, create_record
from pokerbot.poker import Betting, BlindSchedule
from pokerbot.simulator.tournament import play_tournament
from pokerbot.strategy.shark.policy import load_policy

sys.path.append(str(Path(__file__).parents[2] / "scripts" / "training"))
fit, games, hands, train = map(importlib.import_module, ("fit", "games", "hands", "train"))


@pytest.fixture(scope="module")
def deals():
    return games.make_deals(150, np.random.default_rng(0))


def test_preflop_file_matches_estimate():
    estimated = importlib.import_module("preflop").estimate_preflop_strength(batch_count=4)
    assert abs(estimated - load_preflop_strength()[: len(estimated)]).mean() < 0.012


def test_write_games_round_trips(tmp_path):
    histories = hands.load_run_games(Path(__file__).parents[1] / "data" / "journals" / "six-handed")
    hands.write_games(histories, tmp_path / "hands.json.xz")
    assert histories[0]
    assert hands.read_games(tmp_path / "hands.json.xz") == histories


def test_fit_is_deterministic_and_corrects_initial_value(monkeypatch, request):
    request.addfinalizer(load_parameters.cache_clear)
    monkeypatch.setitem(fit.INITIAL_VALUES, "shift", ([8, 3.5, 0.5, 0.5], 0.5))
    real_games = hands.read_games()[:4]
    text = fit.fit_parameters(real_games, pass_count=1)
    assert abs(json.loads(text)["shift"][0]) < 4
    assert fit.fit_parameters(real_games, pass_count=1) == text


def test_training_is_deterministic_and_improves_win_rate(deals, monkeypatch):
    monkeypatch.setattr(train, "SAMPLES_PER_ROUND", 4096)
    tables = train.make_tables(2, 5000, 8, 300, np.random.default_rng(0))
    first, repeated = (next(train.train_policy_rounds(deals, 20)) for _ in range(2))
    assert all((first[name] == repeated[name]).all() for name in first.dtype.names)
    *_, last = train.train_policy_rounds(deals, 20)
    assert (
        train.measure_win_rate(last, deals, tables)
        > train.measure_win_rate(first, deals, tables) + 0.1
    )


@pytest.mark.parametrize(
    ("player_count", "cash", "hands_per_level", "min_win_rate"),
    [(2, 5000, 8, 0.96), (10, 5000, 8, 0.75), (6, 1000, 4, 0.5), (6, 50_000, 20, 0.9)],
)
def test_policy_exceeds_min_win_rate_at_other_stakes(
    deals, player_count, cash, hands_per_level, min_win_rate
):
    games.seed_games(0)
    tables = train.make_tables(player_count, cash, hands_per_level, 300, np.random.default_rng(0))
    assert train.measure_win_rate(load_policy(), deals, tables) > min_win_rate


def test_training_seating_and_blinds_match_simulator():
    rng = random.Random(0)
    stacks, dealer = np.zeros(10, int), None

    def play_hand(start):
        nonlocal dealer
        betting = Betting.start(start.stacks, start.small_blind_seat, start.small_blind)
        seats, state = sorted(start.stacks), create_record(HAND_STATE)
        if start.number == 1:
            stacks[: len(seats)], dealer = 100, seats.index(betting.postflop_order[-1])
        games.start_hand(state, stacks[: len(seats)], dealer, start.small_blind)
        assert state["bet"][: len(seats)].tolist() == [betting.bets[seat] for seat in seats]
        assert state["stack"][: len(seats)].tolist() == [betting.stacks[seat] for seat in seats]
        final_stacks = dict(start.stacks)
        for seat in rng.choices(seats[1:], k=rng.randrange(3)):
            final_stacks[0], final_stacks[seat] = final_stacks[0] + final_stacks[seat], 0
        state["final_stack"][: len(seats)] = [final_stacks[seat] for seat in seats]
        dealer = games.advance_table(state, stacks, np.zeros(10, int))
        return final_stacks

    for player_count in [*range(2, 11)] * 5:
        cash = dict.fromkeys(range(player_count), 100)
        assert (
            play_tournament(
                cash,
                BlindSchedule(5, 4, 100 * player_count),
                rng.randrange(player_count),
                play_hand,
            )
            == 1
        )
