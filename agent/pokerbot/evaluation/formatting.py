"""Formatting of the scoreboard for the terminal and the page, and of records as tables."""

import csv
import io
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from pokerbot.evaluation.results import Results, ScoreboardRow, group_by_player
from pokerbot.llm.messages import Outcome
from pokerbot.util.escaping import escape_csv_cell, escape_terminal
from pokerbot.util.stats import Interval


class Cell(NamedTuple):
    value: str = ""
    interval: str = ""


def format_player(row: ScoreboardRow) -> str:
    return f"{row.player} (mocked)" if row.mocked else row.player


def format_cells(row: ScoreboardRow) -> dict[str, Cell]:
    """Return the row's cells by column heading."""
    versus = row.versus
    return {
        "Valid": _format_rate(row.valid, row.hands, row.valid_ci),
        "Optimal": _format_rate(row.optimal, row.hands, row.optimal_ci),
        "Mean gap": _format_mean(row.mean_gap, row.mean_gap_ci, ""),
        "Claim right": _format_rate(row.claims_right, row.valid, row.claims_right_ci),
        "Over baseline": _format_mean(versus.mean, versus.ci, "+") if versus else Cell(),
        "Ahead": Cell(f"{versus.ahead:,}") if versus else Cell(),
        "Behind": Cell(f"{versus.behind:,}") if versus else Cell(),
    }


def _format_rate(count: int, total: int, interval: Interval | None) -> Cell:
    return Cell(f"{count:,}/{total:,}", _format_interval(interval, ".0%" if total < 200 else ".1%"))


def _format_mean(mean: float, interval: Interval | None, sign: str) -> Cell:
    """Format with enough decimal places that a small nonzero mean is not rounded to 0."""
    decimal_places = max(2, -math.floor(math.log10(abs(mean)))) if abs(mean) > 1e-9 else 2
    format_spec = f"{sign}.{decimal_places}f"
    return Cell(f"{mean:{format_spec}}", _format_interval(interval, format_spec))


def _format_interval(interval: Interval | None, format_spec: str) -> str:
    if interval is None:
        return "no interval"
    return f"{interval.low:{format_spec}} to {interval.high:{format_spec}}"


def format_legend(results: Results) -> list[str]:
    return [
        f"Gaps are in {results.unit}, and the baseline is {results.baseline}.",
        "Rates have Wilson 95% intervals. Means have nominal 95% bootstrap intervals,"
        " which are too narrow on few hands.",
    ]


def iter_model_notes(results: Results) -> Iterator[str]:
    """Yield the excluded hands, and each model's outcome counts and errors."""
    answers_by_player = group_by_player(results.answers)
    common_count = sum(answer.scored for answer in answers_by_player["exact"])
    if common_count < results.hands:
        yield (
            f"A reply is missing on {results.hands - common_count:,} of {results.hands:,} hands, so"
            f" the players are scored on the other {common_count:,}. Rerun the command to request"
            " the missing replies."
        )
    rows = {row.player: row for row in results.scoreboard}
    for name in results.models:
        error_suffix = f": {results.stopped[name]}." if name in results.stopped else "."
        if not (row := rows.get(name)):
            yield f"{name} is not scored{error_suffix}"
            continue
        unsent_count = sum(answer.call is None for answer in answers_by_player[name])
        counts = {outcome.value: row.outcomes[outcome] for outcome in Outcome}
        counts[Outcome.FAILED] -= unsent_count
        count_texts = [f"{label} {count:,}" for label, count in counts.items()]
        count_texts[0] += f" (recovered {row.recovered:,})"
        count_texts += [f"not sent {unsent_count:,}"] * bool(unsent_count)
        yield (
            f"{format_player(row)}: {', '.join(count_texts)}."
            f" Median latency {row.median_latency_s or 0:.2f} s;"
            f" {row.input_tokens:,} input and {row.output_tokens:,} output tokens."
        )
        if row.hands < common_count:
            yield (
                f"{name} is scored on only {row.hands:,} of the {common_count:,} hands, so its"
                f" row is not comparable with the others{error_suffix}"
            )
        if row.outcomes[Outcome.CUT_OFF]:
            yield f"{name} has replies that were cut off: raise --max-tokens, or lower --effort."


def format_scoreboard(results: Results, rows: Sequence[ScoreboardRow]) -> str:
    """Return the scoreboard as text, with each player's intervals on a second line."""
    records = [
        {"Player": label, **{heading: cell[index] for heading, cell in format_cells(row).items()}}
        for row in rows
        for index, label in enumerate([format_player(row), ""])
    ]
    notes = map(escape_terminal, [*format_legend(results), *iter_model_notes(results)])
    return "\n".join([format_table(records), "", *notes]).lstrip("\n")


def format_table(records: Sequence[Mapping[str, Any]]) -> str:
    """Return `records` as aligned columns under their keys, with control characters escaped."""
    if not records:
        return ""
    rows = [list(records[0]), *(list(record.values()) for record in records)]
    cells = [[escape_terminal(str(value)) for value in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths, strict=True)).rstrip() for row in cells)


def format_csv(records: Sequence[Mapping[str, Any]]) -> str:
    """Return one or more records as CSV, with spreadsheet formulas escaped."""
    writer = csv.writer(buffer := io.StringIO())
    writer.writerow(records[0])
    writer.writerows(map(escape_csv_cell, record.values()) for record in records)
    return buffer.getvalue()
