"""Measure what a strategy loses when it answers the equilibrium all-in, heads-up.

Usage: python scripts/validation/check_push_or_fold.py [--strategy NAME]

The push-or-fold equilibrium is computed here by fictitious play, independently of the strategy's
solver. The loss is against the best reply, in big blinds, averaged over all starting hands.
"""

import argparse

import numpy as np

from pokerbot.equity import estimate_equity
from pokerbot.equity.ranges import CELL_INDICES, COMBOS
from pokerbot.poker import DECK, Betting, Spot, Verdict
from pokerbot.strategy import load_strategy, request_decision
from pokerbot.strategy.balanced.preflop import load_matchups

BIG_BLIND = 100
ITERATION_COUNT = 3000


def compute_call_gains(stack):
    """Return each hand's gain from a call over a fold, against the equilibrium all-in range."""
    matchups = load_matchups()
    weights = matchups.unblocked * np.bincount(CELL_INDICES).astype(float)
    showdown_values = weights * (2 * matchups.equities.astype(float) - 1) * stack
    pushes, calls = np.ones((2, len(weights)))
    for iteration in range(2, ITERATION_COUNT):
        push_gains = showdown_values @ calls + weights @ (1 - calls) + 0.5 * weights.sum(axis=1)
        pushes += 2 * ((push_gains > 0) - pushes) / iteration
        call_gains = showdown_values @ pushes / (weights @ pushes) + 1
        calls += 2 * ((call_gains > 0) - calls) / iteration
    return call_gains


def measure_loss(strategy, stack):
    """Return the strategy's mean loss with `stack` big blinds, from one decision for each hand."""
    chips = stack * BIG_BLIND
    state = Betting.start({0: chips, 1: chips}, 1, BIG_BLIND // 2).add_chips(chips - BIG_BLIND // 2)
    losses = []
    for cell, gain in enumerate(compute_call_gains(stack)):
        hole = tuple(DECK[card] for card in COMBOS[np.argmax(cell == CELL_INDICES)])
        equity = estimate_equity(hole, (), 1, deals=4096, seed=0).equity_pct / 100
        spot = Spot.from_betting(state, hole, (), equity=equity, seed=cell)
        is_call = request_decision(strategy, spot).verdict is not Verdict.FOLD
        losses.append(max(gain, 0) - gain * is_call)
    return np.average(losses, weights=np.bincount(CELL_INDICES))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--strategy", default="balanced")
    strategy = load_strategy(parser.parse_args().strategy)
    for stack in range(3, 13):
        print(f"{stack} big blinds: loses {measure_loss(strategy, stack):.4f}")


if __name__ == "__main__":
    main()
