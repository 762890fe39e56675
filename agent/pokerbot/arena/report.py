"""Rebuilding of an arena's derived files from its journal."""

from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from pokerbot.arena.export import ExportedRun, export_games
from pokerbot.arena.journal import ArenaJournal
from pokerbot.arena.page import check_page_overwrite_allowed, write_page
from pokerbot.arena.series import Series
from pokerbot.arena.standings import Ranking, compute_ranking


def write_report(
    directory: Path, on_message: Callable[[str], object]
) -> tuple[list[Ranking], list[ExportedRun]]:
    """Write the page and the runs of every series. Return a ranking per table, and the runs."""
    check_page_overwrite_allowed(directory)
    journal = ArenaJournal(directory)
    names = journal.get_series_names()
    names_by_table: dict[object, dict[Series, str]] = defaultdict(dict)
    for series, name in names.items():
        names_by_table[series.comparison_key][series] = name
    rankings = list(map(compute_ranking, names_by_table.values()))
    runs = export_games(journal, names, on_message)
    write_page(directory, rankings, runs, on_message)
    return rankings, runs
