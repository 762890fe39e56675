from collections import Counter
from copy import replace

import pytest

from pokerbot.poker import Verdict
from pokerbot.strategy import load_strategy, request_decision
from pokerbot.strategy.balanced import analyze_spot, sample_action
from support.betting_lines import iter_random_spots, make_spot, play_line


def test_balanced_plays_sampled_action_of_analysis():
    strategy = load_strategy("balanced")
    for spot in iter_random_spots(30, seed=1):
        expected = sample_action(analyze_spot(spot), spot.seed)
        decision = request_decision(strategy, spot)
        assert decision.to_action(spot) == (expected.action, expected.amount)
        assert analyze_spot(spot).method.description in decision.reason
        assert spot.to_call or decision.verdict is not Verdict.FOLD


def test_sample_action_over_seeds_follows_frequencies():
    result = analyze_spot(make_spot(play_line(), "Qc 7d"))
    frequencies = (0.0, 0.3, 0.7)
    actions = [replace(a, frequency=f) for a, f in zip(result.actions, frequencies, strict=True)]
    result = replace(result, actions=tuple(actions))
    counts = Counter(sample_action(result, seed) for seed in range(2000))
    assert [counts[action] / 2000 for action in actions] == pytest.approx(frequencies, abs=0.04)
