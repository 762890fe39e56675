"""Sampling of runouts, and of opponents' combos in proportion to their likelihood."""

from collections.abc import Mapping

import numpy as np

from pokerbot.equity.evaluator import Array
from pokerbot.equity.hand_strength import (
    COMBO_COUNT,
    COMBO_MASKS,
    STRENGTH_ROW_COUNT,
    enumerate_runouts,
)
from pokerbot.opponent.boards import (
    BLOCKED_RANK,
    Board,
    compute_strength_by_board,
    compute_strength_by_turn,
    sample_runouts,
)
from pokerbot.opponent.ratings import OFFSETS, compute_expected_ratings, load_parameters
from pokerbot.opponent.state import FLOP, RIVER, RUNOUT_COUNT, SEAT_STATE, TURN, Record, compiled

_RIVERS_PER_TURN = 2


def deal_samples(
    state: Record,
    combo: int,
    board: Board,
    strengths: Array,
    likelihoods: Mapping[int, Array],
    sample_count: int,
    rng: np.random.Generator,
) -> Array:
    """Return postflop `SEAT_STATE` records, shape (samples, seats). `strengths` is by street."""
    known_mask = COMBO_MASKS[combo] | np.uint64(sum(1 << card for card in board))
    boards = _sample_boards(board, int(known_mask), rng)
    river_strengths, ranks = compute_strength_by_board(boards)
    board_masks = (np.uint64(1) << boards.astype(np.uint64)).sum(axis=1, dtype=np.uint64)
    board_masks |= COMBO_MASKS[combo]
    samples = np.zeros((sample_count, state["seat_count"]), SEAT_STATE)
    drawn_indices = np.zeros((state["seat_count"], 2 * sample_count), np.intp)
    for seat, likelihood in likelihoods.items():
        cumulative_weights = (likelihood * (COMBO_MASKS & known_mask == 0)).cumsum(dtype=float)
        stratified_values = (
            (np.arange(2 * sample_count) + rng.random())
            * cumulative_weights[-1]
            / (2 * sample_count)
        )
        drawn_indices[seat] = rng.permutation(
            cumulative_weights.searchsorted(stratified_values).clip(max=len(cumulative_weights) - 1)
        )
        samples["action_random"][:, seat] = rng.random((sample_count, 4, 2), np.float32)
        samples["rating"][:, seat] = rng.laplace(0, load_parameters()["error"], (sample_count, 4))
    drawn_indices[0] = combo
    street = int(state["street"])
    turn_strengths = (
        compute_strength_by_turn(board) if street == FLOP else river_strengths
    )  # read only on the flop
    ratings = compute_expected_ratings(strengths[street], street, state["seat_count"]).astype(
        np.float32
    )
    filled_count = _fill_samples(
        state,
        samples,
        drawn_indices,
        boards,
        board_masks,
        ratings,
        turn_strengths,
        river_strengths,
        ranks,
    )
    samples["strength"][:, 0, : len(strengths)] = strengths[:, :STRENGTH_ROW_COUNT, combo]
    return samples[:filled_count]


def _sample_boards(board: Board, known_mask: int, rng: np.random.Generator) -> Array:
    """Return runouts in which each unknown card is the turn as often as the river."""
    if len(board) == 5:
        return enumerate_runouts(board)
    deck = rng.permutation([card for card in range(52) if not known_mask >> card & 1])
    if len(board) == 3:
        return sample_runouts(board, deck, _RIVERS_PER_TURN)
    return np.hstack([np.tile(board, (len(deck), 1)), deck[:, None]])


@compiled
def _fill_samples(
    state: Record,
    samples: Array,
    drawn_indices: Array,
    boards: Array,
    board_masks: Array,
    ratings: Array,
    turn_strengths: Array,
    river_strengths: Array,
    ranks: Array,
) -> int:
    """Fill `samples` from `drawn_indices`, and return the number filled.

    `ratings` is by combo, for the current street. A combo that overlaps the board or a previous
    seat's combo is replaced by the next spare draw.
    """
    draw_count, next_spare_index, current_street = (
        drawn_indices.shape[1],
        len(samples),
        state.street,
    )
    for sample in range(len(samples)):
        board = sample % len(boards)
        used_mask = board_masks[board]
        for seat in range(state.seat_count):
            if not state.is_active[seat]:
                continue
            drawn_index, attempt_count = drawn_indices[seat, sample], 0
            while seat and COMBO_MASKS[drawn_index % COMBO_COUNT] & used_mask:
                drawn_index, next_spare_index, attempt_count = (
                    drawn_indices[seat, next_spare_index % draw_count],
                    next_spare_index + 1,
                    attempt_count + 1,
                )
                if attempt_count > draw_count:
                    return sample
            combo, seat_state = drawn_index % COMBO_COUNT, samples[sample, seat]
            used_mask |= COMBO_MASKS[combo]
            offset = OFFSETS[drawn_index // COMBO_COUNT % len(OFFSETS)]
            seat_state.is_bluffing = drawn_index >= COMBO_COUNT * len(OFFSETS)
            seat_state.rank = ranks[board, combo]
            seat_state.rating[current_street] += ratings[combo] - offset
            if not seat_state.is_bluffing:
                seat_state.rating[current_street] = max(
                    seat_state.rating[current_street], state.min_rating[current_street, seat]
                )
            for street in range(current_street + 1, RIVER + 1):
                strength = (
                    turn_strengths[boards[board, 3]] if street == TURN else river_strengths[board]
                )
                seat_state.rating[street] += 100 * strength[0, combo] - offset
                for row in range(STRENGTH_ROW_COUNT):
                    seat_state.strength[street, row] = strength[row, combo]
            for runout in range(RUNOUT_COUNT if current_street < RIVER else 0):
                rank = ranks[(board + 2 * runout) % len(boards), combo]
                seat_state.runout_ranks[current_street, runout] = rank % BLOCKED_RANK
    return len(samples)
