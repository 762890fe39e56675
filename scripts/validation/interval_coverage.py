"""Measure the coverage of the evaluation's 95% intervals, and print a Markdown table.

The population is `greedy`'s gaps on 3,000 partition hands: mostly 0, with a long tail. The Wilson
interval's coverage is an exact binomial sum; the bootstrap's is estimated by simulation.
"""

import click
import numpy as np
from scipy.stats import binom

from pokerbot.evaluation.tasks import make_task, score_answer
from pokerbot.util import stats

POPULATION_SEEDS = range(100_000, 103_000)


def contains_value(interval: stats.Interval | None, value: float) -> bool:
    return interval is not None and interval.low <= value <= interval.high


@click.command(help=__doc__)
@click.option(
    "--trials",
    "trial_count",
    type=click.IntRange(1),
    default=4000,
    help="Simulated evaluations per sample size.",
)
def main(trial_count: int) -> None:
    task = make_task("partition")
    player, problems = task.load_player("greedy"), map(task.deal_problem, POPULATION_SEEDS)
    gaps = np.array([score_answer(task, problem, player(problem)).gap for problem in problems])
    optimal_rate, mean_gap = float(np.mean(gaps == 0)), float(gaps.mean())
    print(f"Optimal rate {optimal_rate:.1%}; mean gap {mean_gap:.2f}, maximum {gaps.max():g}.\n")
    print("| Hands | Wilson, optimal rate | Bootstrap, mean gap | No interval (a miss) |")
    print("|---|---|---|---|")
    rng = np.random.default_rng(stats.BOOTSTRAP_SEED)
    for hand_count in (10, 30, 50):
        wilson_coverage = sum(
            binom.pmf(success_count, hand_count, optimal_rate)
            for success_count in range(hand_count + 1)
            if contains_value(
                stats.compute_wilson_interval(success_count, hand_count), optimal_rate
            )
        )
        intervals = [stats.bootstrap_mean(rng.choice(gaps, hand_count)) for _ in range(trial_count)]
        bootstrap_coverage = np.mean([contains_value(interval, mean_gap) for interval in intervals])
        fractions = wilson_coverage, bootstrap_coverage, intervals.count(None) / trial_count
        print(f"| {hand_count} | {' | '.join(f'{fraction:.1%}' for fraction in fractions)} |")


if __name__ == "__main__":
    main()
