import random
from dataclasses import replace

import numpy as np
import pytest

from pokerbot.equity import COMBOS, compute_exact_equity, rank_hands
from pokerbot.equity.hand_strength import (
    COMBO_INDICES,
    STRENGTH_ROW_COUNT,
    compute_mean_strength,
    enumerate_runouts,
)
from pokerbot.opponent.boards import (
    COUNTED_ROW,
    compute_strength_by_turn,
    get_board_strength,
    get_strengths_by_street,
)
from pokerbot.opponent.computer import ComputerPlayers, draw_offsets
from pokerbot.opponent.history import build_current_state, estimate_blind_schedule, rebuild_state
from pokerbot.opponent.likelihood import compute_hand_likelihoods
from pokerbot.opponent.model import choose_move_for_rating, get_thresholds
from pokerbot.opponent.offsets import compute_offset_weights
from pokerbot.opponent.ratings import OFFSETS
from pokerbot.opponent.state import FOLD, NO_SEAT, SEAT_STATE, advance_actor, apply_move
from pokerbot.opponent.state import distribute_state_pots as pay_out_state
from pokerbot.poker import DECK, HERO, Betting, Hand, Player, Spot, Verdict, parse_cards
from pokerbot.poker.pots import distribute_pots
from pokerbot.strategy import load_strategy, request_decision
from pokerbot.strategy.shark import shark

STEAL = Hand(stacks={}, final_stacks={0: 5000, 1: 5000}, contenders=(HERO,), gap="joined late")


def make_spot(betting, hole, board="", **changes):
    seats = sorted(betting.stacks)
    spot = Spot(
        hole=parse_cards(hole),
        board=parse_cards(board)[: betting.street.card_count],
        pot=sum(move.chips for move in betting.moves),
        to_call=betting.to_call,
        min_raise=betting.min_raise,
        big_blind=betting.big_blind,
        players=tuple(
            Player(s, betting.stacks[s], betting.bets[s], s in betting.active_seats) for s in seats
        ),
        equity=0.5,
        dealer=betting.postflop_order[-1],
        moves=betting.moves,
    )
    return replace(spot, **changes)


def make_heads_up_betting(*chips, small_blind_seat=0, small_blind=10):
    betting = Betting.start({0: 5000, 1: 5000}, small_blind_seat, small_blind)
    for added in chips:
        betting = betting.add_chips(added)
    return betting


def make_random_hand(rng):
    """Return the stacks and each betting state, at a table with empty seats and short stacks."""
    seats = [HERO, *sorted(rng.sample(range(1, 10), rng.randint(1, 9)))]
    stacks = {seat: rng.choice([rng.randint(1, 60), rng.randint(200, 9000)]) for seat in seats}
    states = [Betting.start(stacks, rng.choice(seats), rng.choice([10, 80]))]
    while (betting := states[-1]).actor is not None:
        random_value, stack = rng.random(), betting.stacks[betting.actor]
        if random_value < 0.2 and betting.to_call:
            states.append(betting.fold())
        elif random_value < 0.85 or betting.min_raise is None:
            states.append(betting.add_chips(betting.to_call))
        else:
            states.append(betting.add_chips(min(stack, betting.min_raise * rng.choice([1, 2, 50]))))
    return stacks, states


def iter_random_spots(count):
    rng = random.Random(1)
    while count > 0:
        for betting in make_random_hand(rng)[1]:
            if betting.actor == HERO:
                cards, count = rng.sample(DECK, 7), count - 1
                yield make_spot(betting, cards[:2], cards[2:], seed=rng.getrandbits(64))


def get_card_indices(cards):
    return tuple(map(DECK.index, parse_cards(cards)))


def test_shark_with_partial_history_returns_legal_explained_decision():
    rng = random.Random(2)
    for spot in iter_random_spots(120):
        truncated_moves = spot.moves[: rng.randrange(len(spot.moves))]
        for variant in spot, replace(spot, moves=truncated_moves, dealer=None, past=(STEAL,) * 9):
            decision = request_decision(load_strategy("shark"), variant)
            assert decision.reason.endswith(".")
            assert variant.to_call or decision.verdict is not Verdict.FOLD


def test_shark_is_independent_of_call_order():
    spots = list(iter_random_spots(20))
    first = [shark(spot) for spot in spots]
    for cached_function in compute_strength_by_turn, get_board_strength:
        cached_function.cache_clear()
    assert [shark(spot) for spot in reversed(spots)] == first[::-1]


