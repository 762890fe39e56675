"""The card abstraction: hands grouped into classes, and the payoffs between classes.

See `leaf_model` for the transfers.
"""

import math
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from numpy import float32

from pokerbot.equity.evaluator import Array, look_up_board, look_up_rank, sum_cards
from pokerbot.equity.ranges import COMBO_INDICES, COMBO_MASKS, COMBOS
from pokerbot.equity.rank_tables import RankTables, get_rank_tables
from pokerbot.poker import Street
from pokerbot.solver.simd import LANE_COUNT, allocate_vectors, broadcast, load, store
from pokerbot.strategy.balanced.leaf_model import LEAF_MODELS
from pokerbot.util.jit import compiled

CLASS_COUNT = 64
HERO_CLASS = CLASS_COUNT - 1
"""Holds the hero's exact hand, with exact card removal and no weight in any range."""
COMBO_COUNT = len(COMBOS)

BLOCKED_RANK = 8191
_BLOCKED_HAND_COUNT = COMBO_COUNT - math.comb(47, 2)
_POTENTIAL_BIN_COUNT = 3
_FLOP_RUNOUT_OFFSETS = (5, 16, 22)
"""Each card is paired with the cards at these distances in the deck, which gives 147 runouts."""


@dataclass(frozen=True, eq=False)
class HandClasses:
    """An abstraction of the 1,326 hands on one street. The class count is a multiple of 64."""

    class_indices: Array
    """Shape (1326,)."""
    payoffs: Array
    """Shape (classes, 3 * classes). Row `j` holds, for each class `i`: the fraction of `j` that
    `i` does not block; that times the equity of `i`; that times the transfer to `i`."""
    strengths: Array
    """Shape (classes,); higher is stronger."""

    @cached_property
    def order(self) -> Array:
        """The classes from strongest to weakest."""
        return np.argsort(-self.strengths, kind="stable")

    def sum_weights(self, hand_range: Array) -> Array:
        """Return the normalized weight of each class in a range of shape (1326,)."""
        weights = np.bincount(self.class_indices, hand_range, len(self.strengths))
        return (weights / weights.sum()).astype(float32)


