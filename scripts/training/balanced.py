"""Compute the preflop data files of the `balanced` strategy.

Usage: python scripts/training/balanced.py [--seed N] [matchups] [openings]
"""

import argparse

import numpy as np
from scipy.cluster import hierarchy

from pokerbot.equity.evaluator import MAX_PLAYER_COUNT
from pokerbot.equity.ranges import CELL_INDICES, COMBO_MASKS
from pokerbot.poker import Betting, Street
from pokerbot.strategy.balanced import preflop
from pokerbot.strategy.balanced.cfr import BLOCK_SIZE
from pokerbot.strategy.balanced.hand_classes import (
    BLOCKED_RANK,
    COMBO_COUNT,
    HERO_CLASS,
    HandClasses,
    add_class_outcomes,
    evaluate_showdowns,
    normalize_outcomes,
    stack_payoffs,
)
from pokerbot.strategy.balanced.leaf_model import LEAF_MODELS
from pokerbot.strategy.balanced.player_model import DEFAULT_MODEL
from pokerbot.strategy.balanced.round_solver import build_game, solve_game
from pokerbot.strategy.balanced.tree import TABLE_PRUNING, build_tree
from pokerbot.util.jit import compiled
from pokerbot.util.progress import show_progress

CELL_COUNT = 169
CLASS_COUNT = CELL_COUNT + -CELL_COUNT % BLOCK_SIZE
BATCH_COUNT, BATCH_SIZE = 100, 1000
DEPTHS = (1.5, 2, 3, 4, 5, 6.5, 8, 10, 12.5, 16, 20, 26, 35, 50, 100, 200)
"""Effective stacks in big blinds."""
BIG_BLIND = 20
ITERATION_COUNT = 150


@compiled
def count_half_pots(ranks, half_pots):
    """Add to `half_pots[i, j]` 2 for each board on which `i` beats `j`, and 1 for each tie."""
    for hand in range(COMBO_COUNT):
        totals = half_pots[hand]
        for board_index in range(len(ranks)):
            board_ranks = ranks[board_index]
            rank = board_ranks[hand]
            if rank == BLOCKED_RANK:
                continue
            for other in range(len(board_ranks)):
                other_rank = board_ranks[other]
                score = np.uint16(rank < other_rank) + np.uint16(rank <= other_rank)
                totals[other] += score * np.uint16(other_rank != BLOCKED_RANK)


def compute_matchups(seed, report_progress):
    """Estimate the payoffs between starting hands from random boards, and cluster the hands."""
    generator = np.random.default_rng(seed)
    membership = np.eye(CELL_COUNT)[CELL_INDICES]
    combo_counts = membership.sum(axis=0)
    is_disjoint = (COMBO_MASKS[:, None] & COMBO_MASKS) == 0
    winner_exponent = LEAF_MODELS[Street.PREFLOP].winner_exponent
    uniform = np.ones(COMBO_COUNT, np.float32)
    win_totals = np.zeros((COMBO_COUNT, COMBO_COUNT))
    outcome_totals = np.zeros((CLASS_COUNT, 3 * CLASS_COUNT))
    for batch_index in range(BATCH_COUNT):
        report_progress(batch_index, BATCH_COUNT)
        boards = generator.permuted(np.tile(np.arange(52), (BATCH_SIZE, 1)), axis=1)[:, :5].copy()
        showdowns = evaluate_showdowns(boards, uniform)
        wins = np.zeros(win_totals.shape, np.uint16)
        count_half_pots(showdowns.ranks, wins)
        outcomes = np.zeros(outcome_totals.shape, np.float32)
        add_class_outcomes(showdowns, CELL_INDICES, uniform, winner_exponent, outcomes)
        win_totals += wins
        outcome_totals += outcomes

    half_pots = membership.T @ (win_totals * is_disjoint) @ membership
    equities = half_pots / (half_pots + half_pots.T)
    unblocked = membership.T @ is_disjoint @ membership / np.outer(combo_counts, combo_counts)
    transfers = normalize_outcomes(outcome_totals)[1][:CELL_COUNT, :CELL_COUNT]
    return rank_and_cluster(*(matrix.astype("f2") for matrix in (unblocked, equities, transfers)))


