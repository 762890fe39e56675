import random

import pytest

from pokerbot.poker import Spot
from pokerbot.poker.pots import build_pots, sum_contributions
from pokerbot.strategy.pot_odds import compute_call_odds, play_pot_odds
from support.simulation import iter_random_betting, make_spot, start_betting


@pytest.mark.parametrize("player_count", range(2, 11))
def test_pot_odds_first_to_act_raises_aces_and_folds_seven_deuce(player_count):
    betting = start_betting(player_count)
    assert play_pot_odds(make_spot("As Ah", betting=betting)).verdict == "Raise"
    assert play_pot_odds(make_spot("Qs Js", betting=betting)).verdict != "Fold"
    if player_count > 2:
        assert play_pot_odds(make_spot("7s 2h", betting=betting)).verdict == "Fold"


@pytest.mark.parametrize("player_count", [2, 3, 6, 10])
def test_pot_odds_facing_deep_all_in_calls_only_strong_hands(player_count):
    betting = start_betting(player_count)
    betting = betting.add_chips(betting.stacks[betting.actor])
    verdicts = [
        play_pot_odds(make_spot(hole, betting=betting)).verdict
        for hole in ("Ks 3h", "Js 9s", "Ks Kh")
    ]
    assert verdicts == ["Fold", "Fold", "Call"]


def test_pot_odds_facing_half_pot_bet_compares_equity_with_price():
    flop = start_betting().add_chips(10).add_chips(0)
    assert play_pot_odds(make_spot("7s 2h", "Ah Kd Qc", flop, equity=0.01)).verdict == "Call"
    spots = [make_spot("7s 2h", "Ah Kd Qc", flop.add_chips(20), equity) for equity in (0.24, 0.26)]
    assert [play_pot_odds(spot).verdict for spot in spots] == ["Fold", "Call"]


def test_compute_call_odds_matches_pot_after_everyone_calls():
    checked_count = 0
    for seed in range(100):
        for betting in iter_random_betting(random.Random(seed)):
            if betting.actor is None or not betting.to_call:
                continue
            spot, hero = Spot.from_betting(betting, ("Ah", "Kh"), (), equity=0.5), betting.actor
            final = betting
            while final.actor is not None and final.street is betting.street:
                final = final.add_chips(final.to_call)
            if final.actor is None and len([s for s in final.active_seats if final.stacks[s]]) == 1:
                continue  # the last player with chips may never be asked to call a short blind
            pots = build_pots(sum_contributions(final.moves), final.active_seats)
            odds = compute_call_odds(spot)
            assert odds.final_pot == sum(pot.chips for pot in pots if hero in pot.seats)
            assert odds.pending_caller_count or odds.price == spot.price
            checked_count += 1
    assert checked_count > 300