def test_compiled_state_matches_betting_rules_and_conserves_chips():
    rng = random.Random(3)
    for _ in range(600):
        stacks, states = make_random_hand(rng)
        seats = sorted(stacks)
        state, _ = rebuild_state(stacks, states[0].big_blind, states[0].moves, 0)
        for betting, after in zip(states, [*states[1:], None], strict=True):
            advance_actor(state)
            if after is None:
                assert state["actor"] == NO_SEAT
                break
            assert seats[state["actor"]] == betting.actor
            assert state["is_raising_closed"] == betting.is_raising_closed
            apply_move(
                state, after.moves[-1].chips if betting.actor in after.active_seats else FOLD
            )
        seat_states = np.zeros(len(seats), SEAT_STATE)
        seat_states["rank"] = ranks = rng.choices(range(3), k=len(seats))
        pay_out_state(state, seat_states)
        final_stacks = state["final_stack"][: len(seats)].tolist()
        assert dict(zip(seats, final_stacks, strict=True)) == distribute_pots(
            betting, dict(zip(seats, ranks, strict=True))
        )
        assert sum(final_stacks) == sum(stacks.values())


@pytest.mark.parametrize("board", ["Qh 7h 2c", "Qh 7h 2c 7d", "Qh 7h 2c 7d 3h"])
def test_bulk_strength_is_close_to_exact_equity(board):
    direct, by_street = (
        compute_mean_strength(enumerate_runouts(get_card_indices(board))),
        get_strengths_by_street(get_card_indices(board)),
    )
    for hole in "Ah Kh", "Qs Jd", "5c 4c":
        hand = COMBO_INDICES[get_card_indices(hole)]
        assert 100 * direct[1, hand] == pytest.approx(
            compute_exact_equity(hole, board).equity_pct, abs=2
        )
        assert by_street[-1, :STRENGTH_ROW_COUNT, hand] == pytest.approx(direct[:, hand], abs=1e-4)


def test_likelihood_larger_bet_implies_stronger_hand():
    board = "Qh 7h 2c 9d 3s"
    strengths = get_strengths_by_street(get_card_indices(board))

    def compute_mean_strength_after(bet):
        spot = make_spot(make_heads_up_betting(10, 0, 0, 0, 0, 0, bet), "As 4d", board)
        weights = compute_hand_likelihoods(build_current_state(spot)[1], 1, strengths).sum(
            axis=(0, 1)
        )
        return np.average(strengths[-1, 1], weights=weights)

    assert (
        compute_mean_strength_after(0)
        < compute_mean_strength_after(100)
        < compute_mean_strength_after(160)
    )


def test_offset_weights_smaller_bet_implies_tighter_offset():
    def estimate_offset_after(bet):
        stacks = {0: 5000, 1: 5000}
        showdown = Hand(
            stacks=stacks,
            final_stacks=stacks,
            small_blind=10,
            moves=make_heads_up_betting(10, 0, 0, 0, 0, 0, bet, bet).moves,
            board=parse_cards("Qh 7h 2c 9d 3s"),
            cards={0: ("As", "4d"), 1: ("Qs", "4c")},
            contenders=(0, 1),
        )
        return np.average(OFFSETS, weights=compute_offset_weights([showdown, STEAL], [1])[1])

    assert estimate_offset_after(60) > 0 > estimate_offset_after(120)


def test_shark_against_strong_range_overbets_nuts_and_folds_air():
    betting = make_heads_up_betting(10, 0, 20, 20, 60, 60, 160)
    nuts = shark(make_spot(betting, "Ah Kh", "Qh 7h 2c 9d 3h", past=(STEAL,) * 7))
    assert nuts.verdict is Verdict.RAISE
    assert nuts.amount > 2000
    assert shark(make_spot(betting, "5c 4d", "Qh 7h 2c 9d Kh")).verdict is Verdict.FOLD


@pytest.mark.parametrize(("hole", "verdict"), [("As Ad", Verdict.RAISE), ("7c 2d", Verdict.FOLD)])
def test_shark_short_stack_pushes_or_folds(hole, verdict):
    betting = Betting.start({0: 1500, 1: 9000, 2: 9000, 3: 9000, 4: 500, 5: 1000}, 4, 160)
    assert shark(make_spot(betting, hole, past=(STEAL,) * 7)).verdict is verdict


@pytest.mark.parametrize(("hole", "verdict"), [("As Ad", Verdict.CALL), ("7c 2d", Verdict.FOLD)])
def test_shark_all_in_without_history_uses_own_model(hole, verdict):
    decision = shark(
        make_spot(make_heads_up_betting(4680, small_blind_seat=1, small_blind=320), hole, moves=())
    )
    assert decision.verdict is verdict
    assert "against the opponent's likely hands" in decision.reason


