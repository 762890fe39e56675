import tracemalloc

import numpy as np
import pytest
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint
from statsmodels.stats.weightstats import CompareMeans, DescrStatsW

from pokerbot.util import stats


@pytest.mark.parametrize(("successes", "n"), [(0, 30), (22, 30), (30, 30), (1, 1), (7, 100_000)])
def test_wilson_agrees_with_statsmodels(successes, n):
    expected = proportion_confint(successes, n, method="wilson")
    assert stats.compute_wilson_interval(successes, n) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("counts", [(56, 70, 48, 80), (0, 10, 0, 20), (10, 10, 0, 10)])
def test_rate_difference_agrees_with_statsmodels(counts):
    expected = confint_proportions_2indep(*counts, method="newcomb", compare="diff")
    assert stats.compute_newcombe_interval(*counts) == pytest.approx(expected, abs=1e-12)


def test_bootstraps_of_normal_samples_agree_with_statsmodels():
    rng = np.random.default_rng(1)
    first, other = rng.normal(5, 2, 400), rng.normal(4, 1, 300)
    assert stats.bootstrap_mean(first) == pytest.approx(
        DescrStatsW(first).zconfint_mean(), abs=0.01
    )
    expected = CompareMeans.from_data(first, other).zconfint_diff(usevar="unequal")
    actual = stats.bootstrap_ratio_difference(first, np.ones(400), other, np.ones(300))
    assert actual == pytest.approx(expected, abs=0.01)


def test_paired_bootstrap_cancels_shared_variance():
    rng = np.random.default_rng(2)
    shared, effect = rng.normal(0, 100, 200), rng.normal(1, 1, 200)
    expected = DescrStatsW(effect).zconfint_mean()
    assert stats.bootstrap_paired_difference(shared + effect, shared) == pytest.approx(
        expected, abs=0.01
    )


def test_bootstrap_ratio_resamples_clusters():
    rng = np.random.default_rng(3)
    hands = rng.integers(5, 200, 400)
    won = hands * rng.normal(0.5, 1, 400)
    ratio = won.sum() / hands.sum()
    margin = 1.96 * np.sqrt(((won - ratio * hands) ** 2).sum()) / hands.sum()
    expected = (ratio - margin, ratio + margin)
    assert stats.bootstrap_ratio(won, hands) == pytest.approx(expected, abs=0.006)


def test_paired_rates_agree_with_newcombes_example():
    """Both, the first alone, the second alone, neither: 36, 12, 2 and 0."""
    first, other = [1] * 48 + [0] * 2, [1] * 36 + [0] * 12 + [1] * 2
    assert stats.compute_paired_newcombe_interval(first, other) == pytest.approx(
        (0.0569, 0.3404), abs=1e-4
    )


def test_paired_newcombe_has_nominal_coverage_and_is_narrower():
    rng, covered_count = np.random.default_rng(4), 0
    for _ in range(300):
        random_values = rng.random(200)
        first, other = (
            random_values < 0.55,
            np.where(rng.random(200) < 0.2, rng.random(200), random_values) < 0.5,
        )
        low, high = stats.compute_paired_newcombe_interval(first, other)
        covered_count += low <= 0.05 <= high
    assert 0.92 < covered_count / 300 < 0.99
    assert high - low < 0.7 * np.ptp(
        stats.compute_newcombe_interval(first.sum(), 200, other.sum(), 200)
    )
    assert stats.compute_paired_newcombe_interval(first, first).high > 0


def test_paired_ratios_of_many_groups_agree_with_statsmodels():
    rng, ones = np.random.default_rng(5), np.ones(20_001)
    shared, effect = rng.normal(0, 100, len(ones)), rng.normal(1, 1, len(ones))
    actual = stats.bootstrap_paired_ratios(shared + effect, ones, shared, ones)
    assert actual == pytest.approx(DescrStatsW(effect).zconfint_mean(), abs=0.001)


def test_bootstrap_constant_sample_returns_none():
    assert stats.bootstrap_mean([]) is stats.bootstrap_mean([1]) is None
    assert stats.bootstrap_mean([0.1] * 30) is None
    assert stats.bootstrap_paired_difference([1, 2, 3], [0, 1, 2]) is None
    assert stats.bootstrap_ratio([0.1, 0.2, 0.3], [1, 2, 3]) is None
    assert stats.bootstrap_ratio_difference([1], [1], [1, 2], [1, 1]) is None


def test_bootstrap_is_deterministic():
    assert stats.bootstrap_mean([0, 1, 5, 9.5]) == stats.bootstrap_mean([0, 1, 5, 9.5])


def test_memory_is_bounded_at_100_000_values(monkeypatch):
    monkeypatch.setattr(stats, "RESAMPLE_COUNT", 200)
    values = np.arange(100_000.0)
    tracemalloc.start()
    stats.bootstrap_mean(values)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 30e6
