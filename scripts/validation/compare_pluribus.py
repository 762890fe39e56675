"""Compare a strategy's actions with those of Pluribus, from hand histories in PHH format.

Usage: python scripts/validation/compare_pluribus.py DIRECTORY... [--strategy NAME]

The hands are under data/pluribus in https://github.com/uoftcprg/phh-dataset. They serve only as
a check: no parameter is fitted to them.
"""

import argparse
import tomllib
from collections import Counter
from pathlib import Path

from pokerbot.equity import estimate_equity
from pokerbot.poker import Betting, Spot, Street, Verdict, parse_cards
from pokerbot.strategy import load_strategy, request_decision

VERDICTS = {"f": Verdict.FOLD, "cc": Verdict.CALL, "cbr": Verdict.RAISE}


def iter_decisions(hand, seed):
    """Yield each spot in which Pluribus acted, with its action as a `Verdict`."""
    stacks = dict(enumerate(hand["starting_stacks"]))
    betting = Betting.start(stacks, 0, hand["blinds_or_straddles"][0])
    pluribus_seat, hole, board = hand["players"].index("Pluribus"), (), ()
    for index, action in enumerate(hand["actions"]):
        actor, code, *arguments = action.split()
        if code == "dh" and arguments[0] == f"p{pluribus_seat + 1}":
            hole = parse_cards(arguments[1])
        elif code == "db":
            board += parse_cards(arguments[0])
        elif code in VERDICTS:
            seat = int(actor[1:]) - 1
            if seat == pluribus_seat:
                estimate = estimate_equity(hole, board, len(betting.active_seats) - 1, deals=4096)
                equity = estimate.equity_pct / 100
                spot = Spot.from_betting(betting, hole, board, equity=equity, seed=seed + index)
                yield spot, VERDICTS[code]
            if code == "f":
                betting = betting.fold()
            else:
                is_call = code == "cc"
                betting = betting.add_chips(
                    betting.to_call if is_call else int(arguments[0]) - betting.bets[seat]
                )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("directories", nargs="+", type=Path)
    parser.add_argument("--strategy", default="balanced")
    arguments = parser.parse_args()
    strategy = load_strategy(arguments.strategy)
    paths = sorted(path for directory in arguments.directories for path in directory.rglob("*.phh"))
    counts = {"before the flop": Counter(), "after the flop": Counter()}
    for index, path in enumerate(paths):
        for spot, expected in iter_decisions(tomllib.loads(path.read_text()), 100 * index):
            stage = "before the flop" if spot.street is Street.PREFLOP else "after the flop"
            counts[stage][expected, request_decision(strategy, spot).verdict] += 1

    print(f"{len(paths):,} hands")
    for stage, pairs in counts.items():
        agreement = sum(pairs[verdict, verdict] for verdict in Verdict) / pairs.total()
        raise_count = sum(pairs[verdict, Verdict.RAISE] for verdict in Verdict)
        expected_raise_count = sum(pairs[Verdict.RAISE, verdict] for verdict in Verdict)
        print(
            f"{stage}: {pairs.total():,} decisions, {agreement:.1%} of the same kind,"
            f" raising {raise_count / expected_raise_count:.2f} times as often"
        )


if __name__ == "__main__":
    main()
