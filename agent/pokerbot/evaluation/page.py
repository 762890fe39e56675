"""An evaluation's page: the scoreboard, and every hand as data for `evaluation.js`."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from pokerbot.evaluation import formatting
from pokerbot.evaluation.results import AnswerRecord, Results, ScoreboardRow, group_by_player
from pokerbot.evaluation.scoreboard import get_displayed_rows
from pokerbot.evaluation.tasks import Problem, Task
from pokerbot.reports import html
from pokerbot.reports.html import charts

_MAX_REPLY_LENGTH = 2000
_FILTER_LABELS = frozendict(
    all="All hands",
    missed="Missed",
    invalid="Invalid",
    claim="Wrong claim",
    ahead="Ahead of the baseline",
    behind="Behind the baseline",
    recovered="Recovered",
    failed="Failed call",
)


def render_evaluation(results: Results, task: Task[Any, Any], problems: Sequence[Problem]) -> str:
    rows = get_displayed_rows(results)
    labels = [formatting.format_player(row) for row in rows]
    optimal_percents = [100 * row.optimal / row.hands for row in rows]
    optimal_intervals = [(100 * row.optimal_ci.low, 100 * row.optimal_ci.high) for row in rows]
    gaps, gap_intervals = [row.mean_gap for row in rows], [row.mean_gap_ci for row in rows]
    answers_by_player = group_by_player(results.answers)
    return html.render_page(
        "evaluation.html",
        results=results,
        task=task,
        scoreboard=[(row, formatting.format_cells(row), _build_links(row)) for row in rows],
        legend=formatting.format_legend(results),
        notes=list(formatting.iter_model_notes(results)),
        optimal_chart=rows
        and charts.render_bar_chart(labels, optimal_percents, optimal_intervals, limits=(0, 100)),
        gap_chart=rows and charts.render_bar_chart(labels, gaps, gap_intervals),
        filters=_FILTER_LABELS,
        players=[name for name in answers_by_player if name != "exact"],
        hands=list(_encode_hands(task, problems, answers_by_player, results.baseline)),
        script=html.load_script("evaluation.js"),
    )


def _build_links(row: ScoreboardRow) -> dict[str, tuple[dict[str, str], str]]:
    """Return, by column heading, the query that lists the counted hands, and the link's text."""
    if row.player == "exact" and (versus := row.versus) and versus.ahead:
        return {"Ahead": ({"player": versus.baseline, "show": "missed"}, f"{versus.ahead:,}")}
    counts = {
        "Valid": ("invalid", row.hands - row.valid, "invalid"),
        "Optimal": ("missed", row.hands - row.optimal, "missed"),
        "Claim right": ("claim", row.valid - row.claims_right, "wrong"),
        "Ahead": ("ahead", row.versus and row.versus.ahead, ""),
        "Behind": ("behind", row.versus and row.versus.behind, ""),
    }
    return {
        heading: ({"player": row.player, "show": filter_name}, f"{count:,} {suffix}".strip())
        for heading, (filter_name, count, suffix) in counts.items()
        if count
    }


def _encode_hands(
    task: Task[Any, Any],
    problems: Sequence[Problem],
    answers_by_player: Mapping[str, Sequence[AnswerRecord]],
    baseline: str,
) -> Iterator[list[Any]]:
    """Yield each hand as an array, since objects would double the page's size."""
    for index, problem in enumerate(problems):
        optimal_answers = task.get_optimal_answers(problem)
        baseline_score = answers_by_player[baseline][index].score
        yield [
            problem.seed,
            list(problem.display_fields.items()),
            [task.get_display_answer(str(answer)) for answer in optimal_answers],
            _format_number(optimal_answers[0].claim, 1),
            _format_number(task.compute_score(problem, optimal_answers[0]), 3),
            answers_by_player["exact"][index].scored,
            [
                _encode_answer(task, answers[index], baseline_score)
                for name, answers in answers_by_player.items()
                if name != "exact"
            ],
        ]


def _encode_answer(
    task: Task[Any, Any], record: AnswerRecord, baseline_score: float | None
) -> list[Any]:
    if record.score is None:
        filter_names, errors = ["failed"], [record.error or "not sent: calls had stopped"]
    else:
        difference = 0 if baseline_score is None else record.score - baseline_score
        filter_matches = {
            "missed": not record.optimal,
            "invalid": not record.valid,
            "claim": record.claim_right is False,
            "ahead": difference > 0,
            "behind": difference < 0,
            "recovered": record.recovered,
        }
        filter_names = [name for name, is_match in filter_matches.items() if is_match]
        errors = list(record.faults or ())
    reply_text, gap = record.reply or "", record.gap or 0
    if len(reply_text) > _MAX_REPLY_LENGTH:
        reply_text = f"{reply_text[:_MAX_REPLY_LENGTH]}… (the rest is in answers.csv)"
    return [
        filter_names,
        None if record.answer is None else task.get_display_answer(record.answer),
        _format_number(record.claim, 1),
        _format_number(record.score, 3),
        float(f"{gap:.3g}" if gap < 1 else f"{gap:.2f}"),
        errors and [record.outcome.value if record.answer is None else "invalid", *errors],
        record.call and [record.call, record.label, reply_text, record.decision, record.note],
    ]


def _format_number(value: float | None, decimal_places: int) -> str | None:
    return None if value is None else f"{round(value, decimal_places) + 0:g}"
