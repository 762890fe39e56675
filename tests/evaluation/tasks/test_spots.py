from itertools import combinations

import pytest
from treys import Card, Evaluator

from pokerbot.evaluation.tasks import make_task, score_answer
from pokerbot.evaluation.tasks.spots import AllInProblem, SpotAnswer
from pokerbot.poker import DECK, Street

TASK = make_task("spots")


def test_call_ev_on_river_matches_treys_enumeration():
    problem = next(
        problem for problem in map(TASK.deal_problem, range(50)) if len(problem.board) == 5
    )
    evaluator, board = Evaluator(), [Card.new(card) for card in problem.board]
    hero_rank = evaluator.evaluate([Card.new(card) for card in problem.hole], board)
    remaining_cards = [Card.new(card) for card in DECK if card not in problem.hole + problem.board]
    ranks = [evaluator.evaluate(list(hole), board) for hole in combinations(remaining_cards, 2)]
    payoffs = {1: problem.pot, 0: problem.contribution, -1: -problem.to_call}
    chips = sum(payoffs[(rank > hero_rank) - (rank < hero_rank)] for rank in ranks) / len(ranks)
    assert problem.call_ev == pytest.approx(chips / problem.build_spot().big_blind)


def test_build_spot_is_consistent():
    spots = [TASK.deal_problem(seed).build_spot() for seed in range(40)]
    assert {spot.street for spot in spots} == {Street.FLOP, Street.TURN, Street.RIVER}
    for spot in spots:
        assert (spot.opponents[0].stack, spot.min_raise) == (0, None)
        assert spot.opponents[0].bet == spot.to_call == spot.stack
        assert spot.price == spot.to_call / (spot.pot + spot.to_call)
        assert [(opponent.stack, opponent.bet) for opponent in spot.opponents] == [
            (0, spot.to_call)
        ]


def test_score_answer_with_nuts_gives_same_gap_to_fold_and_missing_answer():
    nuts = AllInProblem(0, ("As", "Ks"), ("Qs", "Js", "Ts"), contribution=40, to_call=120)
    fold_score, missing_score = (
        score_answer(TASK, nuts, SpotAnswer(98, "fold")),
        score_answer(TASK, nuts, "cut off"),
    )
    assert (fold_score.valid, fold_score.optimal, fold_score.gap, fold_score.claim_right) == (
        True,
        False,
        10,
        False,
    )
    assert (missing_score.valid, missing_score.gap) == (False, 10)
    assert score_answer(TASK, nuts, SpotAnswer(99.5, "call")).claim_right


def test_score_answer_with_missing_answer_is_never_optimal():
    problem = AllInProblem(
        0, ("2c", "3d"), ("As", "Kh", "9h", "8s", "5c"), contribution=20, to_call=100
    )
    score = score_answer(TASK, problem, "refused")
    assert (score.gap, score.optimal) == (0, False)


def test_pot_odds_and_random_players_have_expected_optimal_rates():
    problems = [TASK.deal_problem(seed) for seed in range(2019, 2219)]
    optimal_counts = {
        name: sum(
            score_answer(TASK, problem, TASK.load_player(name)(problem)).optimal
            for problem in problems
        )
        for name in ("pot-odds", "random")
    }
    assert optimal_counts["pot-odds"] >= 190
    assert 75 <= optimal_counts["random"] <= 125
