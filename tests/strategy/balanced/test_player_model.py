from dataclasses import replace

import numpy as np
import pytest

from pokerbot.poker import HERO
from pokerbot.strategy.balanced.player_model import DEFAULT_MODEL
from pokerbot.strategy.balanced.player_record import estimate_models
from support.betting_lines import CALL, FOLD, make_finished_hand, make_spot, play_line

FOLDED_HAND = make_finished_hand(FOLD, small_blind_seat=1)


def estimate_opponent_model(past):
    models = estimate_models(make_spot(play_line(), "Ac Kd", past=tuple(past)))
    assert models[HERO] == DEFAULT_MODEL
    return models[1]


def predict_opening(model):
    return model.predict_actions(play_line(small_blind_seat=1), [None, 10, 40]).frequencies


def test_estimate_models_reference_frequencies_predict_reference():
    raised = make_finished_hand(40, FOLD, small_blind_seat=1)
    limped = make_finished_hand(CALL, 80, small_blind_seat=1)
    model = estimate_opponent_model([raised] * 30 + [limped] * 13 + [FOLDED_HAND] * 7)
    assert predict_opening(model) == pytest.approx(predict_opening(DEFAULT_MODEL), abs=0.02)
    assert model.unsoundness < estimate_opponent_model([FOLDED_HAND] * 50).unsoundness


def test_estimate_models_one_ordinary_action_keeps_default_model():
    assert (
        estimate_opponent_model([make_finished_hand(40, FOLD, small_blind_seat=1)]) == DEFAULT_MODEL
    )


@pytest.mark.parametrize("seed", range(5))
def test_estimate_models_long_record_recovers_frequencies(seed):
    generator = np.random.default_rng(seed)
    counts = generator.multinomial(150, generator.dirichlet([1, 1, 1]))
    lines = (FOLD,), (CALL, 80), (40, FOLD)
    past = [
        make_finished_hand(*line, small_blind_seat=1)
        for line, count in zip(lines, counts, strict=True)
        for _ in range(count)
    ]
    assert predict_opening(estimate_opponent_model(past)) == pytest.approx(counts / 150, abs=0.05)


def predict_button_fold(other_seat_line):
    """Seat 1 folds the button three times, and seat 2 plays it 30 times with `other_seat_line`."""
    stacks = [5000] * 3
    past = [make_finished_hand(FOLD, stacks=stacks, small_blind_seat=2)] * 3
    past += [make_finished_hand(*other_seat_line, stacks=stacks, small_blind_seat=0)] * 30
    model = estimate_models(
        make_spot(play_line(stacks=stacks, small_blind_seat=1), "Ac Kd", past=tuple(past))
    )[1]
    state = play_line(stacks=stacks, small_blind_seat=2)
    return model.predict_actions(state, [None, 20, 50]).frequencies[0]


def test_estimate_models_only_similar_seat_shares_record():
    assert predict_button_fold([FOLD]) > 0.9
    assert 0.5 < predict_button_fold([50]) < 0.9


def test_estimate_models_longer_record_increases_weight_and_deviation():
    state = play_line(small_blind_seat=1)
    predictions = [
        estimate_opponent_model([FOLDED_HAND] * count).predict_actions(state, [None, 10, 40])
        for count in (0, 3, 30)
    ]
    assert predictions[0].weight < predictions[1].weight < predictions[2].weight < 1
    fold_frequencies = [prediction.frequencies[0] for prediction in predictions]
    assert fold_frequencies[0] < fold_frequencies[1] < fold_frequencies[2]
    assert sum(predictions[2].frequencies) == pytest.approx(1)


def test_estimate_models_hand_with_unseen_start_is_ignored():
    unseen = replace(FOLDED_HAND, stacks={}, small_blind=0, gap="joined late")
    assert estimate_opponent_model([unseen] * 20) == DEFAULT_MODEL


def test_predict_actions_raise_above_typical_size_has_narrower_range():
    model = estimate_opponent_model([make_finished_hand(30, FOLD, small_blind_seat=1)] * 30)
    state = play_line(small_blind_seat=1)
    typical, large = (model.predict_actions(state, [None, 10, amount]) for amount in (30, 150))
    assert large.widths[2] < typical.widths[2] / 3
    assert sum(large.frequencies) == pytest.approx(1)
