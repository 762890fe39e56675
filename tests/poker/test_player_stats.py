from pokerbot.poker import Hand, Rate, opponent_records
from support.simulation import make_spot, start_betting


def test_opponent_records_count_actions_and_opportunities():
    raised_then_folded = (
        start_betting().add_chips(10).add_chips(40).add_chips(40).add_chips(0).add_chips(60).fold()
    )
    won_uncontested = start_betting().fold()
    called_raise = (
        start_betting().add_chips(50).add_chips(40).add_chips(20).add_chips(60).add_chips(40)
    )
    past = [
        Hand(stacks={}, final_stacks={}, moves=betting.moves, cards=cards)
        for betting, cards in [
            (raised_then_folded, {}),
            (won_uncontested, {}),
            (called_raise, {1: ("As", "Ad")}),
        ]
    ]
    (record,) = opponent_records(make_spot(equity=0.5, past=tuple(past))).values()
    assert (record.enters, record.raises_first) == (Rate(2, 2), Rate(1, 1))
    assert (record.folds_to_bet, record.bets) == (Rate(1, 2), Rate(1, 4))
    assert record.shown == (("As", "Ad"),) and "folds to a bet 50% (1 of 2)" in str(record)
