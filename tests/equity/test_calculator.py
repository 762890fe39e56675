"""Ranges for every player: enumeration against treys, and sampling against enumeration."""

import math
from collections import defaultdict
from itertools import combinations, product

import numpy as np
import pytest
import treys
from hypothesis import given
from hypothesis import strategies as st

from pokerbot.equity import COMBOS, EquityError, calculate_equity, parse_range
from pokerbot.equity.enumeration import enumerator
from pokerbot.equity.monte_carlo.dealing import fill_aliases
from pokerbot.equity.ranges import CELL_INDICES, CELLS
from pokerbot.poker import DECK, parse_cards

EVALUATOR = treys.Evaluator()


def calculate_for_ranges(ranges, board="", dead="", **options):
    return calculate_equity(ranges[0], board, ranges[1:], dead=dead, **options)


def enumerate_with_treys(ranges, board, dead):
    """Yield each deal's weight, combos, runout, ranks and pot shares."""
    board, weights = parse_cards(board), [parse_range(text) for text in ranges]
    for hands in product(*map(np.flatnonzero, weights)):
        holes = [[DECK[card] for card in COMBOS[hand]] for hand in hands]
        used = [*board, *parse_cards(dead), *(card for hole in holes for card in hole)]
        if len(set(used)) < len(used):
            continue
        weight = math.prod(row[hand] for row, hand in zip(weights, hands, strict=True))
        for runout in combinations(sorted(set(DECK) - set(used)), 5 - len(board)):
            cards = [*map(treys.Card.new, (*board, *runout))]
            ranks = [EVALUATOR.evaluate([*map(treys.Card.new, hole)], cards) for hole in holes]
            best = np.array(ranks) == min(ranks)
            yield weight, hands, runout, ranks, best / best.sum()


def compute_mean_by_key(rows):
    sums = defaultdict(lambda: np.zeros(2))
    for key, weight, share in rows:
        sums[key] += weight, weight * share
    return {key: 100 * shares / deals for key, (deals, shares) in sums.items()}


LOW_CARDS = " ".join(card for card in DECK if card[0] in "23456789")


@pytest.mark.parametrize(
    "query",
    [
        (["AKs:0.3, 7h7d", "QsQd:0.25, JhTh, AhAs"], "Qh 7c 2h", "3h 4h 5c 5d 6s 6c 8d 8s 9c 9d"),
        (["AKs, 99:0.5", "0.2(AsKd, AhKc), T9s", "JsTs, 8s8d:0.7"], "Qs 9s 4h 2h", "3s"),
        (["AA:0.1, KQs", "KK:0.9, AJs", "JhTh, AQs", "5h4h, 9c9d"], "Kh 9h 2h 7h 3c", ""),
        (["AhKh, AsKs:0.5", "QsQd, JhJc:0.4"], "", LOW_CARDS + " Tc Td"),
    ],
)
def test_enumeration_weighted_details_match_treys(query):
    weights, hands, runouts, ranks, shares = zip(*enumerate_with_treys(*query), strict=True)
    shares, answer = np.array(shares), calculate_for_ranges(*query, exact=True, details=True)
    figures = {"equity_pct": shares, "win_pct": shares == 1, "tie_pct": (shares > 0) & (shares < 1)}
    for name, by_deal in figures.items():
        actual = [getattr(player, name) for player in answer.players]
        assert actual == pytest.approx(100 * np.average(by_deal, 0, weights))
    for player, grid in enumerate(answer.details.grids):
        cells = [CELLS[CELL_INDICES[deal[player]]] for deal in hands]
        assert grid == pytest.approx(
            compute_mean_by_key(zip(cells, weights, shares[:, player], strict=True))
        )
    deals = zip(runouts, weights, shares[:, 0], strict=True)
    by_card = compute_mean_by_key(
        (card, weight, share) for runout, weight, share in deals for card in runout
    )
    assert answer.details.next_cards == pytest.approx(by_card if query[1] else {})
    classes = [max(1, EVALUATOR.get_rank_class(deal[0])) for deal in ranks]
    by_class = np.bincount(classes, weights, 10)[1:] / sum(weights)
    assert list(answer.details.hand_classes.values()) == pytest.approx(100 * by_class, abs=1e-8)


@pytest.mark.parametrize(
    ("query", "wins"),
    [
        ((["AA", "KK"],), [50_371_344, 10_986_372]),
        ((["AK", "random"], "2c3c"), [159_167_583, 108_567_320]),
        ((["random", "AA", "33"], "2c3c8h", "6h"), [808_395, 1_681_125, 12_151_512]),
        ((["random", "random", "AK"], "4hAd3c4c7c", "6h"), [1_461_364, 1_461_364, 6_760_010]),
        ((["3d7d", "2h9h", "2c9c"], "5d5h5c", "3s3c"), [183, 28, 28]),
        ((["AA,KK", "KK,QQ", "QQ,AA"],), [348_272_820, 119_882_736, 303_253_020]),
    ],
)
def test_enumeration_wins_match_published_ompeval_counts(query, wins):
    answer = calculate_for_ranges(*query)
    assert (answer.seed, [player.wins for player in answer.players]) == (None, wins)


