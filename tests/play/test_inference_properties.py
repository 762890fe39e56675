"""A spectated run fills a value exactly when all legal sequences that fit its frames agree."""

import random
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import product, takewhile

import pytest

from pokerbot.journal.schema import compute_chip_total
from pokerbot.play.events import DecisionMade
from pokerbot.play.spectator import Spectator
from pokerbot.poker import HERO, Action, Betting, Spot
from pokerbot.tracking import sequence_search
from pokerbot.tracking.observation import Observation
from support.scripted import (
    get_hand_records,
    make_hand,
    make_result_view,
    make_view,
    remove_fade,
    run_loop,
    run_spectator,
    simulate_game,
)


def capture_randomly(views, rng):
    """Drop single frames, occlude runs of frames, and hide the fade and the raise amount."""
    keep_probability, occlusion_probability = rng.choice([0.15, 0.4, 0.8, 1]), rng.choice([0, 0.1])
    is_video, is_sparse = rng.random() < 0.5, rng.random() < 0.4
    observations, is_continuous, occluded_count = [], False, 0
    for view in views:
        occluded_count = max(occluded_count - 1, 5 * (rng.random() < occlusion_probability))
        is_skipped = is_sparse and not (view.my_turn or view.finished)
        if occluded_count or is_skipped or rng.random() > keep_probability:
            is_continuous &= not view.my_turn
            continue
        if view.offer and rng.random() < 0.1:
            view = replace(view, offer=replace(view.offer, raise_amount=None))
        view = remove_fade(view) if rng.random() < 0.3 else view
        observations.append(Observation(view, bytes, is_continuous=is_continuous))
        is_continuous = is_video
    return observations


def get_caption(move):
    """Return the `action` column, which has All-In in place of Bet and Raise."""
    return "all-in" if move.all_in and move.action in (Action.BET, Action.RAISE) else move.action


def find_decision(hand, row):
    """Return the state at the hero's decision in `row` and the move taken, or None."""
    for state, next_state in zip(hand.states, hand.states[1:], strict=False):
        pot = sum(move.chips for move in state.moves)
        if (state.actor, state.street, pot) == (HERO, row.street, row.pot):
            return state, next_state.moves[-1]
    return None


def get_cells(record, row):
    is_all_in = row.action in (Action.BET, Action.RAISE) and row.amount == row.stack
    return "all-in" if is_all_in else row.action, row.amount, record.result, record.net_chips


def get_true_cells(hand, row):
    _, move = find_decision(hand, row)
    return get_caption(move), move.chips, hand.result, hand.net_chips


