import numpy as np
import pytest
import treys
from hypothesis import given
from hypothesis import strategies as st

from pokerbot.equity import (
    EquityError,
    calculate_equity,
    compute_exact_equity,
    estimate_equity,
    rank_hands,
)
from pokerbot.poker import DECK, CardError, parse_cards

TREYS = np.array([treys.Card.new(card) for card in DECK])


def test_ranks_equal_treys_on_a_million_hands():
    hands = np.random.default_rng(7).random((1_000_000, 52), np.float32).argpartition(7)[:, :7]
    rank = treys.Evaluator().evaluate
    assert rank_hands(hands).tolist() == [rank(h[:2], h[2:]) for h in TREYS[hands].tolist()]


def test_exact_equity_aces_against_kings_matches_known_counts():
    result = compute_exact_equity("AcAs", opponents=["KhKd"])
    assert (result.wins, result.ties, result.losses) == (1_388_072, 6_538, 317_694)


@pytest.mark.parametrize("players", range(2, 11))
def test_estimate_royal_flush_board_splits_pot(players):
    result = estimate_equity("2c 3d", "Ah Kh Qh Jh Th", players - 1, deals=3000, seed=1)
    assert result.ties == 3000
    assert result.equity_pct == pytest.approx(100 / players)
    assert result.std_error_pct == pytest.approx(0)


def test_enumeration_equals_treys_with_two_ranges():
    hole, board = parse_cards("Ah Jd"), parse_cards("Js 9s 4c 4d")
    rank, new = treys.Evaluator().evaluate, treys.Card.new
    shares = []
    for river in set(DECK) - {*hole, *board}:
        for one in (["Ad", "Jc"], ["Ks", "Qs"]):
            for two in (["As", "Jh"], ["Ks", "Kd"]):
                if len({river, *one, *two}) == 5:
                    ranks = [
                        rank([*map(new, h)], [*map(new, (*board, river))]) for h in (hole, one, two)
                    ]
                    shares.append((ranks[0] == min(ranks)) / ranks.count(min(ranks)))
    result = compute_exact_equity(hole, board, ["AdJc, KsQs", "AsJh, KsKd"])
    assert (result.deals, result.equity_pct) == (len(shares), pytest.approx(100 * np.mean(shares)))


def make_seeded_spot(seed):
    """Up to two opponents hold random hands, or one a range; the others' cards are known."""
    rng = np.random.default_rng(seed)
    cards = [DECK[index] for index in rng.permutation(52)]
    count, board = 1 + seed % 9, cards[2 : 2 + rng.choice([3, 4, 5, 5])]
    unknown = [None, None] if len(board) == 5 else [rng.choice([None, "22+, A2+, KT+"])]
    known = [" ".join(cards[7 + 2 * n : 9 + 2 * n]) for n in range(9)]
    return cards[:2], board, [*unknown, *known][:count]


def test_estimate_is_unbiased_with_calibrated_error():
    scores = []
    for seed in range(600):
        expected, estimate = (
            compute_exact_equity(*make_seeded_spot(seed)),
            estimate_equity(*make_seeded_spot(seed), deals=20_000, seed=seed),
        )
        if 1 < expected.equity_pct < 99 and estimate.std_error_pct > 1e-6:
            scores.append((estimate.equity_pct - expected.equity_pct) / estimate.std_error_pct)
    assert len(scores) > 250
    assert abs(np.mean(scores)) < 3 / len(scores) ** 0.5
    assert 0.92 < np.mean(np.abs(scores) < 1.96) < 0.98
    assert np.abs(scores).max() < 4.5


@pytest.mark.parametrize("opponents", range(1, 10))
def test_estimate_random_opponents_matches_reference_shuffle(opponents):
    deals, hole = 60_000, [DECK.index("Js"), DECK.index("Ts")]
    deck = np.random.default_rng(opponents).permuted(
        np.tile(np.setdiff1d(range(52), hole), (deals, 1)), axis=1
    )
    holes = [np.tile(hole, (deals, 1)), *(deck[:, 5 + 2 * n : 7 + 2 * n] for n in range(opponents))]
    ranks = np.array([rank_hands(np.hstack([cards, deck[:, :5]])) for cards in holes])
    best = ranks == ranks.min(axis=0)
    shares = best[0] / best.sum(axis=0)
    estimate = estimate_equity("Js Ts", opponents=opponents, deals=2_000_000, seed=opponents)
    assert abs(estimate.equity_pct / 100 - shares.mean()) < 4 * shares.std() / deals**0.5


