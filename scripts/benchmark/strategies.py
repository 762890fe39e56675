"""The time that `balanced` and `shark` take to decide, in simulated games on one core."""

import time

import numpy as np
from timing import Row

from pokerbot.poker import BlindSchedule
from pokerbot.simulator.game import SimulatedGame
from pokerbot.strategy import load_strategy

GAME_COUNTS = {2: 12, 6: 6, 10: 4}
"""By player count."""


def measure_decisions(name, player_count):
    """Return the milliseconds of each decision, and whether it was after the flop."""
    strategy, rows = load_strategy(name), []

    def time_decision(spot):
        _ = spot.equity, spot.past  # the simulator computes these on first use
        start_time = time.perf_counter()
        decision = strategy(spot)
        rows.append((1e3 * (time.perf_counter() - start_time), bool(spot.board)))
        return decision

    blinds = BlindSchedule(10, 8, 5000 * player_count)
    for number in range(GAME_COUNTS[player_count] + 1):
        SimulatedGame(time_decision, player_count, 5000, blinds, seed=0, number=number).play()
        if number == 0:  # this game loads the compiled code
            rows.clear()
    milliseconds, is_postflop = np.array(rows).T
    return milliseconds, is_postflop > 0


def format_row(subject, player_count, milliseconds, target=""):
    median, percentile_99 = np.quantile(milliseconds, [0.5, 0.99])
    return Row(
        f"{subject}, {len(milliseconds):,} decisions, {player_count} players",
        f"median {median:.1f} ms, 99% within {percentile_99:.1f} ms",
        target=target,
    )


def run_benchmark(scratch_directory):
    for player_count in GAME_COUNTS:
        milliseconds, is_postflop = measure_decisions("balanced", player_count)
        yield format_row("`balanced` before the flop", player_count, milliseconds[~is_postflop])
        target = "median < 50 ms; 99% < 300 ms"
        yield format_row(
            "`balanced` after the flop", player_count, milliseconds[is_postflop], target
        )
        milliseconds, _ = measure_decisions("shark", player_count)
        yield format_row("`shark`", player_count, milliseconds, "99% < 20 ms")
