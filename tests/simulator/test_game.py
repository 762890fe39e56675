"""Simulated games: the rules, checked against PokerKit, seeded deals, and fairness of seats."""

import copy
import itertools
import runpy
from collections import Counter

import pytest

from pokerbot.journal.reader import read_run
from pokerbot.journal.schema import JOURNAL_FILENAME, RunStart
from pokerbot.journal.spots import iter_spots
from pokerbot.poker import HERO, BlindSchedule
from pokerbot.reports import phh
from pokerbot.simulator.game import SimulatedGame
from pokerbot.strategy import load_strategy
from pokerbot.util.files import write_atomically
from pokerbot.util.jsonl import encode_line
from pokerbot.util.stats import compute_wilson_interval
from support import PROJECT_ROOT
from support.simulation import make_game, play_randomly

KNOWN_DEPARTURES = (
    "a short big blind, which PokerTH has the others call in full",
    "a split pot, whose odd chips PokerTH shares out in its own way",
    "a bet or raise below the standard minimum",
)


def play_game(*arguments, **options):
    game = make_game(*arguments, **options)
    return game.play(), game.records


def write_run(directory, records):
    settings = {"strategy": "random", "deals": 1}
    start = RunStart(
        version="", started="", source="simulated", seed=0, strategy="", settings=settings
    )
    numbered_records = (
        copy.replace(record, number=number if record.turns else None)
        for number, record in enumerate(records, 1)
    )
    write_atomically(directory / JOURNAL_FILENAME, map(encode_line, [start, *numbered_records]))
    return read_run(directory)


def test_game_with_mixed_opponents_replays_to_same_stacks_in_pokerkit(tmp_path):
    pytest.importorskip("pokerkit")
    checker = runpy.run_path(str(PROJECT_ROOT / "scripts" / "validation" / "check_histories.py"))
    opponents = [play_randomly, None, load_strategy("loose-aggressive")]
    games = (
        play_game(play_randomly, (2, 3, 6, 10)[number % 4], number=number, opponents=opponents)
        for number in itertools.count(1)
    )
    records = itertools.islice((record for _, records in games for record in records), 1000)
    write_atomically(tmp_path / "hands.phhs", phh.encode_histories(write_run(tmp_path, records)))
    verdicts = Counter(checker["check_run"](tmp_path))
    assert verdicts.total() == 1000
    assert verdicts.pop(checker["COMPLETE"]) > 900
    assert set(verdicts) <= {f"ended early: {reason}" for reason in KNOWN_DEPARTURES}


@pytest.mark.parametrize("player_count", [2, 6, 10])
def test_game_conserves_chips_and_derives_position_from_stacks(player_count):
    for number in range(1, 6):
        position, records = play_game(play_randomly, player_count, number=number)
        total_chips = 1000 * player_count
        assert {sum(record.history.final_stacks.values()) for record in records} == {total_chips}
        assert all(first.after == second.before for first, second in itertools.pairwise(records))
        last_hand = records[-1].history
        survivor_count = sum(chips > 0 for chips in last_hand.final_stacks.values())
        assert (position == 1) == (records[-1].after == total_chips)
        assert position == 1 or survivor_count < position <= len(last_hand.stacks)


@pytest.mark.parametrize("player_count", [2, 5, 9])
def test_game_against_copies_wins_fair_share(player_count):
    strategy, game_count = load_strategy("pot-odds"), 400
    table = player_count, 1000, BlindSchedule(50, 2, 1000 * player_count)
    positions = [
        SimulatedGame(
            strategy, *table, seed=0, number=number, opponents=[strategy], keep_records=False
        ).play()
        for number in range(1, game_count + 1)
    ]
    interval = compute_wilson_interval(positions.count(1), game_count)
    assert interval.low < 1 / player_count < interval.high


def test_game_deals_same_cards_for_any_strategy_and_opponents():
    comparison_counts = Counter()
    for number in range(1, 9):
        _, first_records = play_game(load_strategy("calling-station"), 6, number=number)
        _, second_records = play_game(
            load_strategy("pot-odds"), 6, number=number, opponents=[play_randomly]
        )
        for first_record, second_record in zip(first_records, second_records, strict=False):
            first, second = first_record.history, second_record.history
            assert first.board[: len(second.board)] == second.board[: len(first.board)]
            for seat in first.cards.keys() & second.cards.keys():
                assert first.cards[seat] == second.cards[seat]
                comparison_counts[seat == HERO, first.stacks.keys() == second.stacks.keys()] += 1
    assert comparison_counts[True, False] and comparison_counts[False, True]


def test_game_is_determined_by_seed():
    games = [play_game(play_randomly, seed=seed) for seed in (-5, -5, 5)]
    assert games[0] == games[1] != games[2]


def test_game_without_records_has_same_result():
    recorded, unrecorded = (
        make_game(load_strategy("pot-odds"), keep_records=keep) for keep in (True, False)
    )
    assert recorded.play() == unrecorded.play() and not unrecorded.records
    assert unrecorded.hand_count == len(recorded.records)
    assert unrecorded.big_blinds_won == pytest.approx(
        sum(record.net_chips / (2 * record.history.small_blind) for record in recorded.records)
    )


def test_game_fills_seats_with_opponents_in_rotation():
    names = "calling-station", "all-in", "calling-station"
    hero, *opponents = map(load_strategy, names)
    _, records = play_game(hero, 5, opponents=opponents)
    raisers = {move.seat for move in records[0].history.moves if move.action == "raise"}
    assert raisers and raisers <= {1, 3}


def test_journal_restores_spots_that_strategy_received(tmp_path):
    spots = []
    _, records = play_game(lambda spot: spots.append(spot) or play_randomly(spot), 6)
    assert spots and [spot for _, _, spot in iter_spots(write_run(tmp_path, records))] == spots


def test_history_omits_folded_and_mucked_cards():
    games = (play_game(play_randomly, 2, number=number) for number in range(1, 21))
    hands = [record.history for _, records in games for record in records]
    assert all(hand.cards.keys() <= {HERO, *hand.contenders} for hand in hands)
    assert all(hand.cards.keys() == {HERO} for hand in hands if len(hand.contenders) == 1)
    mucked = [hand for hand in hands if len(hand.contenders) == 2 and 1 not in hand.cards]
    assert mucked and all(hand.final_stacks[1] < hand.stacks[1] for hand in mucked)