def rank_and_cluster(unblocked, equities, transfers):
    """Add each hand's value against a range of mostly good hands, and its cluster (Ward)."""
    combo_counts = np.bincount(CELL_INDICES)
    random_equities = np.average(equities, axis=1, weights=combo_counts)
    weights = combo_counts * np.exp(12 * random_equities)
    weights /= weights.sum()
    strengths = np.average(equities + transfers, axis=1, weights=weights)
    payoffs = np.hstack([equities, 3 * transfers]) * np.sqrt(np.tile(weights, 2))
    features = np.column_stack([payoffs, combo_counts == 4])  # never mix suited and offsuit
    clusters = hierarchy.fcluster(hierarchy.linkage(features, "ward"), HERO_CLASS, "maxclust") - 1
    return preflop.Matchups(
        unblocked, equities, transfers, strengths.astype("f2"), clusters.astype(np.uint8)
    )


def build_exact_classes(matchups):
    """Return a class for each starting hand, padded with empty classes."""
    padding = CLASS_COUNT - CELL_COUNT
    matrices = (np.pad(matrix.astype(float), (0, padding)) for matrix in matchups[:3])
    strengths = np.pad(matchups.strengths.astype(float), (0, padding))
    return HandClasses(CELL_INDICES, stack_payoffs(*matrices), strengths)


def solve_opening(classes, player_count, stack):
    """Return the first player's actions, and their statistics in the format of `Openings`."""
    seats = range(1, player_count + 1)  # no seat is the hero's, so all are pruned alike
    ranges, models = dict.fromkeys(seats, np.ones(COMBO_COUNT)), dict.fromkeys(seats, DEFAULT_MODEL)
    root = Betting.start(dict.fromkeys(seats, stack), seats[0], BIG_BLIND // 2)
    tree = build_tree((), root, models, pruning=TABLE_PRUNING)
    solution = solve_game(tree, build_game(tree, classes, ranges, models), classes, ITERATION_COUNT)
    arrays = np.array(solution.compute_statistics(0))[..., :CELL_COUNT]
    arrays[1] /= BIG_BLIND
    arrays[2:, : preflop.RAISE] = 0
    remove_limps(*arrays[:2])
    return tree.get_amounts(0), arrays


def remove_limps(frequencies, values):
    """Give the frequency of the limp to the best other action, and cap its value at that one's.

    The solve limps up to 6% of hands, at values that equal those of a raise within its error.
    """
    other_values = values.copy()
    other_values[preflop.LIMP] = -np.inf
    frequencies[other_values.argmax(axis=0), np.arange(CELL_COUNT)] += frequencies[preflop.LIMP]
    frequencies[preflop.LIMP] = 0
    values[preflop.LIMP] = np.minimum(values[preflop.LIMP], other_values.max(axis=0))


def compute_openings(matchups, report_progress):
    """Solve the first player's decision for each stack depth and number of opponents."""
    classes = build_exact_classes(matchups)
    player_counts = range(preflop.MIN_OPENING_OPPONENT_COUNT + 1, MAX_PLAYER_COUNT + 1)
    statistics = np.zeros((len(DEPTHS), len(player_counts), 4, 4, CELL_COUNT))
    raise_totals, is_available = np.zeros(len(DEPTHS)), np.zeros((len(DEPTHS), 4), bool)
    for depth_index, depth in enumerate(DEPTHS):
        report_progress(depth_index, len(DEPTHS))
        stack = round(depth * BIG_BLIND)
        for position_index, player_count in enumerate(player_counts):
            amounts, arrays = solve_opening(classes, player_count, stack)
            action_indices = [preflop.FOLD, preflop.LIMP]
            for amount in amounts[2:]:
                action_indices.append(preflop.ALL_IN if amount == stack else preflop.RAISE)
                if amount < stack:
                    raise_totals[depth_index] = amount / BIG_BLIND
            is_available[depth_index, action_indices] = True
            statistics[depth_index, position_index][:, action_indices] = arrays
    rounded = (statistics * 128).round() / 128 + 0.0  # rounding makes the file compressible
    return preflop.Openings(np.array(DEPTHS), raise_totals, is_available, rounded.astype("f2"))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("steps", nargs="*", choices=["matchups", "openings"], help="default: both")
    parser.add_argument("--seed", type=int, default=0, help="seed of the random boards")
    arguments = parser.parse_args()
    steps = arguments.steps or ["matchups", "openings"]
    if "matchups" in steps:
        with show_progress(description="matchups") as report_progress:
            matchups = compute_matchups(arguments.seed, report_progress)
        np.savez_compressed(preflop.MATCHUPS_PATH, **matchups._asdict())
    if "openings" in steps:
        with show_progress(description="openings") as report_progress:
            openings = compute_openings(preflop.load_matchups(), report_progress)
        np.savez_compressed(preflop.OPENINGS_PATH, **openings._asdict())


if __name__ == "__main__":
    main()
