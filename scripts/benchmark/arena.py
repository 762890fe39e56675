"""The simulator's speed next to RLCard's, and the arena's throughput and peak memory."""

import itertools
import time
from collections import Counter

import rlcard
import timing
from rlcard.games.nolimitholdem import Action

from pokerbot.poker import BlindSchedule
from pokerbot.simulator.game import SimulatedGame
from pokerbot.strategy import load_strategy

JOB_COUNT = 2
SIMULATED_GAME_COUNT = 2000
MEMORY_GAME_COUNTS = 2000, 100_000
SLICE_COUNT, SLICE_SECONDS = 10, 0.2


def make_simulator_workload(strategy_name, opponent_name=None):
    """Return a function that plays one heads-up tournament, and returns its hand count."""
    strategy, numbers = load_strategy(strategy_name), itertools.count(1)
    options = {"opponents": [opponent_name and load_strategy(opponent_name)], "keep_records": False}
    blinds = BlindSchedule(10, 8, 10_000)

    def play_game():
        game = SimulatedGame(strategy, 2, 5000, blinds, seed=0, number=next(numbers), **options)
        game.play()
        return game.hand_count

    return play_game


def make_rlcard_workload():
    """Return a function that checks or calls one heads-up hand down, and returns 1."""
    environment = rlcard.make("no-limit-holdem", config={"seed": 0})

    def play_hand():
        environment.reset()
        while not environment.is_over():
            environment.step(Action.CHECK_CALL.value)
        environment.get_payoffs()
        return 1

    return play_hand


def measure_hand_rates(*workloads):
    """Return each workload's hands per second of CPU time, measured in alternating slices."""
    hand_counts, seconds = Counter(), Counter()
    for workload in workloads:
        for _ in range(10):  # load the compiled code of every street
            workload()
    for _, workload in itertools.product(range(SLICE_COUNT), workloads):
        start_time = time.process_time()
        while (elapsed := time.process_time() - start_time) < SLICE_SECONDS:
            hand_counts[workload] += workload()
        seconds[workload] += elapsed
    return [hand_counts[workload] / seconds[workload] for workload in workloads]


def run_arena(output_directory, game_count, *options):
    arguments = "--simulate", "--jobs", JOB_COUNT, "--games", game_count, "--out", output_directory
    return timing.measure_command(timing.POKERBOT, "arena", *arguments, *options)


def iter_simulator_rows():
    check_down_rate, rlcard_rate, pot_odds_rate = measure_hand_rates(
        make_simulator_workload("calling-station", "calling-station"),
        make_rlcard_workload(),
        make_simulator_workload("pot-odds"),
    )
    yield timing.Row(
        "Simulator, heads-up, both seats check or call, one core",
        f"{check_down_rate:,.0f} hands a second",
        f"RLCard: {rlcard_rate:,.0f}",
        f"{check_down_rate / rlcard_rate:.1f}",
        "≥ 2",
    )
    yield timing.Row(
        "Simulator, `pot-odds` against the PokerTH model, heads-up, one core",
        f"{pot_odds_rate:,.0f} hands a second",
    )


def run_benchmark(scratch_directory):
    yield from iter_simulator_rows()

    run_arena(scratch_directory / "warm-up", 2, "--strategy", "pot-odds")
    result = run_arena(scratch_directory / "speed", SIMULATED_GAME_COUNT, "--strategy", "pot-odds")
    yield timing.Row(
        f"`arena --simulate`, {SIMULATED_GAME_COUNT:,} games of `pot-odds` heads-up,"
        f" {JOB_COUNT} jobs, command to exit",
        f"{SIMULATED_GAME_COUNT / result.seconds:.0f} games a second",
    )

    options = "--strategy", "all-in", "--opponent", "calling-station"
    small, large = (
        run_arena(scratch_directory / str(game_count), game_count, *options)
        for game_count in MEMORY_GAME_COUNTS
    )
    yield timing.Row(
        f"Its peak memory in {MEMORY_GAME_COUNTS[1]:,} games of `all-in`",
        f"{large.megabytes:.0f} MB",
        f"{MEMORY_GAME_COUNTS[0]:,} games: {small.megabytes:.0f} MB",
        f"{large.megabytes / small.megabytes:.2f}",
        "flat",
    )
