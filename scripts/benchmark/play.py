"""Time `play` against a driver that only clicks Check/Call."""

import shutil
import sys
from pathlib import Path
from statistics import median

import timing

from pokerbot.journal.reader import read_run

DRIVER_SCRIPT = Path(__file__).with_name("driver.py")
SHORT_RUN_COUNT = 15
LONG_RUN_HAND_COUNT = 300


def measure_play(output_directory, hand_count, *options):
    """Return the measurement of a `play` command, and its decision count."""
    shutil.rmtree(output_directory, ignore_errors=True)
    measurement = timing.measure_command(
        timing.POKERBOT, "play", "--hands", hand_count, "--out", output_directory, *options
    )
    return measurement, sum(1 for _ in read_run(output_directory).iter_decisions())


def measure_driver(hand_count, player_count):
    return timing.measure_command(sys.executable, DRIVER_SCRIPT, hand_count, player_count)


def run_benchmark(scratch_directory):
    output_directory = scratch_directory / "run"
    (calling_config := scratch_directory / "calling.toml").write_text("call_at = 0\nraise_at = 100")
    measure_play(output_directory, 1)  # fills the compilation cache
    pairs = [
        (measure_play(output_directory, 15)[0].seconds, measure_driver(15, 2).seconds)
        for _ in range(SHORT_RUN_COUNT)
    ]
    play_seconds, driver_seconds = map(median, zip(*pairs, strict=True))
    yield timing.Row(
        "`play --hands 15`, command to exit",
        f"{play_seconds:.2f} s",
        f"driver: {driver_seconds:.2f} s",
        f"{play_seconds / driver_seconds:.2f}",
        "≤ 1.1",
    )
    for player_count in (2, 10):
        baseline = measure_driver(LONG_RUN_HAND_COUNT, player_count)
        driver_milliseconds = 1e3 * baseline.seconds / int(baseline.output)
        for suffix, options in (("", ()), (", always calling", ("--config", calling_config))):
            measurement, decision_count = measure_play(
                output_directory, LONG_RUN_HAND_COUNT, "--players", player_count, *options
            )
            play_milliseconds = 1e3 * measurement.seconds / decision_count
            yield timing.Row(
                f"`play`, {LONG_RUN_HAND_COUNT:,} hands, {player_count} players{suffix}",
                f"{play_milliseconds:.1f} ms a decision",
                f"driver: {driver_milliseconds:.1f} ms",
                f"{play_milliseconds / driver_milliseconds:.2f}",
                "≤ 1.5",
            )
    yield timing.Row("Peak memory of that run", f"{measurement.megabytes:.0f} MB", target="< 400")
