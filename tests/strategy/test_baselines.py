"""The baseline opponents have the styles that their names state."""

import pytest

from pokerbot.poker.player_stats import compute_tendencies
from pokerbot.strategy import load_strategy
from support.simulation import make_game, make_spot, start_betting


def measure_tendencies(name):
    strategy = load_strategy(name)
    games = [make_game(strategy, 6, number=number) for number in range(12)]
    for game in games:
        game.play()
    return compute_tendencies([record.history for game in games for record in game.records], 0)


@pytest.mark.parametrize(
    ("name", "expected"), [("calling-station", None), ("all-in", 4990), ("pot-raiser", 50)]
)
def test_fixed_baseline_ignores_cards(name, expected):
    for hole in "7s 2h", "As Ah":
        decision = load_strategy(name)(make_spot(hole))
        assert (decision.verdict, decision.amount) == ("Raise" if expected else "Call", expected)


def test_styled_baselines_order_by_looseness_and_aggression():
    passive, loose, tight = map(
        measure_tendencies, ("tight-passive", "loose-aggressive", "tight-aggressive")
    )
    assert max(passive.enters.share, tight.enters.share) < 0.4 < 0.6 < loose.enters.share
    assert passive.raises_first.share < 0.03 < 0.15 < tight.raises_first.share
    assert passive.bets.share < tight.bets.share < loose.bets.share


@pytest.mark.parametrize(
    ("hole", "fold_count", "stack", "expected"),
    [
        ("Ks 9h", 0, 5000, ("Fold", None)),
        ("Ks 9h", 6, 5000, ("Raise", 60)),
        ("Ks 9h", 6, 240, ("Raise", 240)),
        ("As Kh", 0, 5000, ("Raise", 60)),
    ],
)
def test_tight_aggressive_opens_by_position_and_stack(hole, fold_count, stack, expected):
    betting = start_betting(9, stack=stack)
    for _ in range(fold_count):
        betting = betting.fold()
    decision = load_strategy("tight-aggressive")(make_spot(hole, betting=betting, equity=0))
    assert (decision.verdict, decision.amount) == expected


def test_tight_aggressive_reraises_only_premium_hands():
    betting, strategy = start_betting(6).add_chips(60), load_strategy("tight-aggressive")
    spots = [make_spot(hole, betting=betting, equity=0) for hole in ("Ks Kh", "As Js", "9s 7h")]
    assert [strategy(spot).verdict for spot in spots] == ["Raise", "Call", "Fold"]