def test_shark_deep_stack_declines_all_in_and_cites_risk():
    decision = shark(make_spot(make_heads_up_betting(4990, small_blind_seat=1), "Ks Kd"))
    assert decision.verdict is Verdict.FOLD
    assert "risk" in decision.reason


@pytest.mark.parametrize(
    ("blinds", "hands", "progress"),
    [
        ([20], 8, 1 / 8),
        ([20] * 3 + [40] * 2, 3, 2 / 3),
        ([20] * 20 + [40] * 5, 20, 1 / 4),
        ([20] * 2 + [40] * 12 + [80] * 3, 12, 1 / 4),  # joined late in a level
        ([20] * 4 + [40] * 4 + [60] * 4 + [80], 8, 1 / 8),  # a list of blinds that rise by less
        ([20] * 500, 40, 1),
        ([40] * 3 + [20], 8, 1 / 8),
    ],
)
def test_estimate_blind_schedule_uses_observed_blinds(blinds, hands, progress):
    assert estimate_blind_schedule(blinds) == pytest.approx((hands, progress))
    past = tuple(replace(STEAL, small_blind=big_blind // 2) for big_blind in blinds[:-1])
    betting = make_heads_up_betting(small_blind=blinds[-1] // 2)
    state, _ = build_current_state(make_spot(betting, "As Ad", past=(STEAL, *past)))
    assert (state["hands_per_level"], state["level_progress"]) == pytest.approx((hands, progress))


def get_model_move(betting, rating, steal_count=3):
    """Return the model's move in seat 1, without bluffing or slow play."""
    state, _ = rebuild_state({0: 5000, 1: 5000}, 20, betting.moves, steal_count)
    advance_actor(state)
    assert state["actor"] == 1
    return choose_move_for_rating(
        state, get_thresholds(state, 1, state["current_bet"]), rating, False, 0.99
    )


def test_model_calls_bet_below_its_investment():
    assert get_model_move(make_heads_up_betting(190, 180, 0, 199), rating=5) == 199
    assert get_model_move(make_heads_up_betting(190, 180, 0, 200), rating=5) == FOLD


def test_model_bet_size_increases_with_rating_and_steal_count():
    river = make_heads_up_betting(10, 0, 0, 0, 0, 0)
    assert [get_model_move(river, rating) for rating in (56, 57, 63, 99)] == [0, 20, 40, 280]
    assert [get_model_move(river, 60, steal_count) for steal_count in (0, 3, 7, 50)] == [
        0,
        20,
        80,
        80,
    ]


def test_counted_row_on_river_approximates_fraction_beaten():
    board = get_card_indices("Qh 7h 2c 9d 3s")
    unblocked = COMBOS[~np.isin(COMBOS, board).any(axis=1)]
    ranks = rank_hands(np.c_[unblocked, np.tile(board, (len(unblocked), 1))])
    count = get_board_strength(board)[COUNTED_ROW, COMBO_INDICES[unblocked[:, 0], unblocked[:, 1]]]
    assert count == pytest.approx((ranks[:, None] <= ranks).mean(axis=1), abs=0.06)
    assert count[ranks.argmin()] == 1


def test_computer_moves_are_legal_and_likelihood_favors_true_combo():
    rng, likelihood_ratios = np.random.default_rng(0), []
    for player_count in (2, 3, 6, 10) * 8:
        deck = rng.permutation(52).tolist()
        holes = {seat: (deck[5 + 2 * seat], deck[6 + 2 * seat]) for seat in range(player_count)}
        computers = ComputerPlayers(holes, tuple(deck[:5]), draw_offsets(rng, player_count), 0, rng)
        stacks = dict.fromkeys(holes, 5000)
        betting = Betting.start(stacks, int(rng.integers(player_count)), 10)
        while (before := betting).actor is not None:
            betting = (
                betting.add_chips(betting.to_call)
                if betting.actor == HERO
                else computers.apply_next_action(betting)
            )
            chips = betting.moves[-1].chips
            assert chips in (0, before.to_call) or before.min_raise <= chips <= 5000
        _, moves = rebuild_state(stacks, 20, betting.moves, 0)
        strengths = get_strengths_by_street(tuple(deck[:5]))
        for seat in set(betting.active_seats) - {HERO}:
            weights = compute_hand_likelihoods(moves, seat, strengths).sum(axis=(0, 1))
            likelihood_ratios.append(weights[COMBO_INDICES[holes[seat]]] / weights.mean())
    assert np.exp(np.log(likelihood_ratios).mean()) > 3
