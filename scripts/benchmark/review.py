"""The computation of the coach's advice, and `review` of 200 simulated hands."""

import itertools
import time

import numpy as np
import timing
from msgspec.structs import replace
from timing import Row

from pokerbot.cli.advice import iter_advice_lines
from pokerbot.equity import estimate_equity
from pokerbot.journal.reader import read_run
from pokerbot.journal.schema import JOURNAL_FILENAME, RunStart
from pokerbot.journal.spots import iter_spots
from pokerbot.poker import BlindSchedule
from pokerbot.simulator.game import SimulatedGame
from pokerbot.strategy import load_strategy
from pokerbot.strategy.balanced import balanced
from pokerbot.util.jsonl import encode_line

PLAYER_COUNT = 6


def write_run(directory, hand_count, seed):
    """Simulate `pot-odds`, which sees many flops, and write a journal of `hand_count` hands."""
    strategy, blinds = load_strategy("pot-odds"), BlindSchedule(10, 8, PLAYER_COUNT * 5000)

    def iter_played_hands():
        for number in itertools.count(1):
            game = SimulatedGame(strategy, PLAYER_COUNT, 5000, blinds, seed=seed, number=number)
            game.play()
            yield from (hand for hand in game.records if hand.turns)

    hands = itertools.islice(iter_played_hands(), hand_count)
    start = RunStart(
        version="",
        started="2000-01-01",
        source="simulated",
        seed=seed,
        strategy="",
        settings={"strategy": "pot-odds", "deals": 0},
    )
    entries = [start, *(replace(hand, number=number) for number, hand in enumerate(hands, 1))]
    directory.mkdir()
    (directory / JOURNAL_FILENAME).write_bytes(b"".join(map(encode_line, entries)))
    return directory


def time_advice(directory):
    """Return the seconds from each spot to its formatted advice. No analysis is cached."""
    durations = []
    for _, _, spot in iter_spots(read_run(directory)):
        start_time = time.perf_counter()
        estimate_equity(spot.hole, spot.board, len(spot.opponents), seed=spot.seed)
        list(iter_advice_lines(spot, balanced(spot), "balanced"))
        durations.append(time.perf_counter() - start_time)
    return durations


def run_benchmark(directory):
    small_run, large_run = (
        write_run(directory / f"run-{count}", count, count) for count in (10, 200)
    )
    time_advice(small_run)  # loads the compiled code, as `coach` does at start-up
    durations = 1e3 * np.array(time_advice(large_run))
    yield Row(
        f"`coach`, computing the advice, {len(durations)} decisions, {PLAYER_COUNT} players",
        f"median {np.median(durations):.0f} ms, 99th percentile {np.percentile(durations, 99):.0f}",
        target="≤ 500 ms",
    )
    for hand_count, run, target in (10, small_run, ""), (200, large_run, "≤ 30 s"):
        result = timing.measure_command(
            timing.POKERBOT, "review", run, "--out", directory / "review"
        )
        yield Row(
            f"`review`, {hand_count} hands, command to exit",
            f"{result.seconds:.1f} s, {result.megabytes:.0f} MB",
            target=target,
        )
