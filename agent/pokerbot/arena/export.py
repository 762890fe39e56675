"""Export of each series' lost games and won games as two ordinary runs."""

import copy
import re
import tempfile
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from importlib.metadata import version
from itertools import count
from pathlib import Path

import msgspec

from pokerbot.arena.journal import ArenaJournal
from pokerbot.arena.series import Series
from pokerbot.arena.summary import describe_opponents
from pokerbot.journal.derived_files import write_derived_file
from pokerbot.journal.run_directory import check_overwrite_allowed
from pokerbot.journal.schema import JOURNAL_FILENAME, GameOver, HandRecord, RunEnd, RunStart
from pokerbot.reports.descriptions import ARENA_MARKER
from pokerbot.reports.results import write_results
from pokerbot.settings import load_settings
from pokerbot.util.jsonl import encode_line

_RUNS_DIRECTORY_NAME = "runs"
_MAX_STEM_BYTES = 100


@dataclass(frozen=True)
class ExportedRun:
    series: Series
    relative_directory: Path
    """Relative to the arena's directory."""
    title: str
    game_indexes: list[int]
    """Indexes into the series' arrays. In the run, a game's number is its index plus 1."""


def export_games(
    journal: ArenaJournal,
    selected_series: Collection[Series],
    on_message: Callable[[str], object],
) -> list[ExportedRun]:
    """Write the runs of `selected_series`."""
    runs = {key: run for key, run in _plan_runs(journal) if run.series in selected_series}
    with tempfile.TemporaryDirectory(prefix="pokerbot-") as temporary_directory:
        drafts = {key: Path(temporary_directory, str(index)) for index, key in enumerate(runs)}
        for key, run in runs.items():
            _append_entries(drafts[key], [build_run_start(journal, run.series, run.title)])
        hand_numbers = {key: count(1) for key in runs}
        for series, index, hands in journal.iter_recorded_games(selected_series):
            position = series.finishing_positions[index]
            key = series, position == 1
            entries = renumber_hands(hands, index + 1, hand_numbers[key])
            _append_entries(drafts[key], [*entries, GameOver(game=index + 1, place=position)])
        for key, run in runs.items():
            _append_entries(drafts[key], [RunEnd(cause=None)])
            _write_run(journal.path.parent / run.relative_directory, drafts[key], on_message)
    return list(runs.values())


def build_run_start(journal: ArenaJournal, series: Series, title: str) -> RunStart:
    start, name = series.start, series.start.strategy
    if name == "threshold" and not start.thresholds:  # release 0.1.0 stored only a digest
        name += ", at unknown thresholds"
    table_settings = msgspec.structs.asdict(start.table)
    del table_settings["seed"], table_settings["opponents"]
    settings = load_settings(None, **{"strategy": name, **table_settings, **start.thresholds})
    modification_time = datetime.fromtimestamp(journal.path.stat().st_mtime).astimezone()
    return RunStart(
        version=version("pokerbot"),
        started=start.started or modification_time.isoformat(timespec="seconds"),
        source="simulated" if start.table.is_simulated else "private",
        seed=start.table.seed or 0,
        strategy=f"{ARENA_MARKER} {title}, against {describe_opponents(start.table)}.",
        settings=msgspec.structs.asdict(settings),
    )


def renumber_hands(
    hands: Iterable[HandRecord], game_number: int, hand_numbers: Iterator[int]
) -> list[HandRecord]:
    """Return `hands` in game `game_number`, each played one with the next of `hand_numbers`."""
    return [
        copy.replace(
            hand, game=game_number, number=next(hand_numbers) if hand.status == "played" else None
        )
        for hand in hands
    ]


def _plan_runs(journal: ArenaJournal) -> Iterator[tuple[tuple[Series, bool], ExportedRun]]:
    """Yield every series' runs, keyed by the series and by whether the run's games were won."""
    used_stems = set()
    for series, name in journal.get_series_names().items():
        stem = (
            re.sub(r"\W+", "-", name).strip("-").encode()[:_MAX_STEM_BYTES].decode(errors="ignore")
        )
        while stem in used_stems:
            stem += "_"
        used_stems.add(stem)
        positions, win_count = series.finishing_positions, series.finishing_positions.count(1)
        for outcome, is_win in ("lost", False), ("won", True):
            indexes = [
                index for index in series.recorded_indexes if (positions[index] == 1) == is_win
            ]
            directory = Path(_RUNS_DIRECTORY_NAME, f"{stem}-{outcome}")
            # An existing directory is rewritten even if empty: it holds an earlier series' games.
            if indexes or (journal.path.parent / directory).exists():
                total = win_count if is_win else series.game_count - win_count
                scope = " in simulation" * series.start.table.is_simulated
                title = f"Games that {name} {outcome}{scope} ({len(indexes):,} of {total:,})"
                yield (series, is_win), ExportedRun(series, directory, title, indexes)


def _append_entries(file: Path, entries: Iterable[object]) -> None:
    with file.open("ab") as stream:
        stream.writelines(map(encode_line, entries))


def _write_run(directory: Path, draft: Path, on_message: Callable[[str], object]) -> None:
    file = directory / JOURNAL_FILENAME
    check_overwrite_allowed(file, ARENA_MARKER)
    directory.mkdir(parents=True, exist_ok=True)
    with draft.open("rb") as lines:
        write_derived_file(file, lines, on_message)
    write_results(directory, on_message)
