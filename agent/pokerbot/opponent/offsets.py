"""The posterior over each opponent's tightness offset, from previous showdowns.

The offset is constant during a game, and bet sizes identify it once the cards are shown.
"""

from collections.abc import Collection, Sequence
from functools import lru_cache

import numpy as np

from pokerbot.equity.evaluator import Array
from pokerbot.equity.hand_strength import COMBO_INDICES
from pokerbot.opponent.boards import get_board_strength, load_preflop_strength
from pokerbot.opponent.history import count_steals, rebuild_state
from pokerbot.opponent.likelihood import compute_hand_likelihoods
from pokerbot.opponent.ratings import OFFSET_PROBABILITIES
from pokerbot.opponent.state import FLOP
from pokerbot.poker import DECK, HERO, Card, Hand, Move

_MAX_SHOWDOWN_COUNT = 6
_MIN_OFFSET_WEIGHT = 0.03
"""The minimum weight that one showdown assigns to any offset."""


def compute_offset_weights(past: Sequence[Hand], seats: Collection[int]) -> dict[int, Array]:
    """Return each seat's unnormalized weights over `OFFSETS`, from its most recent showdowns."""
    weights = {seat: OFFSET_PROBABILITIES.copy() for seat in seats}
    showdowns = [
        (hand_index, hand)
        for hand_index, hand in enumerate(past)
        if len(hand.board) == 5 and not hand.gap and weights.keys() & hand.cards
    ]
    for hand_index, hand in showdowns[-_MAX_SHOWDOWN_COUNT:]:
        stacks, cards = tuple(hand.stacks.items()), tuple(hand.cards.items())
        steal_count = count_steals(past[:hand_index])
        for seat, weight in _compute_showdown_weights(
            stacks, hand.small_blind, hand.moves, hand.board, cards, steal_count
        ):
            if seat in weights:
                weights[seat] *= weight
    return weights


@lru_cache(maxsize=64)
def _compute_showdown_weights(
    stacks: tuple[tuple[int, int], ...],
    small_blind: int,
    moves: tuple[Move, ...],
    board: tuple[Card, ...],
    cards: tuple[tuple[int, tuple[Card, ...]], ...],
    steal_count: int,
) -> list[tuple[int, Array]]:
    """Return one showdown's weights by seat. Flop moves are skipped: flop strength is expensive."""
    _, opponent_moves = rebuild_state(dict(stacks), max(1, 2 * small_blind), moves, steal_count)
    opponent_moves = [move for move in opponent_moves if move[0]["street"] != FLOP]
    board_indices = tuple(map(DECK.index, board))
    turn_and_river_strengths = [get_board_strength(board_indices[:size]) for size in (4, 5)]
    strengths = np.stack(
        [load_preflop_strength(), load_preflop_strength(), *turn_and_river_strengths]
    )
    seats, weights = sorted(dict(stacks)), []
    for seat, hole in cards:
        if seat != HERO and seat in seats and len(hole) == 2:
            combo = COMBO_INDICES[DECK.index(hole[0]), DECK.index(hole[1])]
            likelihoods = compute_hand_likelihoods(
                opponent_moves, seats.index(seat), strengths, np.array([combo])
            ).sum(axis=(0, 2))
            weights.append((seat, _MIN_OFFSET_WEIGHT + likelihoods / likelihoods.max()))
    return weights
