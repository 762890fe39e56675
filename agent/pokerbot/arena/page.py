"""Rendering of `arena.html`."""

from collections.abc import Callable, Sequence
from pathlib import Path

from pokerbot.arena import summary
from pokerbot.arena.export import ExportedRun
from pokerbot.arena.standings import Ranking
from pokerbot.journal.derived_files import write_derived_file
from pokerbot.journal.run_directory import check_overwrite_allowed
from pokerbot.reports import html
from pokerbot.reports.html import charts

PAGE_FILENAME = "arena.html"
_PAGE_MARKER = "<title>Arena at a table of "


def check_page_overwrite_allowed(directory: Path) -> None:
    check_overwrite_allowed(directory / PAGE_FILENAME, _PAGE_MARKER)


def write_page(
    directory: Path,
    rankings: Sequence[Ranking],
    runs: Sequence[ExportedRun],
    on_message: Callable[[str], object],
) -> Path:
    """Write the page, with a section for each ranking and links to `runs`, and return its path."""
    player_counts = sorted({ranking.table.players for ranking in rankings})
    content = html.render_page(
        "arena.html",
        player_counts=" and ".join(map(str, player_counts)),
        is_simulated=rankings[0].table.is_simulated,
        sections=[_build_section(ranking, runs) for ranking in rankings],
    )
    check_page_overwrite_allowed(directory)
    write_derived_file(directory / PAGE_FILENAME, content, on_message)
    return directory / PAGE_FILENAME


def _build_section(ranking: Ranking, runs: Sequence[ExportedRun]) -> dict[str, object]:
    ranked = summary.rank_standings(ranking.standings)
    standings = [standing for _, standing in ranked]
    names = [standing.strategy for standing in standings]
    return {
        "title": summary.describe_table(ranking.table),
        "rows": [(rank, standing, summary.format_cells(standing)) for rank, standing in ranked],
        "warnings": list(summary.iter_warnings(ranking)),
        "conclusions": list(summary.iter_conclusions(ranking)),
        "notes": summary.list_notes(ranking),
        "runs": [run for run in runs if run.series in ranking.series and run.game_indexes],
        "win_rate_chart": charts.render_bar_chart(
            [*names, "fair share"],
            [*(100 * standing.win_rate for standing in standings), 100 / ranking.table.players],
            [*((100 * row.win_rate_ci.low, 100 * row.win_rate_ci.high) for row in standings), None],
            limits=(0, 100),
        ),
        "profit_chart": charts.render_bar_chart(
            names,
            [standing.bb_per_100 for standing in standings],
            [standing.bb_per_100_ci for standing in standings],
        ),
    }