def assert_no_wrong_value(seed):
    """Check one random capture of a game. Return the counts of filled and empty cells."""
    hands, counts = simulate_game(seed), Counter()
    observations = capture_randomly([v for hand in hands for v in hand.views], random.Random(seed))
    events, messages = run_spectator(observations)
    records = get_hand_records(events)
    assert all(message.startswith("No frame shows") for message in messages)
    assert len(get_hand_records(events)) >= len({o.view.hand for o in observations})
    spots = iter(event.spot for event in events if isinstance(event, DecisionMade))
    for record in (record for record in records if record.history):
        hand, history = hands[record.screen_hand_number - 1], record.history
        assert history.moves == (hand.moves[: len(history.moves)] if history.gap else hand.moves)
        assert history.stacks in ({}, hand.views[0].starting_stacks)
        assert history.final_stacks in ({}, hand.views[-1].stacks)
        assert history.small_blind in (0, hand.states[0].big_blind // 2)
        assert history.contenders in ((), tuple(sorted(hand.states[-1].active_seats)))
        assert record.net_chips in (None, hand.net_chips)
        assert record.status != "no decision" or not hand.hero_actions
        for row in record.turns:
            for cell, expected in zip(
                get_cells(record, row), get_true_cells(hand, row), strict=True
            ):
                assert cell in (None, expected)
                counts["empty" if cell is None else "filled"] += 1
            spot, (state, _) = next(spots), find_decision(hand, row)
            assert spot.moves == state.moves[: len(spot.moves)]
            if history.small_blind:
                expected = Spot.from_betting(state, spot.hole, spot.board, equity=spot.equity)
                assert replace(spot, moves=state.moves, past=(), seed=0) == expected
    total = compute_chip_total(records)
    if total.is_complete and observations:
        spanned = hands[observations[0].view.hand - 1 : observations[-1].view.hand]
        assert total.chips == sum(hand.net_chips for hand in spanned)
    return counts


def test_spectator_dropped_and_occluded_frames_fills_no_wrong_value():
    counts = sum(map(assert_no_wrong_value, range(80)), Counter())
    assert counts["filled"] > 2 * counts["empty"] > 150


def test_spectator_exhausted_budget_fills_fewer_values_and_no_wrong_one(monkeypatch):
    counts = sum(map(assert_no_wrong_value, range(15)), Counter())
    monkeypatch.setattr(sequence_search, "MAX_STEP_COUNT", 6)
    exhausted_counts = sum(map(assert_no_wrong_value, range(15)), Counter())
    assert exhausted_counts["empty"] > counts["empty"]


def iter_state_sequences(states):
    """Yield every legal continuation of `states`. Only the hero folds when it could check."""
    betting = states[-1]
    if betting.actor is None:
        yield states
        return
    raises = range(betting.min_raise or 0, betting.stacks[betting.actor] + 1)
    next_states = [
        *map(betting.add_chips, [betting.to_call, *(raises if betting.min_raise else ())])
    ]
    if betting.to_call or betting.actor == HERO:
        next_states.append(betting.fold())
    for next_state in next_states:
        yield from iter_state_sequences([*states, next_state])


def enumerate_hands(stacks, small_blind_seat):
    """Return every hand from `stacks` with a small blind of 1, each with the frames it can show.

    A frame is a set of views, because the hero's fade and the opponents' cards can appear late.
    """
    hands = []
    for states in iter_state_sequences([Betting.start(stacks, small_blind_seat, 1)]):
        seats = states[-1].active_seats
        results = {
            make_result_view(states[-1], dict(zip(seats, ranks, strict=True)), 2, version=version)
            for ranks in product(range(len(seats)), repeat=len(seats))
            for version in (1, 2)
        }
        views = make_hand(states, dict.fromkeys(seats, 0), 2).views[:-1]
        frames = [{view, remove_fade(view)} for view in views]
        for result in sorted(results, key=repr):
            hero, *opponents = result.seats
            unturned = replace(result, seats=(hero, *(replace(s, cards=()) for s in opponents)))
            hand = make_hand(states[:1], dict.fromkeys(stacks, 0), 2)
            hand = replace(hand, states=states, views=[*views, result])
            result_frame = {result, unturned, remove_fade(result), remove_fade(unturned)}
            hands.append((hand, [*frames, result_frame, make_next_hand_frame(result)]))
    return hands


def make_next_hand_frame(result):
    stacks = {seat: chips for seat, chips in result.stacks.items() if chips}
    if HERO not in stacks or len(stacks) < 2:
        return set()
    return {make_view(Betting.start(stacks, HERO, 1), 3, is_lit=False)}


def can_produce(frames, observations):
    """Return whether `frames` show `observations` in order, skipping no decision in a video."""
    positions = {-1}
    for observation in observations:
        next_positions = set()
        for position in positions:
            for index in range(position + 1, len(frames)):
                if observation.view in frames[index]:
                    next_positions.add(index)
                if observation.is_continuous and any(view.my_turn for view in frames[index]):
                    break
        positions = next_positions
    return bool(positions)


class KnownBlindSpectator(Spectator):
    def get_small_blind(self, view):
        return 1


def assert_exact(stacks, small_blind_seat, sample_count):
    """Compare random captures with all hands that fit. Return the counts of cells by state."""
    hands, indices_by_view = enumerate_hands(stacks, small_blind_seat), defaultdict(set)
    for index, (_, frames) in enumerate(hands):
        for view in set().union(*frames):
            indices_by_view[view].add(index)
    previous_result = hands[0][0].views[-1]
    previous_seats = tuple(replace(s, stack=stacks[s.number]) for s in previous_result.seats)
    previous_result = replace(previous_result, hand=1, seats=previous_seats)
    rng, counts = random.Random(1), Counter()
    for _ in range(sample_count):
        hand, frames = rng.choice(hands)
        observations = [
            observation
            for observation in capture_randomly([*hand.views, *frames[-1]], rng)
            if observation.view in indices_by_view
        ]
        if not can_produce(frames, observations) or not any(o.view.my_turn for o in observations):
            continue
        indices = set.intersection(*(indices_by_view[o.view] for o in observations))
        candidates = [hands[i][0] for i in indices if can_produce(hands[i][1], observations)]
        source = KnownBlindSpectator(
            [Observation(previous_result, bytes), *observations], is_stream=False
        )
        (record,) = get_hand_records(run_loop(source), "played")
        for row in record.turns:
            columns = zip(
                *(get_true_cells(candidate, row) for candidate in candidates), strict=True
            )
            expected = tuple(values[0] if len(set(values)) == 1 else None for values in columns)
            assert get_cells(record, row) == expected, (hand.moves, observations)
            counts.update("empty" if cell is None else "filled" for cell in expected)
        moves_by_index = zip(*(candidate.moves for candidate in candidates), strict=False)
        common_moves = takewhile(lambda moves: len(set(moves)) == 1, moves_by_index)
        assert record.history.moves == tuple(moves[0] for moves in common_moves), (
            hand.moves,
            observations,
        )
    return counts


@pytest.mark.parametrize(
    ("stacks", "small_blind_seat"),
    [({0: 7, 1: 6}, 0), ({0: 6, 1: 8}, 1), ({0: 4, 1: 3, 2: 5}, 1)],
)
def test_spectator_small_hands_agrees_with_enumeration(stacks, small_blind_seat):
    counts = assert_exact(stacks, small_blind_seat, 200)
    assert min(counts["filled"], counts["empty"]) > 50
