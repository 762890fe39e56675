"""The tests of whether shark's opponent model and trained policy apply to a spot.

The evidence against the model is a log-likelihood ratio. Before the flop, it compares the model
with a player of unknown action frequencies (a Dirichlet-multinomial). After the flop, it counts
bets that the model makes with no hand at all, and river checks with a shown hand that it would bet.
"""

import math
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

import numpy as np

from pokerbot.equity.evaluator import Array
from pokerbot.equity.ranges import COMBO_INDICES
from pokerbot.opponent.boards import get_board_strength, load_preflop_strength
from pokerbot.opponent.history import (
    MAX_HANDS_PER_LEVEL,
    MIN_HANDS_PER_LEVEL,
    OpponentMove,
    build_current_state,
    count_steals,
    rebuild_state,
)
from pokerbot.opponent.likelihood import (
    RATING_GRID,
    compute_hand_likelihoods,
    compute_move_probabilities,
)
from pokerbot.opponent.ratings import OFFSET_PROBABILITIES, OFFSETS
from pokerbot.opponent.state import FOLD, MAX_SEAT_COUNT, PREFLOP, RIVER, Record
from pokerbot.poker import DECK, Card, Spot
from pokerbot.strategy.balanced.history import MAX_RECORD_HAND_COUNT, HandKey

MIN_STARTING_BIG_BLINDS, MAX_STARTING_BIG_BLINDS = 7, 3840
"""The starting stacks that the policy is trained on."""
_EVIDENCE_THRESHOLD = 6.0
_DIRICHLET_PRIOR = np.array([0.6, 0.6, 0.6, 0.2])
"""For a fold, a check or call, a raise and an all-in."""
_RAISE_SIZE_PROBABILITY = 0.2
"""The probability that the alternative model gives to the observed size of a raise."""
_MAX_IMPOSSIBLE_PROBABILITY = 0.025
_IMPOSSIBLE_MOVE_EVIDENCE, _POSSIBLE_RAISE_EVIDENCE = 3.5, -0.3
_STRONG_CHECK_EVIDENCE = 5.0
_COMBO_SAMPLE = np.arange(0, 1326, 5)


class _Observations(NamedTuple):
    """Sums over hands. The first axis of each array is the seat."""

    log_likelihoods: Array
    """By offset, the model's log-likelihood of the moves before the flop."""
    action_counts: Array
    """By context (free check, unraised, raised) and action, the moves before the flop."""
    postflop_evidence: Array


def find_fallback_reason(spot: Spot) -> str | None:
    """Return why shark's own policy does not apply to `spot`, or None if it does."""
    if reason := _check_stakes(spot):
        return reason
    evidence = compute_evidence(spot)
    seats = [player.seat for player in spot.opponents]
    if evidence.sum() <= _EVIDENCE_THRESHOLD:  # otherwise the table as a whole is unexplained
        seats = [seat for seat in seats if evidence[seat] > _EVIDENCE_THRESHOLD]
    if not seats:
        return None
    subject = f"seat {seats[0]} does" if len(seats) == 1 else "the opponents do"
    return f"{subject} not play like PokerTH's classic computer player"


def _check_stakes(spot: Spot) -> str | None:
    hands = [hand for hand in spot.past if hand.small_blind and hand.stacks]
    if hands:
        stacks, big_blind = list(hands[0].stacks.values()), 2 * hands[0].small_blind
    else:
        stacks, big_blind = [p.stack + p.bet for p in spot.players], max(1, spot.big_blind)
    big_blinds = sum(stacks) / len(stacks) / big_blind
    is_first_hand = len(set(stacks)) == 1  # otherwise the game may have started deeper
    if big_blinds > MAX_STARTING_BIG_BLINDS or (
        is_first_hand and big_blinds < MIN_STARTING_BIG_BLINDS
    ):
        return f"starting stacks of {big_blinds:,.0f} big blinds are outside shark's training"
    level_lengths = [len(list(level)) for _, level in groupby(hand.small_blind for hand in hands)]
    completed_lengths = level_lengths[1:-1]
    if max(level_lengths, default=0) > MAX_HANDS_PER_LEVEL or (
        len(completed_lengths) > 1 and max(completed_lengths) < MIN_HANDS_PER_LEVEL
    ):
        return "this blind schedule is outside shark's training"
    return None


