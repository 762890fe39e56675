"""`solve`, `analyze`, `decide` and `load_games` on small and large inputs, by each interface."""

import time
from functools import partial

import timing
from timing import Row

from pokerbot import api
from pokerbot.poker import BlindSchedule
from pokerbot.simulator.game import SimulatedGame
from pokerbot.strategy import load_strategy

SOLVER_INPUTS = {"river": ("Jc8d5h2sKd", 900), "turn": ("Jc8d5h2s", 900), "flop": ("Jc8d5h", 300)}
"""By street: the board and the stack."""
RANGES, POT = ("25%", "30%"), 200
SPOT_COUNT = 100


def iter_solver_rows():
    timing.measure_pokerbot("solve", "AcKd7h4s2c", *RANGES, "--pot", POT, "--stack", POT)
    api.solve("AcKd7h4s2c", *RANGES, pot=POT, stack=POT)  # loads the compiled code
    for street, (board, stack) in SOLVER_INPUTS.items():
        solve = partial(api.solve, board, *RANGES, pot=POT, stack=stack)
        seconds, single_thread_seconds = (
            timing.measure_call(function, runs=1)
            for function in (solve, partial(solve, thread_count=1))
        )
        yield Row(
            f"`api.solve`, {street}, all cores",
            f"{seconds:.3g} s",
            f"one core: {single_thread_seconds:.3g} s",
            f"{seconds / single_thread_seconds:.2f}",
        )
        command_seconds = timing.measure_pokerbot(
            "solve", board, *RANGES, "--pot", POT, "--stack", stack
        )
        yield Row(f"`solve`, {street}, command to exit", f"{command_seconds:.2f} s")


def collect_spots(player_count, seed):
    """Return `SPOT_COUNT` spots of a loose player's simulated games."""
    spots, strategy = [], load_strategy("calling-station")

    def record_spot(spot):
        _ = spot.equity, spot.past  # the simulator computes these on first use
        spots.append(spot)
        return strategy(spot)

    blinds, number = BlindSchedule(10, 8, 5000 * player_count), 0
    while len(spots) < SPOT_COUNT:
        number += 1
        SimulatedGame(record_spot, player_count, 5000, blinds, seed=seed, number=number).play()
    return spots[:SPOT_COUNT]


def iter_analysis_rows():
    for spot in collect_spots(2, seed=0):  # loads the compiled code
        api.analyze(spot)
    for player_count in (2, 10):
        for seed, function in enumerate((api.analyze, api.decide), 1):  # analyses are cached
            spots, start_time = collect_spots(player_count, seed), time.perf_counter()
            for spot in spots:
                function(spot)
            milliseconds = 1e3 * (time.perf_counter() - start_time) / len(spots)
            name = "analyze" if function is api.analyze else "decide"
            yield Row(f"`api.{name}`, {player_count} players", f"mean {milliseconds:.1f} ms")


def iter_arena_rows(directory):
    for game_count in (100, 20_000):
        output_directory = directory / str(game_count)
        options = {"games": game_count, "simulate": True, "out": output_directory}
        for name, function in (
            ("arena", partial(api.arena, "all-in", opponents=["tight-passive"], **options)),
            ("load_games", partial(api.load_games, output_directory)),
        ):
            seconds = timing.measure_call(function, runs=1)
            yield Row(f"`api.{name}`, {game_count:,} games of `all-in`", f"{seconds:.2f} s")


def run_benchmark(scratch_directory):
    yield from iter_solver_rows()
    yield from iter_analysis_rows()
    yield from iter_arena_rows(scratch_directory)
