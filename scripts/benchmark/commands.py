"""The commands that need no game, on small and large inputs from a fresh run."""

import shutil
import time
from itertools import cycle, islice
from statistics import median

import timing
from msgspec.structs import replace

from pokerbot import CONFIG_DIRECTORY
from pokerbot.journal.reader import read_run
from pokerbot.journal.schema import JOURNAL_FILENAME
from pokerbot.util.jsonl import encode_line
from pokerbot.vision import Reader, open_image


def make_row(work, seconds, target=""):
    return work, f"{seconds:.2f} s", "", "", target


def make_growth_row(work, small, large):
    return work, f"{large:.2f} s", f"a tenth of it: {small:.2f} s", f"{large / small:.1f}", "≤ 10"


def write_repeated_run(source, target, hand_count):
    """Write a run of `hand_count` hands by repeating those of `source`."""
    run = read_run(source)
    records = (
        replace(hand, number=n)
        for n, hand in enumerate(islice(cycle(run.iter_played_hands()), hand_count), 1)
    )
    target.mkdir()
    (target / JOURNAL_FILENAME).write_bytes(
        b"".join(map(encode_line, [run.start, *records, run.end]))
    )
    for number in range(5 * hand_count):
        (target / f"hand_{number}_spare.png").touch()
    shutil.copy(source / "final_table.png", target)
    return target


def measure_frame_milliseconds(files):
    reader, durations = Reader(), []
    for file in files:
        frame, start_time = open_image(file), time.perf_counter()
        reader.read(frame)
        durations.append(time.perf_counter() - start_time)
    return 1e3 * median(durations)


def run_benchmark(directory):
    yield make_row("`--help`", timing.measure_pokerbot("--help", runs=9), "≤ 0.15")
    uncompiled = directory / "uncompiled"  # code compiled beside the package would be found
    shutil.copytree(
        CONFIG_DIRECTORY.parent,
        uncompiled / "pokerbot",
        ignore=shutil.ignore_patterns("__pycache__"),
    )
    yield make_row(
        "`equity`, first run",
        timing.measure_pokerbot(
            "equity", "AhKh", PYTHONPATH=str(uncompiled), XDG_CACHE_HOME=str(uncompiled)
        ),
        "≤ 10",
    )
    yield make_row("`equity`, warm", timing.measure_pokerbot("equity", "AhKh", runs=9), "≤ 0.7")
    yield make_row(
        "`equity --deals 1000000000`", timing.measure_pokerbot("equity", "AhKh", "--deals", 10**9)
    )
    yield make_row(
        "`equity --exact`, preflop", timing.measure_pokerbot("equity", "AhKh", "--exact")
    )

    for players in (10, 2):
        run = directory / f"players{players}"
        timing.measure_pokerbot(
            "play", "--hands", 500 if players == 2 else 100, "--players", players, "--out", run
        )
        screenshots = sorted(run.glob("hand_*.png"), key=lambda file: file.stat().st_mtime_ns)
        yield (
            f"Reading a frame, {players} players",
            f"{measure_frame_milliseconds(screenshots[:200]):.1f} ms",
            "",
            "",
            "≤ 2",
        )
    yield make_row(
        "`read`, one screenshot", timing.measure_pokerbot("read", screenshots[0], runs=5)
    )
    (directory / "fifty").mkdir()
    for file in screenshots:
        if int(file.name.split("_")[1]) <= 50:
            (directory / "fifty" / file.name).hardlink_to(file)
    small, large = (
        timing.measure_pokerbot("replay", source, "--out", directory / "again")
        for source in (directory / "fifty", run)
    )
    yield make_growth_row("`replay`, 500 hands", small, large)
    yield "`replay`, screenshots a second", f"{len(screenshots) / large:.0f}", "", "", "≥ 100"
    runs = [
        write_repeated_run(run, directory / f"long{hand_count}", hand_count)
        for hand_count in (1000, 10_000)
    ]
    for name in ("report", "grade"):
        yield make_growth_row(
            f"`{name}`, 10,000 hands",
            *(timing.measure_pokerbot(name, long_run) for long_run in runs),
        )

    for task, players in (
        ("spots", "threshold pot-odds random"),
        ("partition", "exact greedy singletons"),
    ):
        options = ("--task", task, "--hands", 1000, "--out", directory / "eval")
        slowest = max(
            timing.measure_pokerbot("eval", *options, "--player", name) for name in players.split()
        )
        yield make_row(f"`eval --task {task}`, 1,000 hands, slowest player", slowest, "≤ 20")
