"""95% confidence intervals. Bootstrap intervals are too narrow on small, skewed samples."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import stats

RESAMPLE_COUNT = 10_000
BOOTSTRAP_SEED = 10_001
_MAX_BATCH_VALUE_COUNT = 500_000
"""The limit on resampled values in memory at once."""
_MAX_GROUP_COUNT = 1000
"""Above this count, adjacent groups are merged, which bounds the time."""


class Interval(NamedTuple):
    low: float
    high: float


def compute_wilson_interval(successes: int, trial_count: int) -> Interval:
    """Return the Wilson score interval of a proportion. `trial_count` must be at least 1.

    >>> [round(end, 2) for end in compute_wilson_interval(22, 30)]
    [0.56, 0.86]
    """
    low, high = stats.binomtest(successes, trial_count).proportion_ci(method="wilson")
    return Interval(float(low), float(high))


def compute_newcombe_interval(
    successes: int,
    trial_count: int,
    other_successes: int,
    other_trial_count: int,
    correlation: float = 0,
) -> Interval:
    """Return Newcombe's hybrid score interval for the first proportion minus the second."""
    rate, other_rate = successes / trial_count, other_successes / other_trial_count
    first, other = (
        compute_wilson_interval(successes, trial_count),
        compute_wilson_interval(other_successes, other_trial_count),
    )

    def combine_margins(a: float, b: float) -> float:
        return math.sqrt(max(0, a * a - 2 * correlation * a * b + b * b))

    return Interval(
        rate - other_rate - combine_margins(rate - first.low, other.high - other_rate),
        rate - other_rate + combine_margins(first.high - rate, other_rate - other.low),
    )


def compute_paired_newcombe_interval(outcomes: ArrayLike, others: ArrayLike) -> Interval:
    """Return Newcombe's interval for the difference of two paired sequences of binary outcomes.

    The phi coefficient has a continuity correction, so equal sequences still have an interval.

    >>> [round(end, 2) for end in compute_paired_newcombe_interval([1, 1, 0] * 30, [1, 0, 0] * 30)]
    [0.23, 0.42]
    """
    first, other = np.asarray(outcomes, bool), np.asarray(others, bool)
    trial_count, successes, other_successes, joint_successes = (
        len(first),
        int(first.sum()),
        int(other.sum()),
        int((first & other).sum()),
    )
    covariance = joint_successes * trial_count - successes * other_successes
    corrected = max(0, covariance - trial_count / 2) if covariance > 0 else covariance
    denominator = math.sqrt(
        successes * (trial_count - successes) * other_successes * (trial_count - other_successes)
    )
    return compute_newcombe_interval(
        successes,
        trial_count,
        other_successes,
        trial_count,
        corrected / denominator if denominator else 0,
    )


def bootstrap_mean(values: ArrayLike) -> Interval | None:
    """Return the percentile bootstrap interval of the mean, or None if `values` is constant.

    >>> bootstrap_mean([0, 0, 0, 8]), bootstrap_mean([3, 3, 3])
    (Interval(low=0.0, high=6.0), None)
    """
    sample = np.asarray(values, float)
    return _compute_bootstrap_interval([sample], np.mean) if len(np.unique(sample)) > 1 else None


def bootstrap_paired_difference(values: ArrayLike, others: ArrayLike) -> Interval | None:
    """Return the bootstrap interval of the mean of `values` minus `others`, resampling pairs."""
    return bootstrap_mean(np.subtract(values, others))


def bootstrap_ratio(totals: ArrayLike, counts: ArrayLike) -> Interval | None:
    """Return the cluster bootstrap interval of `sum(totals) / sum(counts)`; counts are positive.

    For big blinds per hand, pass each game's big blinds won and its hand count.
    """
    return _compute_bootstrap_interval([_stack_groups(totals, counts)], _compute_ratio)


def bootstrap_ratio_difference(
    totals: ArrayLike, counts: ArrayLike, other_totals: ArrayLike, other_counts: ArrayLike
) -> Interval | None:
    """Return the interval of one ratio of sums minus an independent one."""

    def compute_difference(
        first: NDArray[np.float64], other: NDArray[np.float64], axis: int
    ) -> Any:
        return _compute_ratio(first, axis) - _compute_ratio(other, axis)

    return _compute_bootstrap_interval(
        [_stack_groups(totals, counts), _stack_groups(other_totals, other_counts)],
        compute_difference,
    )


def bootstrap_paired_ratios(
    totals: ArrayLike, counts: ArrayLike, other_totals: ArrayLike, other_counts: ArrayLike
) -> Interval | None:
    """Return the interval of one ratio of sums minus another, resampling groups in pairs."""

    def compute_difference(groups: NDArray[np.float64], axis: int) -> Any:
        return _compute_ratio(groups[:2], axis) - _compute_ratio(groups[2:], axis)

    return _compute_bootstrap_interval(
        [_stack_groups(totals, counts, other_totals, other_counts)], compute_difference
    )


def _stack_groups(*rows: ArrayLike) -> NDArray[np.float64]:
    """Return `rows` as an array of at most `_MAX_GROUP_COUNT` columns, resampled together."""
    groups = np.array(rows, float)
    group_count = groups.shape[1]
    if group_count <= _MAX_GROUP_COUNT:
        return groups
    return np.add.reduceat(
        groups, np.arange(_MAX_GROUP_COUNT) * group_count // _MAX_GROUP_COUNT, axis=1
    )


def _compute_ratio(groups: NDArray[np.float64], axis: int) -> Any:
    totals, counts = groups.sum(axis=axis)
    return totals / counts


def _compute_bootstrap_interval(
    samples: Sequence[NDArray[np.float64]], statistic: Callable[..., Any]
) -> Interval | None:
    if min(sample.shape[-1] for sample in samples) < 2:
        return None
    low, high = stats.bootstrap(
        samples,
        statistic,
        n_resamples=RESAMPLE_COUNT,
        batch=max(1, _MAX_BATCH_VALUE_COUNT // sum(sample.size for sample in samples)),
        axis=-1,
        method="percentile",
        rng=BOOTSTRAP_SEED,
    ).confidence_interval
    return None if math.isclose(low, high, abs_tol=1e-12) else Interval(float(low), float(high))
