"""Rebuild shark's data files from `hands.json.xz`, and check them: all steps, or some."""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # more threads would round differently

import click
import numpy as np
from fit import fit_parameters
from games import make_deals, seed_games
from hands import read_games
from preflop import estimate_preflop_strength
from train import make_tables, measure_win_rate, train_policy_rounds

from pokerbot.equity.evaluator import Array
from pokerbot.opponent.boards import PREFLOP_FILE
from pokerbot.opponent.ratings import PARAMETERS_FILE
from pokerbot.opponent.state import Record
from pokerbot.strategy.shark.policy import POLICY, POLICY_FILE, load_policy

STEPS = ("preflop", "fit", "train", "check")
BOARD_COUNT, ROUND_COUNT = 20_000, 5000
STAKES = ((5000, 8), (5000, 4), (5000, 16), (1000, 8), (50_000, 8))
"""The stakes to evaluate: starting cash, at a small blind of 10, and hands per level."""


def format_win_rates(
    weights: Record,
    deals: Array,
    stakes: tuple[int, int],
    game_count: int,
    rng: np.random.Generator,
) -> str:
    rates = {
        n: measure_win_rate(weights, deals, make_tables(n, *stakes, game_count, rng))
        for n in (2, 6, 10)
    }
    return ", ".join(f"{player_count} players {rate:.1%}" for player_count, rate in rates.items())


def train_policy() -> Record:
    deals, rng = make_deals(BOARD_COUNT, np.random.default_rng(0)), np.random.default_rng(2)
    for round_number, weights in enumerate(train_policy_rounds(deals, ROUND_COUNT), 1):
        if round_number % (ROUND_COUNT // 10) == 0:
            print(
                f"round {round_number}:",
                format_win_rates(weights, deals, STAKES[0], 2000, rng),
                flush=True,
            )
    return weights


def print_win_rates(game_count: int) -> None:
    """Print the win rates of the policy alone, on boards that it was not trained on."""
    rng = np.random.default_rng(3)
    seed_games(3)
    deals = make_deals(game_count // 2, rng)
    print(f"The policy with no look-ahead, in {game_count:,} simulated games each:")
    for cash, hands_per_level in STAKES:
        print(
            f"${cash}, {hands_per_level} hands a level:",
            format_win_rates(load_policy(), deals, (cash, hands_per_level), game_count, rng),
        )


@click.command(help=__doc__)
@click.argument("steps", nargs=-1, type=click.Choice(STEPS))
def main(steps: tuple[str, ...]) -> None:
    steps = steps or STEPS
    if "preflop" in steps:
        np.save(PREFLOP_FILE, estimate_preflop_strength(batch_count=200))
    if "fit" in steps:
        PARAMETERS_FILE.write_text(fit_parameters(read_games(), pass_count=2))
    if "train" in steps:
        np.save(POLICY_FILE, np.array([train_policy()], POLICY))
    if "check" in steps:
        print_win_rates(game_count=10_000)


if __name__ == "__main__":
    main()
