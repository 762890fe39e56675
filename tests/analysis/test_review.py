"""The review of runs: the loss rate, mistakes and trends."""

import pytest
from msgspec.structs import replace

from pokerbot.analysis.review import Trend, review_runs
from pokerbot.journal.reader import read_run
from pokerbot.journal.schema import Run
from pokerbot.poker import BlindSchedule
from pokerbot.simulator.game import SimulatedGame
from pokerbot.strategy.balanced import balanced
from support.journals import FOLD, JOURNALS_DIRECTORY, make_hand, make_start, number_hands

OPEN_RAISE = make_hand("As Ks", "", 40, FOLD)
FREE_FOLD = make_hand("As Ks", "Ah 7d 2c", 50, 40, 0, FOLD)
HOPELESS_CALL = make_hand("5c 3d", "Ah Kd Jc 9s 2h", 10, 0, 0, 0, 0, 0, 600, 600)


def make_run(hands):
    return Run(make_start("coach"), number_hands(hands), [], None)


def test_review_runs_balanced_has_no_loss_mistake_or_leak():
    game = SimulatedGame(balanced, 4, 1000, BlindSchedule(10, 4, 4000), seed=3, number=1)
    game.play()
    hands = [replace(hand, number=number) for number, hand in enumerate(game.records, 1)]
    review = review_runs([Run(make_start(), hands, [], None)])
    assert len(review.attribution) >= 10
    assert (review.loss_bb_per_100, review.mistakes, review.leaks) == (0, [], ())


def test_review_runs_ranks_mistakes_by_loss_and_reports_progress():
    progress = []
    review = review_runs(
        [make_run([FREE_FOLD, OPEN_RAISE, HOPELESS_CALL])], lambda *values: progress.append(values)
    )
    first, second, *_ = review.mistakes
    assert (first.hand_number, first.decision_index, second.hand_number) == (3, 3, 1)
    assert 450 <= first.assessment.loss_chips <= 600
    total_loss = sum(decision.assessment.loss_chips for decision in review.attribution) / 20
    assert review.loss_bb_per_100 == pytest.approx(100 * total_loss / 3)
    assert progress == [(count, 7) for count in range(1, 8)]


def test_review_runs_loss_is_independent_of_result():
    reviews = [
        review_runs([make_run([replace(HOPELESS_CALL, after=after)])]) for after in (4380, 5620)
    ]
    assert reviews[0].loss_bb_per_100 == reviews[1].loss_bb_per_100 > 0


@pytest.mark.parametrize(
    ("fold_counts", "expected_trend"),
    [((15, 2), Trend.SHRINKING), ((2, 15), Trend.GROWING), ((9, 7), Trend.UNCLEAR), ((9,), None)],
)
def test_review_trend_compares_later_sittings_with_earlier(fold_counts, expected_trend):
    value_bet = make_hand("As Ks", "Ah 7d 2c", 50, 40, 0, 60, FOLD)
    review = review_runs(
        [make_run([FREE_FOLD] * count + [value_bet] * (20 - count)) for count in fold_counts]
    )
    assert review.leaks[0].leak_type.name == "folding_free_checks"
    assert (review.compute_loss_trend(), review.compute_leak_trend(0)) == (expected_trend,) * 2


def test_review_runs_release_0_1_journal_counts_decisions_past_gap():
    review = review_runs([read_run(JOURNALS_DIRECTORY / "replayed")])
    assert (len(review.attribution), review.unassessed_count) == (44, 2)
