"""The script that computes the data files of `balanced`, at small sizes."""

import importlib
import sys
from pathlib import Path

import numpy as np
import pytest

from pokerbot.strategy.balanced import preflop
from pokerbot.util.progress import ignore_progress

sys.path.append(str(Path(__file__).parents[2] / "scripts" / "training"))
training = importlib.import_module("balanced")


def test_compute_matchups_small_sample_is_close_to_data_file(monkeypatch):
    monkeypatch.setattr(training, "BATCH_COUNT", 2)
    estimated, stored = training.compute_matchups(1, ignore_progress), preflop.load_matchups()
    assert np.abs(estimated.equities - stored.equities).mean() < 0.015
    assert np.abs(estimated.transfers - stored.transfers).mean() < 0.008


@pytest.mark.parametrize("depth", [8, 100])
def test_solve_opening_reproduces_data_file(depth):
    classes = training.build_exact_classes(preflop.load_matchups())
    _, (frequencies, values, _, _) = training.solve_opening(classes, 3, depth * training.BIG_BLIND)
    openings, index = preflop.load_openings(), training.DEPTHS.index(depth)
    stored = openings.statistics[index, 0][:, openings.is_available[index]]
    assert np.abs(frequencies - stored[0]).mean() < 0.01
    assert np.abs(values - stored[1]).mean() < 0.01