def test_estimate_is_independent_of_thread_count():
    answers = {
        estimate_equity("9c 9d", opponents=3, deals=3_500_001, seed=5, threads=n) for n in (1, 2, 7)
    }
    assert len(answers) == 1
    assert answers != {estimate_equity("9c 9d", opponents=3, deals=3_500_001, seed=6)}


@given(
    st.permutations(DECK), st.sampled_from([0, 3, 4, 5]), st.integers(1, 9), st.integers(1, 5000)
)
def test_estimate_outcomes_sum_to_deal_count(cards, board, opponents, deals):
    result = estimate_equity(cards[:2], cards[2 : 2 + board], opponents, deals=deals, seed=deals)
    assert result.wins + result.ties + result.losses == result.deals == deals
    assert (
        result.wins
        <= result.equity_pct / 100 * deals + 1e-6
        <= result.wins + result.ties / 2 + 1e-5
    )


def test_estimate_default_standard_error_is_bounded():
    assert 0.09 < estimate_equity("Qd 7c", seed=1).std_error_pct <= 0.1


@pytest.mark.parametrize(
    "typed", ["AhKh", "ah kh", "AH,KH", "A♥ K♥", "A♥️K♥️", " [Ah], [Kh] ", ["ah", "Kh"]]
)
def test_parse_cards_accepts_common_notations(typed):
    assert parse_cards(typed) == ("Ah", "Kh")


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        (("Ah Ah",), "duplicate card: Ah"),
        (("Ah Kh", "Kh 2c 3c"), "duplicate card: Kh"),
        (("Ah Kh", "2c 3c"), "not 2"),
        (("Ah",), "2 hole cards"),
        (("Ah Kx",), "'Kx'"),
        (("Ah Kh", "", ["AhQd"]), "duplicate card"),
        (("Ah Kh", "", ["QQ", "QQ", "QQ"]), "almost no deal"),
        (("Ah Kh", "", 10), "1 to 9"),
    ],
)
def test_estimate_invalid_query_names_cause(query, cause):
    with pytest.raises((CardError, EquityError), match=cause):
        estimate_equity(*query, deals=2000)


def test_exact_equity_over_time_limit_raises():
    with pytest.raises(EquityError, match="limit"):
        compute_exact_equity("Ah Kh", opponents=5)


@pytest.mark.parametrize("deals", [1, 2, 30, 1999])
def test_estimate_small_sample_has_positive_error(deals):
    result = estimate_equity("Ah Kh", "Qh Jh Th", deals=deals, seed=1)
    assert result.wins == deals
    assert result.std_error_pct > 40 / deals


@pytest.mark.parametrize(
    ("query", "logged"),
    [
        (("4h8h", "", 2, 2000, 102), (535, 61, 28.125, 0.9870938986146867)),
        (("Js7h", "Jc5d3h", 6, 2049, 211), (511, 62, 26.390922401171302, 0.9550654503969844)),
        (
            ("8d5h", "2h3d4cKc", 4, 2000, 1243997286),
            (224, 142, 14.633333333333335, 0.7328643883915721),
        ),
        (
            ("3c9c", "Qh7dAsTh5c", 7, 1100001, 3279649823002078508),
            (0, 2, 5.3030254820980464e-05, 3.787873691464327e-05),
        ),
        (("4h6s", "", 5, 25000, 5750997235024235257), (2725, 619, 11.985, 0.19975787681740173)),
    ],
)
def test_estimate_reproduces_release_0_1_values(query, logged):
    *cards, deals, seed = query
    for result in (f(*cards, deals=deals, seed=seed) for f in (estimate_equity, calculate_equity)):
        assert (result.wins, result.ties) == logged[:2]
        assert (result.equity_pct, result.std_error_pct) == tuple(round(x, 10) for x in logged[2:])
