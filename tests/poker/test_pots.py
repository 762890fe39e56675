import random
from collections import Counter

from pokerbot.poker.pots import Pot, award_pots, build_pots, distribute_pots, sum_contributions
from support.simulation import iter_random_betting


def test_build_pots_separates_side_pots_and_uncalled_bet():
    pots = build_pots(Counter({0: 50, 1: 200, 2: 300, 3: 80}), [0, 1, 2])
    assert pots == [Pot(200, (0, 1, 2)), Pot(330, (1, 2)), Pot(100, (2,))]


def test_award_pots_merges_consecutive_pots_with_same_winners():
    pots = [Pot(200, (0, 1, 2)), Pot(330, (1, 2)), Pot(100, (2,))]
    assert award_pots(pots, {0: 9, 1: 1, 2: 5}) == [Pot(530, (1,)), Pot(100, (2,))]
    assert award_pots(pots, {0: 1}) == [Pot(200, (0,)), Pot(430, ())]


def test_distribute_pots_matches_chip_by_chip_distribution():
    for seed in range(300):
        rng = random.Random(seed)
        *_, betting = iter_random_betting(rng)
        ranks = {seat: rng.randint(1, 3) for seat in betting.active_seats}
        contributions, expected = sum_contributions(betting.moves), dict(betting.stacks)
        for level in range(1, max(contributions.values()) + 1):
            payers = [seat for seat, chips in contributions.items() if chips >= level]
            best_rank = min((ranks[seat] for seat in payers if seat in ranks), default=None)
            winners = [seat for seat in payers if ranks.get(seat) == best_rank]
            for seat in winners:
                expected[seat] += len(payers) / len(winners)
        actual = distribute_pots(betting, ranks)
        assert sum(actual.values()) == round(sum(expected.values()))
        max_odd_chips = len(award_pots(build_pots(contributions, betting.active_seats), ranks))
        assert all(abs(actual[seat] - expected[seat]) < max_odd_chips for seat in actual)
