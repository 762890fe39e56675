"""`hands.phhs`, validated by PokerKit, and the expected value of an all-in."""

import random
import runpy
from collections import Counter
from dataclasses import replace
from pathlib import Path

import msgspec
import pytest

from pokerbot.analysis import all_in_ev
from pokerbot.equity import compute_exact_equity
from pokerbot.journal.schema import HandRecord
from pokerbot.poker import DECK, Betting, Hand, parse_cards
from pokerbot.reports.results import write_results
from support.journals import copy_journal, make_start, write_journal

COMPLETE = "complete, with the observed stacks"


@pytest.fixture(scope="module")
def check_histories():
    pytest.importorskip("pokerkit")
    script = runpy.run_path(
        str(Path(__file__).parents[2] / "scripts" / "validation" / "check_histories.py")
    )
    return lambda directory: list(script["check_run"](directory))


def make_history(stacks, chips, cards, final_stacks=(), board="2c 7d 9h Js 3c", small_blind_seat=0):
    """Return a hand at blinds of 10 and 20 in which the actors add `chips` in turn; None folds."""
    betting = Betting.start(dict(enumerate(stacks)), small_blind_seat, 10)
    for amount in chips:
        betting = betting.fold() if amount is None else betting.add_chips(amount)
    return Hand(
        stacks=dict(enumerate(stacks)),
        final_stacks=dict(enumerate(final_stacks)),
        small_blind=10,
        moves=betting.moves,
        board=parse_cards(board),
        cards={seat: parse_cards(hole) for seat, hole in enumerate(cards) if hole},
        contenders=betting.active_seats,
    )


def write_histories(directory, *hands, status="no decision", strategy="threshold"):
    records = [
        HandRecord(number=None, status=status, game=1, before=0, after=0, history=hand)
        for hand in hands
    ]
    write_journal(directory, make_start(strategy_name=strategy), *records)
    write_results(directory)
    return msgspec.toml.decode((directory / "hands.phhs").read_bytes()).get("1")


@pytest.mark.parametrize("name", ["heads-up", "six-handed", "ten-handed"])
def test_phh_real_hands_replay_to_observed_stacks(name, tmp_path, check_histories):
    run = write_results(copy_journal(name, tmp_path))
    outcomes = check_histories(tmp_path / name)
    for hand, outcome in zip(run.hands, outcomes, strict=True):
        if hand.history.gap:
            assert outcome.startswith("ended early")
        else:
            assert outcome == COMPLETE or hand.history.moves[1].chips < 2 * hand.history.small_blind
    assert Counter(outcomes)[COMPLETE] >= len(outcomes) * (1 if name == "heads-up" else 0.7)


def test_phh_heads_up_lists_big_blind_first(tmp_path, check_histories):
    hand = make_history([500, 300], [50, 40, 0, 70, None], ["Ah Kh"], [560, 240], "2c 7d 9h")
    history = write_histories(tmp_path, hand)
    assert history["players"] == ["Seat 2", "pokerbot"]
    assert history["actions"] == [
        *("d dh p1 ????", "d dh p2 AhKh", "p2 cbr 60", "p1 cc"),
        *("d db 2c7d9h", "p1 cc", "p2 cbr 70", "p1 f"),
    ]
    assert check_histories(tmp_path) == [COMPLETE]


