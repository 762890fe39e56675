import pytest

from pokerbot.strategy import Threshold
from support.simulation import make_spot


@pytest.mark.parametrize(
    ("equity", "expected"), [(0.3999, "Fold"), (0.4, "Call"), (0.6999, "Call"), (0.7, "Raise")]
)
def test_threshold_boundaries_are_inclusive(equity, expected):
    assert Threshold()(make_spot(equity=equity)).verdict == expected


def test_threshold_description_matches_raise_amount():
    spot = make_spot(equity=0.9)
    assert Threshold()(spot).amount == spot.to_call + (spot.pot + spot.to_call) // 2
    assert "adds the call and then 50% of the pot after calling" in str(Threshold())
    assert "even when checking is free" in str(Threshold())
