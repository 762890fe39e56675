"""Time the solver on seeded random trees on one core, optionally beside another solver.

uv run scripts/benchmark/solver.py [--seed 2027] [--target 0.5] [--peer PROGRAM]

PROGRAM is run once for each tree, with the arguments
BOARD OOP_RANGE IP_RANGE POT STACK BET_SIZES RAISE_SIZES TARGET_PCT. Lists are comma-separated, and
sizes are fractions of the pot. It prints a JSON object with `seconds` (CPU time to build and solve
the tree), `oop_ev` and `memory_bytes`.
"""

import argparse
import json
import random
import subprocess
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from timing import Row

from pokerbot.equity.ranges import STARTING_HAND_ORDER, parse_range
from pokerbot.poker import DECK
from pokerbot.solver import solve

DEFAULT_SEED = 2027
DEFAULT_TARGET_PCT = 0.5
BET_SIZES = (0.33, 0.5, 0.66, 0.75, 1.0, 1.5)
RAISE_SIZES = (0.5, 0.75, 1.0)


class StreetProfile(NamedTuple):
    tree_count: int
    card_count: int
    stack_to_pot_bounds: tuple[float, float]
    max_bet_size_count: int
    cell_count_bounds: tuple[int, int]


PROFILES = {
    "river": StreetProfile(15, 5, (0.5, 8), 3, (25, 110)),
    "turn": StreetProfile(10, 4, (0.5, 5), 2, (25, 110)),
    "flop": StreetProfile(5, 3, (0.75, 2.5), 1, (25, 70)),
}


@dataclass(frozen=True)
class Tree:
    board: str
    oop_range: str
    ip_range: str
    pot: int
    stack: int
    bet_sizes: tuple[float, ...]
    raise_sizes: tuple[float, ...]


class Measurement(NamedTuple):
    seconds: float
    oop_ev: float
    memory_bytes: int


def generate_range(rng: random.Random, profile: StreetProfile) -> str:
    """Sample the strongest cells, omitting a tenth and giving a fifth a fractional weight."""
    cells = STARTING_HAND_ORDER.split()[: rng.randint(*profile.cell_count_bounds)]
    weights = rng.choices((0, 0.25, 0.5, 1), (1, 1, 1, 7), k=len(cells))
    return ",".join(
        f"{cell}:{weight}" for cell, weight in zip(cells, weights, strict=True) if weight
    )


def generate_tree(rng: random.Random, profile: StreetProfile) -> Tree:
    pot = rng.randint(40, 400)
    return Tree(
        "".join(rng.sample(DECK, profile.card_count)),
        generate_range(rng, profile),
        generate_range(rng, profile),
        pot,
        round(pot * rng.uniform(*profile.stack_to_pot_bounds)),
        tuple(sorted(rng.sample(BET_SIZES, rng.randint(1, profile.max_bet_size_count)))),
        (rng.choice(RAISE_SIZES),),
    )


def measure_solver(tree: Tree, target_pct: float) -> Measurement:
    """Time building and solving the tree. Parsing the ranges is excluded, as it is for the peer."""
    ranges = parse_range(tree.oop_range), parse_range(tree.ip_range)
    start = time.process_time()
    solution = solve(
        tree.board,
        *ranges,
        pot=tree.pot,
        stack=tree.stack,
        bet_sizes=tree.bet_sizes,
        raise_sizes=tree.raise_sizes,
        exploitability_pct=target_pct,
        thread_count=1,
    )
    seconds = time.process_time() - start
    if solution.exploitability_pct > target_pct:
        raise RuntimeError(f"{tree} stopped at {solution.exploitability_pct}%, above {target_pct}%")
    return Measurement(seconds, solution.oop_ev, solution.memory_bytes)


def measure_peer(program: Path, tree: Tree, target_pct: float) -> Measurement:
    sizes = [",".join(map(str, sizes)) for sizes in (tree.bet_sizes, tree.raise_sizes)]
    arguments = tree.board, tree.oop_range, tree.ip_range, tree.pot, tree.stack, *sizes, target_pct
    result = json.loads(subprocess.check_output([program, *map(str, arguments)]))
    return Measurement(*(result[name] for name in Measurement._fields))


def measure_street(street: str, seed: int, target_pct: float, peer: Path | None) -> Iterator[Row]:
    """Yield the summed time of one street's trees, then the comparisons with `peer`."""
    measure_solver(generate_tree(random.Random(0), PROFILES["river"]), 1.0)  # loads compiled code
    rng = random.Random(f"{seed} {street}")
    trees = [generate_tree(rng, PROFILES[street]) for _ in range(PROFILES[street].tree_count)]
    results = [measure_solver(tree, target_pct) for tree in trees]
    seconds = sum(result.seconds for result in results)
    work = f"Solve {len(trees)} {street} trees to {target_pct}% on one core"
    if peer is None:
        yield Row(work, f"{seconds:.3g} s")
        return

    pairs = [
        (result, measure_peer(peer, tree, target_pct))
        for tree, result in zip(trees, results, strict=True)
    ]
    peer_seconds = sum(peer_result.seconds for _, peer_result in pairs)
    yield Row(work, f"{seconds:.3g} s", f"{peer_seconds:.3g} s", f"{seconds / peer_seconds:.2f}")
    size, peer_size = max(
        ((result.memory_bytes, peer_result.memory_bytes) for result, peer_result in pairs),
        key=lambda sizes: sizes[0] / sizes[1],
    )
    sizes = f"{size / 1e6:.3g} MB", f"{peer_size / 1e6:.3g} MB"
    yield Row("Arrays of the tree with the highest ratio", *sizes, f"{size / peer_size:.2f}")
    difference = max(
        abs(result.oop_ev - peer_result.oop_ev) / tree.pot
        for tree, (result, peer_result) in zip(trees, pairs, strict=True)
    )
    yield Row("Largest difference in `oop_ev`", f"{difference:.3%} of the pot")


def run_benchmark(scratch_directory: Path) -> Iterator[Row]:
    for street in PROFILES:
        yield from measure_street(street, DEFAULT_SEED, DEFAULT_TARGET_PCT, peer=None)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--seed", type=int, default=DEFAULT_SEED)
    parser.add_argument(
        "--target", type=float, default=DEFAULT_TARGET_PCT, help="exploitability, in %% of the pot"
    )
    parser.add_argument("--street", choices=PROFILES, action="append", help="default: all")
    parser.add_argument("--peer", type=Path, metavar="PROGRAM")
    arguments = parser.parse_args()

    print("| Work | Measured | Peer | Ratio |\n|---|--:|--:|--:|")
    for street in arguments.street or PROFILES:
        for row in measure_street(street, arguments.seed, arguments.target, arguments.peer):
            print("|", " | ".join(row[:4]), "|", flush=True)


if __name__ == "__main__":
    main()
