import random

from pokerbot.poker import HERO, Decision, Spot, Verdict
from support.simulation import iter_random_betting


def iter_random_spots():
    for seed in range(100):
        for betting in iter_random_betting(random.Random(seed)):
            if betting.actor is not None:
                yield betting, Spot.from_betting(betting, ("Ah", "Kh"), (), equity=0.5)


def test_spot_from_betting_renumbers_actor_as_hero():
    for betting, spot in iter_random_spots():
        seats = [player.seat for player in spot.players]
        assert seats[0] == HERO and seats == sorted(seats)
        for player in spot.players:
            seat = (player.seat + betting.actor) % 10
            assert (player.stack, player.bet) == (betting.stacks[seat], betting.bets[seat])
            assert player.in_hand == (seat in betting.active_seats)
        assert (spot.dealer + betting.actor) % 10 == betting.postflop_order[-1]
        assert [(move.seat + betting.actor) % 10 for move in spot.moves] == [
            move.seat for move in betting.moves
        ]
        assert spot.pot == sum(move.chips for move in betting.moves)


def test_decision_to_action_matches_move_recorded_by_betting():
    for betting, spot in iter_random_spots():
        for verdict in Verdict:
            for amount in None, spot.raise_by(0.7):
                action, chips = Decision(verdict, amount=amount).to_action(spot)
                move = betting.apply_action(action, chips).moves[-1]
                assert (move.action, move.chips) == (action, chips)
