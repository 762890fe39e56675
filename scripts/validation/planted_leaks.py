"""Plant each leak in `balanced`, simulate hands, and count how often the review names it first.

python scripts/validation/planted_leaks.py [LEAK...] [--seeds 10] [--independent-hands]
"""

import argparse
import os
import time
from collections import Counter

os.environ["OPENBLAS_NUM_THREADS"] = "1"

from msgspec.structs import replace

from pokerbot.analysis.explanation import is_unraised_preflop
from pokerbot.analysis.review import review_runs
from pokerbot.journal.schema import Run, RunStart
from pokerbot.poker import BlindSchedule, Decision, Verdict
from pokerbot.simulator.game import SimulatedGame
from pokerbot.simulator.tournament import HandStart
from pokerbot.strategy.balanced import balanced

FOLD, CALL, RAISE = (Decision(verdict) for verdict in Verdict)


def bet_pot_fraction(fraction):
    return lambda spot: Decision(Verdict.RAISE, amount=spot.raise_by(fraction))


def is_preflop_bet(spot):
    return spot.to_call and not spot.board


def is_postflop_bet(spot):
    return spot.to_call and spot.board


# By "leak/variant": where it applies, the verdicts of `balanced` that it replaces, and with what.
PLANTED_LEAKS = {
    "none": (lambda spot: False, (), None),
    "folding_free_checks": (lambda spot: not spot.to_call, ("Call",), lambda spot: FOLD),
    "limping": (is_unraised_preflop, ("Raise",), lambda spot: CALL),
    "limping/every-hand": (is_unraised_preflop, ("Raise", "Fold"), lambda spot: CALL),
    "too_loose": (is_preflop_bet, ("Fold",), lambda spot: CALL),
    "too_tight": (
        lambda spot: (
            is_preflop_bet(spot) and not set(spot.hole[0][0] + spot.hole[1][0]) <= set("AKQ")
        ),
        ("Call", "Raise"),
        lambda spot: FOLD,
    ),
    "overfolding": (is_postflop_bet, ("Call",), lambda spot: FOLD),
    "overcalling": (is_postflop_bet, ("Fold",), lambda spot: CALL),
    "too_passive": (lambda spot: not is_unraised_preflop(spot), ("Raise",), lambda spot: CALL),
    "too_passive/never-raises": (lambda spot: True, ("Raise",), lambda spot: CALL),
    "overbetting": (lambda spot: spot.board, ("Raise",), bet_pot_fraction(3)),
}


def make_strategy(name):
    is_opportunity, replaced_verdicts, get_replacement = PLANTED_LEAKS[name]

    def decide(spot):
        decision = balanced(spot)
        is_replaced = decision.verdict in replaced_verdicts and is_opportunity(spot)
        return get_replacement(spot) if is_replaced else decision

    return decide


class SingleHandGame(SimulatedGame):
    """One hand at 100 big blinds. Without earlier hands, every leak meets the same first spots."""

    def play(self):
        seats = range(len(self._stacks))
        self._play_hand(HandStart(1, dict.fromkeys(seats, 2000), self._number % len(seats), 10))


def simulate_run(strategy, seed, hand_count, game_class=SimulatedGame):
    """Return `hand_count` played hands, with 4 to 6 players depending on `seed`."""
    player_count, games = 4 + seed % 3, []
    blinds = BlindSchedule(10, 8, player_count * 5000)

    def count_played_hands():
        return sum(bool(hand.turns) for game in games for hand in game.records)

    def decide(spot):
        if count_played_hands() < hand_count:
            return strategy(spot)
        return bet_pot_fraction(10_000)(spot)  # ends the last game quickly

    while count_played_hands() < hand_count:
        number = len(games) + 1
        games.append(game_class(decide, player_count, 5000, blinds, seed=seed, number=number))
        games[-1].play()
    hands, played_count = [], 0
    for hand in (hand for game in games for hand in game.records):
        if played_count < hand_count:
            played_count += bool(hand.turns)
            hands.append(replace(hand, number=played_count if hand.turns else None))
    settings = {"strategy": "balanced", "deals": 0}
    start = RunStart(
        version="",
        started="2000-01-01",
        source="simulated",
        seed=seed,
        strategy="",
        settings=settings,
    )
    return Run(start, hands, [], None)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("leaks", nargs="*", choices=PLANTED_LEAKS)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--hands", type=int, default=200)
    parser.add_argument("--independent-hands", action="store_true", help="instead of whole games")
    arguments = parser.parse_args()
    game_class = SingleHandGame if arguments.independent_hands else SimulatedGame
    names, success_counts = arguments.leaks or PLANTED_LEAKS, Counter()
    for seed in range(arguments.first_seed, arguments.first_seed + arguments.seeds):
        for name in names:
            start_time = time.process_time()
            review = review_runs(
                [simulate_run(make_strategy(name), seed, arguments.hands, game_class)]
            )
            costs = {leak.leak_type.name: round(leak.loss_big_blinds) for leak in review.leaks}
            first_name = next(iter(costs), "other" if review.mistakes else "none")
            success_counts[name] += first_name == name.partition("/")[0]
            print(
                f"seed {seed}, {name}: {len(review.mistakes)} mistakes, big blinds {costs},"
                f" {time.process_time() - start_time:.1f} CPU seconds",
                flush=True,
            )
    for name in names:
        print(f"{name}: {success_counts[name]} of {arguments.seeds}")


if __name__ == "__main__":
    main()