def test_enumeration_is_independent_of_chunking(monkeypatch):
    query = ["TT+, AK", "AQ+", "99+", "KQ"], "Qh 7h 2c 3c"
    expected, progress = calculate_for_ranges(*query, exact=True, details=True), []
    monkeypatch.setattr(enumerator, "_CHUNK_SECONDS", 1e-4)
    monkeypatch.setattr(enumerator, "_MAX_PARTIAL_DEAL_COUNT", 400)
    chunked = calculate_for_ranges(
        *query, exact=True, threads=3, progress=lambda done, total: progress.append(done / total)
    )
    assert chunked.players == expected.players
    assert len(progress) > 10 and progress == sorted(progress) and progress[-1] == 1


@pytest.mark.parametrize(
    ("ranges", "board", "deals"),
    [
        (["TT+:0.3, AK", "A2s+, 0.1(22+)", "random"], "Qh 7h 2c", 5000),
        (["random", "AhKh", "30%"], "Qh 7h 2c 2d", 5000),
        (["JJ+, AK:0.5"] * 5, "9h 8h 2c 3h 7d", 3000),
        (["JJ+, AK:0.5"] * 5, "9h 8h 2c 3h 7d", 600_000),  # mostly Metropolis steps
    ],
)
def test_sampling_matches_enumeration_within_standard_error(ranges, board, deals):
    expected_players = calculate_for_ranges(ranges, board, "4s", exact=True).players
    scores = np.array(
        [
            (actual.equity_pct - expected.equity_pct) / actual.std_error_pct
            for seed in range(30)
            for actual, expected in zip(
                calculate_for_ranges(ranges, board, "4s", deals=deals, seed=seed).players,
                expected_players,
                strict=True,
            )
        ]
    ).reshape(30, -1)
    assert np.abs(scores.mean(axis=0)).max() < 3.5 / 30**0.5
    assert 0.75 < scores.std() < 1.25


@given(st.lists(st.floats(1e-9, 1), min_size=1, max_size=40))
def test_alias_table_preserves_weights(weights):
    weights = np.array(weights) / np.mean(weights)
    aliases = np.empty(len(weights), np.uint64)
    fill_aliases(weights.copy(), aliases)
    own_probability, alias = (aliases >> 32) / 2**32, (aliases % 2**32).astype(int)
    assert own_probability + np.bincount(
        alias, 1 - own_probability, len(own_probability)
    ) == pytest.approx(weights, abs=1e-7)


def test_sampled_details_match_exact_details():
    query = ["AKs, 99:0.5", "JsTs", "QQ+, AQ"], "Qs 9s 4h", "3s"
    expected, actual = (
        calculate_for_ranges(*query, details=True, seed=seed).details for seed in (None, 1)
    )
    assert (expected.sampled, len(actual.sampled)) == ([], 3)
    assert actual.hand_classes == pytest.approx(expected.hand_classes, abs=0.3)
    assert actual.next_cards == pytest.approx(expected.next_cards, abs=1.5)
    assert actual.grids == [pytest.approx(grid, abs=1) for grid in expected.grids]


def test_calculate_equity_small_query_defaults_to_exact():
    river = ["AhKh", None, None], "Qh 7h 2c 3d 9s"
    assert calculate_for_ranges(*river).seed is None
    for options in ({"seed": 0}, {"deals": 250_000}, {"exact": False}):
        assert calculate_for_ranges(*river, **options).deals == 250_000
    assert calculate_for_ranges(["AhKh", *[None] * 5]).deals == 250_000


def test_calculate_equity_accepts_weight_array():
    text, weights = (
        calculate_for_ranges([form("AA, KQs:0.5")] * 2, "2c3c4d") for form in (str, parse_range)
    )
    assert text.equity_pct == weights.equity_pct == pytest.approx(50)
    assert weights.players[0].combos == 10


def test_calculate_equity_colliding_ranges_succeed_or_raise():
    result = calculate_for_ranges(["2c3d", *["QQ+"] * 6], seed=1)
    assert sum(player.equity_pct for player in result.players) == pytest.approx(100)
    for colliding_ranges in (["QQ+"] * 7, ["Ax"] * 5):
        with pytest.raises(EquityError, match="almost no deal"):
            calculate_for_ranges(colliding_ranges)


def test_calculate_equity_interrupt_cancels_pending_chunks():
    def raise_interrupt(completed, total):
        if completed / total > 3e-4:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):  # the whole job would take many minutes
        calculate_for_ranges(
            ["AhKh", *["50%"] * 9], deals=10**10, threads=2, progress=raise_interrupt
        )
