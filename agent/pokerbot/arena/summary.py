"""The text of a ranking: table cells, verdicts, warnings and notes, and the terminal's layout."""

import copy
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from pokerbot.arena.journal import USABLE_OUTCOME
from pokerbot.arena.schema import POKERTH_OPPONENT, TableConfig
from pokerbot.arena.standings import Difference, Ranking, Standing, estimate_required_games
from pokerbot.util.escaping import escape_terminal
from pokerbot.util.stats import Interval

MAX_GAME_COUNT = 10**6
_INTERVAL_NOTE = "Ranges are 95% intervals. BB/100 is big blinds won per 100 hands."
_TIE_NEXT_STEP = "Four times as many games would halve that interval."
_PAIRING_NOTE = "All strategies were dealt the same cards, and differences are paired by game."


class Conclusion(NamedTuple):
    sentence: str
    figures: str
    next_step: str = ""


def format_ranking(ranking: Ranking) -> str:
    """Return the terminal output: a row per strategy, then the conclusions and notes."""
    ranked = rank_standings(ranking.standings)
    rows = [["#", "Strategy", *format_cells(ranked[0][1])]]
    for rank, standing in ranked:
        name = escape_terminal(standing.strategy) + " (!)" * bool(standing.unusable_answers)
        rows.append([rank, name, *format_cells(standing).values()])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    table_lines = [
        "  ".join(
            cell.ljust(width) if index == 1 else cell.rjust(width)
            for index, (cell, width) in enumerate(zip(row, widths, strict=True))
        )
        for row in rows
    ]
    conclusion_lines = [
        "  " * bool(index) + line
        for conclusion in iter_conclusions(ranking)
        for index, line in enumerate(conclusion)
        if line
    ]
    warning_lines = [f"Warning: {warning}" for warning in iter_warnings(ranking)]
    title_lines = describe_table(ranking.table).rsplit("\n", 1)
    sections = title_lines, table_lines, warning_lines, conclusion_lines, list_notes(ranking)
    return "\n\n".join("\n".join(map(escape_terminal, lines)) for lines in sections if lines)


def describe_table(table: TableConfig) -> str:
    mode = f"Simulated with seed {table.seed}" if table.is_simulated else "Real games"
    return (
        f"{mode} against {describe_opponents(table)}.\n{table.players} players,"
        f" ${table.start_cash:,}, small blind {table.small_blind:,} doubling every"
        f" {table.double_blinds_every:,} hands."
    )


def describe_opponents(table: TableConfig) -> str:
    pokerth = "the model of PokerTH's players" if table.is_simulated else "PokerTH's players"
    return " and ".join(pokerth if name == POKERTH_OPPONENT else name for name in table.opponents)


def rank_standings(standings: Sequence[Standing]) -> list[tuple[str, Standing]]:
    """Sort by win rate, then by mean finishing position. Ties share a rank; "-" is unranked."""

    def get_sort_key(standing: Standing) -> tuple[bool, float, float]:
        return not standing.is_ranked, -standing.win_rate, standing.mean_place

    keys = sorted(map(get_sort_key, standings))
    return [
        (str(keys.index(get_sort_key(standing)) + 1) if standing.is_ranked else "-", standing)
        for standing in sorted(standings, key=get_sort_key)
    ]


def format_cells(standing: Standing) -> dict[str, str]:
    """Return a standing's table cells by column heading."""
    return {
        "Won": f"{standing.wins:,} of {standing.games:,}",
        "Win rate": _format_estimate(standing.win_rate, standing.win_rate_ci, ".1%"),
        "Mean place": f"{standing.mean_place:.2f}",
        "BB/100": _format_estimate(standing.bb_per_100, standing.bb_per_100_ci, "+z,.0f"),
        "Hands": f"{standing.hands:,}",
    }


def iter_conclusions(ranking: Ranking) -> Iterator[Conclusion]:
    """Compare the leader with each other series, and the series of one strategy with each other."""
    standings = [
        standing for _, standing in rank_standings(ranking.standings) if standing.is_ranked
    ]
    if len(standings) == 1:
        yield _compare_with_fair_share(standings[0])
    strategy_names = {
        standing.strategy: series.start.strategy
        for standing, series in zip(ranking.standings, ranking.series, strict=True)
    }
    for first, second in combinations(standings, 2):
        is_same_strategy = strategy_names[first.strategy] == strategy_names[second.strategy]
        if first is standings[0] or is_same_strategy:
            has_earlier_series = any(
                standing.strategy != strategy_names[standing.strategy]
                for standing in (first, second)
            )
            yield _compare_standings(first, second, is_resumable=not has_earlier_series)


