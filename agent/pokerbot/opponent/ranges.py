"""Opponent ranges inferred from their moves."""

from pokerbot.equity import COMBOS, Range
from pokerbot.equity.evaluator import Array
from pokerbot.opponent.boards import get_strengths_by_street
from pokerbot.opponent.history import OpponentMove, build_current_state
from pokerbot.opponent.likelihood import compute_hand_likelihoods
from pokerbot.opponent.offsets import compute_offset_weights
from pokerbot.poker import DECK, Spot


def likely_ranges(spot: Spot) -> list[Range]:
    """Return a range for each of `spot.opponents`, under the classic computer player model.

    Each range sums to 1. Combos that contain a known card have weight 0.
    """
    _, moves = build_current_state(spot)
    strengths = get_strengths_by_street(tuple(map(DECK.index, spot.board)))
    known_cards = [DECK.index(card) for card in spot.hole + spot.board]
    is_unblocked = (COMBOS[:, :, None] != known_cards).all(axis=(1, 2))
    weights = [
        likelihood.sum(axis=(0, 1), dtype=float) * is_unblocked
        for likelihood in compute_opponent_likelihoods(spot, moves, strengths).values()
    ]
    return [weight / weight.sum() for weight in weights]


def compute_opponent_likelihoods(
    spot: Spot, moves: list[OpponentMove], strengths: Array
) -> dict[int, Array]:
    """Return the likelihood array of each remaining opponent, keyed by seat index."""
    seat_indices = {player.seat: spot.players.index(player) for player in spot.opponents}
    weights = compute_offset_weights(spot.past, seat_indices)
    return {
        seat_index: compute_hand_likelihoods(moves, seat_index, strengths)
        * (weights[seat] / weights[seat].max())[:, None]
        for seat, seat_index in seat_indices.items()
    }