def stack_payoffs(unblocked: Array, equities: Array, transfers: Array) -> Array:
    """Return `HandClasses.payoffs` from three matrices indexed by own and opponent class."""
    unblocked = np.maximum(unblocked, 1e-4)
    matrices = np.concatenate([unblocked, unblocked * equities, unblocked * transfers])
    payoffs = allocate_vectors(matrices.size // LANE_COUNT).reshape(matrices.T.shape)
    payoffs[:] = matrices.T
    return payoffs


def get_unblocked_mask(cards: tuple[int, ...]) -> Array:
    """Return whether each of the 1,326 hands is free of `cards`."""
    return np.asarray(COMBO_MASKS & np.uint64(sum(1 << card for card in cards)) == 0)


class Showdowns(NamedTuple):
    """All hands on several five-card boards. Each array has shape (boards, 1326)."""

    ranks: Array
    """Lower is better; a hand that a board blocks has the highest rank."""
    orders: Array
    """The hands from worst to best, blocked hands first."""
    percentiles: Array
    """The fraction of a reference range that each hand beats, ties counting half; 0 if blocked."""


def evaluate_showdowns(boards: Array, reference_weights: Array) -> Showdowns:
    """Rank all hands on `boards`, shape (boards, 5), against a range of shape (1326,)."""
    shape = len(boards), COMBO_COUNT
    showdowns = Showdowns(
        np.empty(shape, np.uint16), np.empty(shape, np.uint16), np.zeros(shape, float32)
    )
    _fill_showdowns(get_rank_tables(), _get_hole_bits(), boards, reference_weights, showdowns)
    return showdowns


@cache
def _get_hole_bits() -> Array:
    return get_rank_tables().holes[COMBOS[:, 0], COMBOS[:, 1]]


@compiled
def _fill_showdowns(
    tables: RankTables, hole_bits: Array, boards: Array, weights: Array, showdowns: Showdowns
) -> None:
    identity = np.empty(COMBO_COUNT, np.uint16)
    for hand in range(COMBO_COUNT):
        identity[hand] = hand
    partial_order, offsets = np.empty(COMBO_COUNT, np.uint16), np.empty(129, np.uint32)
    for index in range(len(boards)):
        ranks, order = showdowns.ranks[index], showdowns.orders[index]
        key, bits = sum_cards(tables.keys, boards[index])
        row, shift = look_up_board(tables.rows, tables.shifts, key)
        total = 0.0
        for hand in range(COMBO_COUNT):
            if hole_bits[hand] & bits:
                ranks[hand] = BLOCKED_RANK
            else:
                hand_bits = bits | hole_bits[hand]
                ranks[hand] = look_up_rank(tables.non_flush, tables.flush, row, shift, hand_bits)
                total += weights[hand]
        _sort_by_digit(ranks, identity, partial_order, offsets, 1)
        _sort_by_digit(ranks, partial_order, order, offsets, 128)

        start, weaker, percentiles = _BLOCKED_HAND_COUNT, 0.0, showdowns.percentiles[index]
        while start < COMBO_COUNT:
            end, tied = start, 0.0
            while end < COMBO_COUNT and ranks[order[end]] == ranks[order[start]]:
                tied += weights[order[end]]
                end += 1
            percentile = (weaker + tied / 2) / total
            for hand in order[start:end]:
                percentiles[hand] = percentile
            start, weaker = end, weaker + tied


@compiled(_nrt=False, no_cpython_wrapper=True)
def _sort_by_digit(ranks: Array, source: Array, target: Array, offsets: Array, unit: int) -> None:
    """Run one stable pass of a descending radix sort on the base-128 digit worth `unit`."""
    shift = np.uint64(0 if unit == 1 else 7)
    mask, one = np.uint64(127), np.uint64(1)
    for digit in range(len(offsets)):
        offsets[digit] = 0
    for rank in ranks:
        offsets[(~(np.uint64(rank) >> shift) & mask) + one] += 1
    for digit in range(1, len(offsets)):
        offsets[digit] += offsets[digit - 1]
    for hand in source:
        bucket = ~(np.uint64(ranks[hand]) >> shift) & mask
        target[offsets[bucket]] = hand
        offsets[bucket] += 1


@compiled
def add_class_outcomes(
    showdowns: Showdowns,
    class_indices: Array,
    weights: Array,
    winner_exponent: int,
    outcomes: Array,
) -> None:
    """Add weighted sums over all pairs of hands to `outcomes`, ignoring card removal.

    `outcomes` has shape (classes, 3 * classes), for a multiple of 8 classes. Row `i` holds, for
    each class `j`: the weight of the pairs in which `i` wins; the transfers that `i` receives;
    the weight of all pairs.
    """
    class_count = len(outcomes)
    width = class_count // LANE_COUNT
    weaker = np.empty(2 * class_count, float32)  # class weights, then weights times percentiles
    for index in range(len(showdowns.ranks)):
        ranks, order = showdowns.ranks[index], showdowns.orders[index]
        percentiles = showdowns.percentiles[index]
        for j in range(len(weaker)):
            weaker[j] = 0
        start = end = _BLOCKED_HAND_COUNT
        while start < COMBO_COUNT:
            rank, percentile = ranks[order[start]], percentiles[order[start]]
            winner_factor = broadcast(float32(percentile**winner_exponent))
            while end < COMBO_COUNT and ranks[order[end]] == rank:
                hand = order[end]
                offset, weight = 3 * width * class_indices[hand], broadcast(weights[hand])
                transfer_weight = weight * winner_factor
                for j in range(width):
                    wins, transfers = offset + j, offset + width + j
                    store(outcomes, wins, load(outcomes, wins) + weight * load(weaker, j))
                    transfer = transfer_weight * load(weaker, width + j)
                    store(outcomes, transfers, load(outcomes, transfers) + transfer)
                end += 1
            for position in range(start, end):
                hand = order[position]
                weaker[class_indices[hand]] += weights[hand]
                weaker[class_count + class_indices[hand]] += weights[hand] * percentile
            start = end
        for i in range(class_count):
            offset, weight = (3 * i + 2) * width, broadcast(weaker[i])
            for j in range(width):
                store(outcomes, offset + j, load(outcomes, offset + j) + weight * load(weaker, j))


def normalize_outcomes(outcomes: Array) -> tuple[Array, Array]:
    """Return equities and net transfers, by own and opponent class, from `add_class_outcomes`."""
    wins, transfers, pair_weights = np.split(outcomes, 3, axis=1)
    pair_weights = np.maximum(pair_weights, 1e-30)
    return 0.5 + (wins - wins.T) / (2 * pair_weights), (transfers - transfers.T) / pair_weights


@compiled(fastmath=True)
def _add_hand_statistics(
    showdowns: Showdowns, hero_hand: int, winner_exponent: int, sums: Array
) -> None:
    """Add six sums over the boards to `sums`, shape (6, 1326).

    For each hand: its board count, percentile and squared percentile; then, over the boards that
    block neither it nor `hero_hand`, their count, the hero's pot share and the hero's transfer.
    """
    zero, half, one = float32(0), float32(0.5), float32(1)
    winner_factors = np.empty(COMBO_COUNT, float32)
    for index in range(len(showdowns.ranks)):
        ranks, percentiles = showdowns.ranks[index], showdowns.percentiles[index]
        counts, firsts, seconds = sums[0], sums[1], sums[2]
        for hand in range(COMBO_COUNT):
            counts[hand] += one if ranks[hand] != BLOCKED_RANK else zero
            firsts[hand] += percentiles[hand]
            seconds[hand] += percentiles[hand] * percentiles[hand]
        hero_rank, hero_percentile = ranks[hero_hand], percentiles[hero_hand]
        if hero_rank == BLOCKED_RANK:
            continue
        for hand in range(COMBO_COUNT):
            winner_factors[hand] = percentiles[hand]
        for _ in range(winner_exponent - 1):
            for hand in range(COMBO_COUNT):
                winner_factors[hand] *= percentiles[hand]
        hero_factor = winner_factors[hero_hand]
        counts, shares, transfers = sums[3], sums[4], sums[5]
        for hand in range(COMBO_COUNT):
            count = one if ranks[hand] != BLOCKED_RANK else zero
            win = count if hero_rank < ranks[hand] else zero
            loss = one if hero_rank > ranks[hand] else zero
            percentile = percentiles[hand]
            counts[hand] += count
            shares[hand] += half * (count + win - loss)
            transfers[hand] += (
                win * hero_factor * percentile - loss * winner_factors[hand] * hero_percentile
            )


def _select_runouts(board: tuple[int, ...]) -> Array:
    """Return five-card boards: all of them from the turn on, and a balanced sample on the flop."""
    deck = np.array([card for card in range(52) if card not in board])
    if len(board) == 3:
        second_cards = np.concatenate([np.roll(deck, offset) for offset in _FLOP_RUNOUT_OFFSETS])
        runouts = np.column_stack([np.tile(deck, len(_FLOP_RUNOUT_OFFSETS)), second_cards])
    else:
        runouts = deck[:, None] if len(board) == 4 else np.empty((1, 0), np.int64)
    return np.hstack([np.tile(board, (len(runouts), 1)), runouts])


def _assign_quantiles(scores: Array, weights: Array, groups: Array, exponent: float) -> Array:
    """Return each hand's weighted quantile of `scores` in its group, raised to `exponent`.

    Hands with equal scores get equal quantiles.
    """
    keys, indices = np.unique(2 * groups + scores, return_inverse=True)
    key_weights = np.bincount(indices, weights)
    key_groups = (keys // 2).astype(np.intp)
    group_weights = np.bincount(key_groups, key_weights) + 1e-30
    below = key_weights.cumsum() - key_weights / 2
    below -= (group_weights.cumsum() - group_weights)[key_groups]
    return np.asarray((below / group_weights[key_groups]).clip(0, 0.9999)[indices] ** exponent)


def build_postflop_classes(
    hole: tuple[int, ...], board: tuple[int, ...], hero_range: Array, opponent_range: Array
) -> HandClasses:
    """Group hands by their mean and variance of final strength against both ranges.

    Args:
        hole: The hero's cards, as indices into `DECK`.
        board: Three to five cards.
        hero_range: Shape (1326,), summing to 1.
        opponent_range: The mean of the opponents' ranges, in the same format.
    """
    is_possible = get_unblocked_mask(board)
    floor = 0.03 / COMBO_COUNT
    weights = ((hero_range + opponent_range + floor) * is_possible).astype(float32)
    showdowns = evaluate_showdowns(_select_runouts(board), weights)
    hero_hand = int(COMBO_INDICES[hole])
    sums = np.zeros((6, COMBO_COUNT), float32)
    winner_exponent = LEAF_MODELS[Street.from_board(board)].winner_exponent
    _add_hand_statistics(showdowns, hero_hand, winner_exponent, sums)
    means, mean_squares = sums[1:3].astype(float) / np.maximum(1, sums[0])

    potential_bin_count = _POTENTIAL_BIN_COUNT if len(board) < 5 else 1
    quantiles = _assign_quantiles(means, weights, np.zeros(COMBO_COUNT), 1.6)
    class_indices = (quantiles * (HERO_CLASS // potential_bin_count)).astype(np.intp)
    if potential_bin_count > 1:
        variances = np.maximum(0, mean_squares - means**2)
        quantiles = _assign_quantiles(variances, weights, class_indices, 1.6)
        potential_bins = (quantiles * potential_bin_count).astype(np.intp)
        class_indices = class_indices * potential_bin_count + potential_bins

    outcomes = allocate_vectors(3 * CLASS_COUNT**2 // LANE_COUNT).reshape(CLASS_COUNT, -1)
    add_class_outcomes(showdowns, class_indices, weights, winner_exponent, outcomes)
    equities, transfers = normalize_outcomes(outcomes)

    def compute_class_means(values: Array, hand_weights: Array) -> Array:
        totals = np.bincount(class_indices, hand_weights, CLASS_COUNT)
        return np.bincount(class_indices, values * hand_weights, CLASS_COUNT) / (totals + 1e-30)

    opponent_weights = (opponent_range + floor) * is_possible
    is_unblocked = get_unblocked_mask(hole)
    unblocked = np.ones((CLASS_COUNT, CLASS_COUNT))
    unblocked[HERO_CLASS] = compute_class_means(is_unblocked, opponent_weights)
    equities[HERO_CLASS], transfers[HERO_CLASS] = (
        compute_class_means(total / np.maximum(1, sums[3]), opponent_weights * is_unblocked)
        for total in sums[4:]
    )
    strengths = compute_class_means(means, weights)
    strengths[HERO_CLASS] = means[hero_hand]
    return HandClasses(class_indices, stack_payoffs(unblocked, equities, transfers), strengths)