def iter_warnings(ranking: Ranking) -> Iterator[str]:
    for standing in ranking.standings:
        name = standing.strategy
        if standing.unusable_answers:
            consequence = "" if standing.is_ranked else " It is not ranked."
            yield f"{name}: {_describe_answers(standing.answers)}{consequence}"
        if standing.unusable_opponent_answers:
            yield f"the opponents of {name}: {_describe_answers(standing.opponent_answers)}"
        for reason, count in standing.broke_off.items():
            yield f"{name}: {count:,} aborted, and excluded from all figures: {reason}."


def list_notes(ranking: Ranking) -> list[str]:
    notes = [f"A fair share is {1 / ranking.table.players:.1%}. {_INTERVAL_NOTE}"]
    if ranking.table.is_simulated and len(ranking.standings) > 1:
        notes.append(_PAIRING_NOTE)
    for standing, series in zip(ranking.standings, ranking.series, strict=True):
        if series.has_biased_sample:
            notes.append(describe_biased_sample(standing.strategy))
    return notes


def describe_biased_sample(name: str) -> str:
    return (
        f"The stored hands of {name} are a biased sample: an earlier release kept up to 100 wins"
        " and 100 losses. The standings and load_games cover every game."
    )


def _describe_answers(answers: Mapping[str, int]) -> str:
    unusable = {outcome: count for outcome, count in answers.items() if outcome != USABLE_OUTCOME}
    outcomes = ", ".join(f"{outcome} {count:,}" for outcome, count in unusable.items())
    return (
        f"{sum(unusable.values()):,} of {sum(answers.values()):,} answers were unusable"
        f" ({outcomes}), and were replaced by a check or a fold."
    )


def _compare_with_fair_share(standing: Standing) -> Conclusion:
    lead = standing.win_rate - standing.fair_share
    interval = Interval(*(bound - standing.fair_share for bound in standing.win_rate_ci))
    sentence = f"{standing.strategy} won {'more' if lead > 0 else 'less'} than its fair share"
    if not lead:
        sentence = f"{standing.strategy} won exactly its fair share."
    elif interval.low <= 0 <= interval.high:
        sentence += ", but that could be chance."
    else:
        sentence += ", and that is unlikely to be chance."
    required_count = estimate_required_games(lead, interval, standing.games)
    figures = f"Difference: {_format_points(lead, interval)}."
    next_step = _describe_next_step(required_count, "", True) if lead else _TIE_NEXT_STEP
    return Conclusion(sentence, figures, next_step)


def _compare_standings(first: Standing, second: Standing, *, is_resumable: bool) -> Conclusion:
    if not any(item.strategy == second.strategy for item in first.versus):
        first, second = second, first
    difference = next(item for item in first.versus if item.strategy == second.strategy)
    if difference.win_rate < 0:
        first, second, difference = second, first, _negate_difference(difference)
    leader, other = first.strategy, second.strategy
    scope = " in simulation" * difference.paired
    if not difference.win_rate:
        sentence = f"{leader} and {other} won equally often{scope}."
    elif difference.win_rate_ci.low > 0:
        sentence = f"{leader} is better than {other}{scope}: its lead is unlikely to be chance."
    else:
        sentence = f"{leader} won more often than {other}{scope}, but that could be chance."
    figures = (
        f"Difference: {_format_points(difference.win_rate, difference.win_rate_ci)},"
        f" {_format_estimate(difference.bb_per_100, difference.bb_per_100_ci, '+z,.0f')} BB/100."
    )
    next_step = _describe_next_step(difference.games_to_settle, " each", is_resumable)
    return Conclusion(sentence, figures, next_step if difference.win_rate else _TIE_NEXT_STEP)


def _describe_next_step(required_count: int | None, qualifier: str, is_resumable: bool) -> str:
    if required_count is None:
        return ""
    if required_count > MAX_GAME_COUNT:
        return f"A difference this small takes over {MAX_GAME_COUNT:,} games{qualifier} to settle."
    action = "rerun with --resume" if is_resumable else "play both versions with"
    return (
        f"If the difference is real, about {required_count:,} games{qualifier} would settle it:"
        f" {action} --games {required_count}."
    )


def _negate_difference(difference: Difference) -> Difference:
    win_rate_ci, bb_per_100_ci = difference.win_rate_ci, difference.bb_per_100_ci
    return copy.replace(
        difference,
        win_rate=-difference.win_rate,
        win_rate_ci=Interval(-win_rate_ci.high, -win_rate_ci.low),
        bb_per_100=-difference.bb_per_100,
        bb_per_100_ci=bb_per_100_ci and Interval(-bb_per_100_ci.high, -bb_per_100_ci.low),
    )


def _format_points(lead: float, interval: Interval) -> str:
    points_interval = Interval(100 * interval.low, 100 * interval.high)
    return f"{_format_estimate(100 * lead, points_interval, '+.1f')} points of win rate"


def _format_estimate(value: float, interval: Interval | None, spec: str) -> str:
    bounds = f"{interval.low:{spec}} to {interval.high:{spec}}" if interval else "no interval"
    return f"{value:{spec}} ({bounds})"