HIGH_PAIRS = ["Ah Ad", "Kh Kd", "Qh Qd"]
LOW_PAIRS = ["2h 2d", "3h 3d", "4h 4d"]
CHECKS = [0] * 6
BROADWAY = "As Ks Qs Js Ts"
CASES = {
    "a raise that nobody can answer": (
        make_history([500, 100], [10, 80, 480], HIGH_PAIRS[:2], [600, 0]),
        COMPLETE,
    ),
    "a short big blind heads-up": (
        make_history([500, 15], [10], HIGH_PAIRS[:2], [515, 0]),
        COMPLETE,
    ),
    "a big blind below the small": (make_history([500, 5], [], HIGH_PAIRS[:2], [505, 0]), COMPLETE),
    "a big blind with nothing to decide": (
        make_history([500, 500, 15], [15, None], [None, *HIGH_PAIRS[1:]], [490, 525, 0]),
        COMPLETE,
    ),
    "a side pot": (
        make_history([100, 300, 500], [500, 90, 280], HIGH_PAIRS, [300, 400, 200]),
        COMPLETE,
    ),
    "a muck": (make_history([500, 500], [10, 0, *CHECKS], HIGH_PAIRS[:1], [520, 480]), COMPLETE),
    "a free fold": (
        make_history([500, 500], [10, 0, 0, None], HIGH_PAIRS[:1], [480, 520]),
        COMPLETE,
    ),
    "a short big blind called twice": (
        make_history([500, 15, 500], [20, 10, *CHECKS], HIGH_PAIRS, [535, 0, 480]),
        "a short big blind",
    ),
    "one odd chip": (
        make_history(
            [500, 50, 50, 50], [50, 50, None, 30], [None, *LOW_PAIRS], [490, 54, 53, 53], BROADWAY
        ),
        COMPLETE,
    ),
    "two odd chips, given singly": (
        make_history(
            [50, 500, 50, 50],
            [50, 50, 40, None],
            [LOW_PAIRS[0], None, *LOW_PAIRS[1:]],
            [57, 480, 57, 56],
            BROADWAY,
        ),
        "odd chips",
    ),
    "a raise below the minimum": (
        make_history([500, 500], [15, None], HIGH_PAIRS[:1], [520, 480]),
        "below the standard minimum",
    ),
    "a payout to the worse hand": (
        make_history([100, 100], [90, 80], HIGH_PAIRS[:2], [0, 200]),
        "the payout on screen",
    ),
    "a gap": (
        replace(make_history([500, 500], [10], HIGH_PAIRS[:1], [480, 520]), gap="not drawn"),
        "not drawn",
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_phh_edge_case_is_complete_or_truncated(case, tmp_path, check_histories):
    hand, expected = CASES[case]
    write_histories(tmp_path, hand)
    (outcome,) = check_histories(tmp_path)
    assert expected in outcome and not outcome.startswith("FAILED")


def make_random_history(rng):
    """Return random legal betting among short stacks, with odd chips distributed one each."""
    stacks = [rng.choice([5, 15, 25, 47, 90, 200, 333]) for _ in range(rng.randint(2, 5))]
    betting, chips = Betting.start(dict(enumerate(stacks)), 0, 10), []
    while betting.actor is not None:
        raise_amounts = (
            [betting.min_raise, betting.stacks[betting.actor]] if betting.min_raise else []
        )
        chips.append(rng.choice([None, *[betting.to_call] * 4, *raise_amounts]))
        betting = betting.fold() if chips[-1] is None else betting.add_chips(chips[-1])
    deck = rng.sample([card for card in DECK if card[0] in "9TJQKA"], 15)
    hand = make_history(
        stacks, chips, [deck[2 * n : 2 * n + 2] for n in range(len(stacks))], (), deck[10:]
    )
    final_stacks = dict(betting.stacks)
    for pot in all_in_ev.award_showdown_pots(hand):
        for index, seat in enumerate(sorted(pot.seats, key=betting.postflop_order.index)):
            final_stacks[seat] += len(range(index, pot.chips, len(pot.seats)))
    return replace(hand, final_stacks=final_stacks)


def test_phh_random_betting_is_accepted_by_pokerkit(tmp_path, check_histories):
    rng = random.Random(1)
    write_histories(tmp_path, *(make_random_history(rng) for _ in range(200)))
    outcomes = Counter(check_histories(tmp_path))
    assert not [outcome for outcome in outcomes if outcome.startswith("FAILED")]
    assert outcomes[COMPLETE] > 150


@pytest.mark.parametrize(
    ("old_text", "new_text"),
    [('"p1 cc",', ""), ("cbr 60", "cbr 25"), ("cbr 60", "cbr 61"), ('"p1 f",', "")],
)
def test_check_histories_modified_history_fails(old_text, new_text, tmp_path, check_histories):
    write_histories(
        tmp_path, make_history([500, 300], [50, 40, 0, 70, None], ["Ah Kh"], [560, 240])
    )
    file = tmp_path / "hands.phhs"
    file.write_text(file.read_text().replace(old_text, new_text))
    assert check_histories(tmp_path)[0].startswith("FAILED")


@pytest.mark.parametrize("status", ["joined", "abandoned", "unseen"])
def test_phh_untracked_hand_is_omitted(status, tmp_path):
    assert write_histories(tmp_path, CASES["a muck"][0], status=status) is None
    assert f"left out: {status}" in (tmp_path / "hands.phhs").read_text()


def test_phh_untrusted_text_round_trips(tmp_path):
    text = "\"]\n[2]\nvariant = '''\\ \x7f\x1b ♠ 🂡"
    history = write_histories(tmp_path, replace(CASES["a muck"][0], gap=text), strategy=text)
    assert history["_strategy"] == history["_ended_early"] == text


def test_phh_unknown_final_stacks_are_omitted(tmp_path):
    history = write_histories(tmp_path, replace(CASES["a gap"][0], final_stacks={}))
    assert history["starting_stacks"] == [500, 500] and "finishing_stacks" not in history


def test_all_in_value_preflop_approximates_exact_value():
    hand = make_history([1000, 4000], [990, 3980], ["Ac As", "Kh Kd"])
    assert all_in_ev.compute_all_in_value(hand).expected_chips == pytest.approx(
        2000 * 0.812555 - 1000, abs=20
    )


def test_all_in_value_side_pot_uses_eligible_seats():
    """On the turn, 2 outs win the main pot, and 2 other outs lose the side pot."""
    chips = [20, 10, 0, 0, 0, 0, 280, 80, 280]
    hand = make_history([300, 100, 500], chips, ["Kh Kd", "Ah Ad", "Qh Qd"])
    assert all_in_ev.compute_all_in_value(hand).expected_chips == pytest.approx(
        300 * 2 / 42 + 400 * 40 / 42 - 300
    )


def test_all_in_value_flop_splits_ties():
    hand = make_history([100, 100], [10, 0, 80, 80], ["Ac Kc", "Ad Ks"])
    share = compute_exact_equity("Ac Kc", "2c 7d 9h", ["Ad Ks"]).equity_pct / 100
    assert all_in_ev.compute_all_in_value(hand).expected_chips == pytest.approx(200 * share - 100)


@pytest.mark.parametrize("case", ["a muck", "a free fold", "a gap"])
def test_all_in_value_without_all_in_showdown_is_none(case):
    assert all_in_ev.compute_all_in_value(CASES[case][0]) is None
