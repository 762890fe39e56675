"""The review of one or more runs: the loss rate, leaks, mistakes, and trends between sittings."""

import math
import warnings
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

lazy from scipy import stats

from pokerbot.analysis.leaks import (
    Attribution,
    Leak,
    attribute_decisions,
    find_leaks,
    measure_leak,
)
from pokerbot.analysis.reviewed_decision import ReviewedDecision, iter_reviewed_decisions
from pokerbot.journal.schema import Run
from pokerbot.util.progress import ProgressCallback, ignore_progress

_TREND_SIGNIFICANCE_LEVEL = 0.05


class Trend(StrEnum):
    """The change from the earlier half of the sittings to the later half."""

    SHRINKING = "shrinking"
    GROWING = "growing"
    UNCLEAR = "no clear change"


@dataclass(frozen=True, kw_only=True)
class Sitting:
    """The review of one run."""

    started: str
    hand_losses: tuple[float, ...]
    """The loss in big blinds of each hand that has an assessed decision."""
    leaks: tuple[Leak, ...]
    """This run's statistics for each of `Review.leaks`."""

    @property
    def loss_bb_per_100(self) -> float | None:
        return compute_loss_rate(sum(self.hand_losses), len(self.hand_losses))


@dataclass(frozen=True, kw_only=True)
class Review:
    attribution: Attribution
    """Every assessed decision, in order of play, with the leak type that it is an instance of."""
    unassessed_count: int
    """The decisions whose action or spot is unknown."""
    hand_count: int
    """The hands that have an assessed decision."""
    leaks: tuple[Leak, ...]
    sittings: tuple[Sitting, ...]

    @property
    def loss_bb_per_100(self) -> float | None:
        """The estimated loss in big blinds per 100 hands; None if no decision was assessed."""
        return compute_loss_rate(sum(d.loss_big_blinds for d in self.attribution), self.hand_count)

    @property
    def mistakes(self) -> list[ReviewedDecision]:
        """The mistakes, by descending loss in big blinds."""
        mistakes = (decision for decision in self.attribution if decision.assessment.is_mistake)
        return sorted(mistakes, key=lambda decision: -decision.loss_big_blinds)

    def get_leak(self, decision: ReviewedDecision) -> Leak | None:
        """Return the established leak that `decision` counts under."""
        leak_type = self.attribution[decision]
        return next((leak for leak in self.leaks if leak.leak_type is leak_type), None)

    def compute_loss_trend(self) -> Trend | None:
        """Compare the hands' losses by Welch's t-test. Return None for fewer than 2 sittings."""
        if not (halves := self._split_sittings()):
            return None
        earlier, later = ([loss for s in half for loss in s.hand_losses] for half in halves)
        with warnings.catch_warnings(action="ignore"):  # tiny or constant samples give NaN
            result = stats.ttest_ind(later, earlier, equal_var=False)
        return _classify_trend(result.statistic, result.pvalue)

    def compute_leak_trend(self, leak_index: int) -> Trend | None:
        """Compare the leak's instances per opportunity by Fisher's exact test."""
        if not (halves := self._split_sittings()):
            return None
        table = []
        for half in halves:
            leaks = [sitting.leaks[leak_index] for sitting in half]
            count = sum(len(leak.decisions) for leak in leaks)
            table.append([count, sum(leak.opportunity_count for leak in leaks) - count])
        odds_ratio, p_value = stats.fisher_exact(table)
        return _classify_trend(1 - odds_ratio, p_value)

    def _split_sittings(self) -> tuple[list[Sitting], list[Sitting]] | None:
        sittings = [sitting for sitting in self.sittings if sitting.hand_losses]
        middle = len(sittings) // 2
        return (sittings[:middle], sittings[middle:]) if middle else None


def review_runs(runs: Sequence[Run], on_progress: ProgressCallback = ignore_progress) -> Review:
    """Assess every decision of `runs`, which are in chronological order, and find the leaks."""
    total_count = sum(1 for run in runs for _ in run.iter_decisions())
    decisions: list[ReviewedDecision | None] = []
    for sitting_index, run in enumerate(runs):
        for decision in iter_reviewed_decisions(run, sitting_index):
            decisions.append(decision)
            on_progress(len(decisions), total_count)
    attribution = attribute_decisions(list(filter(None, decisions)))
    hand_count = len({(d.sitting_index, d.hand_number) for d in attribution})
    leaks = find_leaks(attribution, hand_count)
    return Review(
        attribution=attribution,
        unassessed_count=len(decisions) - len(attribution),
        hand_count=hand_count,
        leaks=tuple(leaks),
        sittings=tuple(
            _summarize_sitting(
                run, {d: kind for d, kind in attribution.items() if d.sitting_index == index}, leaks
            )
            for index, run in enumerate(runs)
        ),
    )


def compute_loss_rate(loss_big_blinds: float, hand_count: int) -> float | None:
    """Return the loss in big blinds per 100 hands, or None for no hands."""
    return 100 * loss_big_blinds / hand_count if hand_count else None


def _summarize_sitting(run: Run, attribution: Attribution, leaks: Sequence[Leak]) -> Sitting:
    hand_losses: dict[int, float] = defaultdict(float)
    for decision in attribution:
        hand_losses[decision.hand_number] += decision.loss_big_blinds
    return Sitting(
        started=run.start.started,
        hand_losses=tuple(hand_losses.values()),
        leaks=tuple(measure_leak(leak.leak_type, attribution) for leak in leaks),
    )


def _classify_trend(change: float, p_value: float) -> Trend:
    if math.isnan(p_value) or p_value >= _TREND_SIGNIFICANCE_LEVEL:
        return Trend.UNCLEAR
    return Trend.GROWING if change > 0 else Trend.SHRINKING
