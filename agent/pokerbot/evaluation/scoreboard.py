"""The scoreboard's statistics: Wilson intervals of rates, and bootstrap intervals of means."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean, median

from pokerbot.evaluation.results import (
    AnswerRecord,
    PairedDifference,
    Results,
    ScoreboardRow,
    group_by_player,
)
from pokerbot.llm.audit_log import Call
from pokerbot.llm.messages import Outcome
from pokerbot.util import stats


def compute_row(
    answers: Sequence[AnswerRecord],
    baseline_answers: Sequence[AnswerRecord],
    calls: Sequence[Call] = (),
    *,
    include_unscored: bool = False,
) -> ScoreboardRow:
    """Return the row of one player's `answers`, at least one of which must be scored.

    `calls` are a model's calls, which give its latency and token counts.
    """
    scored_answers = [answer for answer in answers if answer.scored or include_unscored]
    hand_count = len(scored_answers)
    valid_count = sum(bool(answer.valid) for answer in scored_answers)
    optimal_count = sum(bool(answer.optimal) for answer in scored_answers)
    claim_count = sum(bool(answer.claim_right) for answer in scored_answers)
    claim_errors = [abs(answer.claim_error or 0) for answer in scored_answers if answer.valid]
    gaps = [answer.gap or 0 for answer in scored_answers]
    outcome_counts = Counter(answer.outcome for answer in answers)
    replies = [call.reply for call in calls if call.reply.outcome is not Outcome.FAILED]
    latencies = [reply.latency_s for reply in replies if reply.latency_s is not None]
    return ScoreboardRow(
        player=answers[0].player,
        mocked=any(call.mocked for call in calls),
        hands=hand_count,
        valid=valid_count,
        valid_ci=stats.compute_wilson_interval(valid_count, hand_count),
        optimal=optimal_count,
        optimal_ci=stats.compute_wilson_interval(optimal_count, hand_count),
        mean_gap=fmean(gaps),
        mean_gap_ci=stats.bootstrap_mean(gaps),
        mean_score=fmean(answer.score or 0 for answer in scored_answers),
        claims_right=claim_count,
        claims_right_ci=(
            stats.compute_wilson_interval(claim_count, valid_count) if valid_count else None
        ),
        mean_claim_error=fmean(claim_errors) if claim_errors else None,
        versus=_compute_difference(scored_answers, baseline_answers),
        outcomes={outcome: outcome_counts[outcome] for outcome in Outcome},
        failed=outcome_counts[Outcome.FAILED],
        median_latency_s=median(latencies) if latencies else None,
        input_tokens=sum(reply.input_tokens or 0 for reply in replies),
        output_tokens=sum(reply.output_tokens or 0 for reply in replies),
        recovered=sum(answer.recovered for answer in answers),
    )


def get_displayed_rows(results: Results) -> list[ScoreboardRow]:
    """Return the scoreboard, with the default baseline's row added if it was not named."""
    named_players = {*results.models, *(row.player for row in results.scoreboard)}
    if results.baseline in named_players:
        return results.scoreboard
    answers = group_by_player(results.answers)[results.baseline]
    return [*results.scoreboard, compute_row(answers, answers)]


def _compute_difference(
    answers: Sequence[AnswerRecord], baseline_answers: Sequence[AnswerRecord]
) -> PairedDifference | None:
    """Compare on the hands where both have a score. `baseline_answers` covers every hand."""
    baseline = baseline_answers[0].player
    score_pairs = [
        (answer.score or 0, baseline_score)
        for answer in answers
        if (baseline_score := baseline_answers[answer.hand - 1].score) is not None
    ]
    if answers[0].player == baseline or not score_pairs:
        return None
    differences = [score - baseline_score for score, baseline_score in score_pairs]
    return PairedDifference(
        baseline,
        fmean(differences),
        stats.bootstrap_paired_difference(*zip(*score_pairs, strict=True)),
        ahead=sum(difference > 0 for difference in differences),
        behind=sum(difference < 0 for difference in differences),
    )