def compute_evidence(spot: Spot) -> Array:
    """Return, by seat, the log-likelihood ratio against the model; negative favors the model."""
    past = spot.past[-MAX_RECORD_HAND_COUNT:]
    steal_count = count_steals(spot.past[:-MAX_RECORD_HAND_COUNT])
    seats = [player.seat for player in spot.players]
    observations = [_observe_moves(build_current_state(spot)[1], seats)]
    for hand in past:
        observations.append(_observe_hand(HandKey(hand), steal_count))
        steal_count += count_steals([hand])
    log_likelihoods, counts, postflop_evidence = map(np.add.reduce, zip(*observations, strict=True))

    model = np.logaddexp.reduce(log_likelihoods + np.log(OFFSET_PROBABILITIES), axis=1)
    alternative = _compute_log_beta(counts + _DIRICHLET_PRIOR) - _compute_log_beta(_DIRICHLET_PRIOR)
    alternative += counts[..., 2] * math.log(_RAISE_SIZE_PROBABILITY)
    return np.asarray(alternative.sum(axis=1) - model + postflop_evidence)


def _compute_log_beta(parameters: Array) -> Array:
    """Return the logarithm of the multivariate beta function over the last axis."""
    log_gamma = np.vectorize(math.lgamma, otypes=[float])
    return np.asarray(log_gamma(parameters).sum(axis=-1) - log_gamma(parameters.sum(axis=-1)))


@lru_cache(maxsize=2 * MAX_RECORD_HAND_COUNT)
def _observe_hand(key: HandKey, steal_count: int) -> _Observations:
    hand = key.hand
    moves: list[OpponentMove] = []
    if hand.small_blind and len(hand.stacks) > 1:
        _, moves = rebuild_state(hand.stacks, 2 * hand.small_blind, hand.moves, steal_count)
    seats = sorted(hand.stacks)
    observations = _observe_moves(moves, seats)
    for state, chips in moves:
        seat = seats[state["actor"]]
        is_river_check = state["street"] == RIVER and chips == 0
        if is_river_check and len(hand.board) == 5 and len(hand.cards.get(seat, ())) == 2:
            probability = _compute_river_probability((state, chips), hand.cards[seat], hand.board)
            is_impossible = probability < _MAX_IMPOSSIBLE_PROBABILITY
            observations.postflop_evidence[seat] += _STRONG_CHECK_EVIDENCE * is_impossible
    return observations


def _compute_river_probability(
    move: OpponentMove, hole: tuple[Card, ...], board: tuple[Card, ...]
) -> float:
    """Return the model's probability of a river move with known cards, at the likeliest offset."""
    strength = get_board_strength(tuple(map(DECK.index, board)))
    strengths = np.broadcast_to(strength, (RIVER + 1, *strength.shape))
    combo = COMBO_INDICES[DECK.index(hole[0]), DECK.index(hole[1])]
    return float(
        compute_hand_likelihoods([move], move[0]["actor"], strengths, np.array([combo])).max()
    )


def _observe_moves(moves: list[OpponentMove], seats: list[int]) -> _Observations:
    """Summarize one hand. `seats` maps the seat indices of its states to seats."""
    observations = _Observations(
        np.zeros((MAX_SEAT_COUNT, len(OFFSETS))),
        np.zeros((MAX_SEAT_COUNT, 3, len(_DIRICHLET_PRIOR))),
        np.zeros(MAX_SEAT_COUNT),
    )
    preflop_moves: dict[int, list[OpponentMove]] = {}
    probabilities = np.empty((2, len(RATING_GRID)), np.float32)
    for state, chips in moves:
        actor = int(state["actor"])
        context, action = _classify_move(state, chips)
        if state["street"] == PREFLOP:
            observations.action_counts[seats[actor], context, action] += 1
            preflop_moves.setdefault(actor, []).append((state, chips))
        elif action > 1:
            compute_move_probabilities(state, chips, probabilities)
            is_impossible = probabilities.max() < _MAX_IMPOSSIBLE_PROBABILITY
            evidence = _IMPOSSIBLE_MOVE_EVIDENCE if is_impossible else _POSSIBLE_RAISE_EVIDENCE
            observations.postflop_evidence[seats[actor]] += evidence
    strengths = load_preflop_strength()[None]
    for actor, actor_moves in preflop_moves.items():
        likelihoods = compute_hand_likelihoods(actor_moves, actor, strengths, _COMBO_SAMPLE)
        likelihoods = likelihoods.sum(axis=0, dtype=float).mean(axis=1)
        observations.log_likelihoods[seats[actor]] = np.log(likelihoods + 1e-30)
    return observations


def _classify_move(state: Record, chips: int) -> tuple[int, int]:
    """Return the indices of a move's context and action in `_Observations.action_counts`."""
    actor = state["actor"]
    to_call = state["current_bet"] - state["bet"][actor]
    context = 2 if state["current_bet"] > state["big_blind"] else int(to_call > 0)
    if chips <= to_call:
        return context, int(chips != FOLD)
    return context, 3 if chips == state["stack"][actor] else 2
