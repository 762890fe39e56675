"""Builders of betting states, spots and finished hands from a line of actions."""

import random

from pokerbot.poker import DECK, HERO, Betting, Hand, Spot, parse_cards

FOLD, CALL = "fold", "call"


def play_line(*actions, stacks=(2000, 2000), small_blind_seat=0, small_blind=10):
    """Return the state after `actions`: `FOLD`, `CALL` (or check), or the chips to add."""
    state = Betting.start(dict(enumerate(stacks)), small_blind_seat, small_blind)
    for action in actions:
        if action == FOLD:
            state = state.fold()
        else:
            state = state.add_chips(state.to_call if action == CALL else action)
    return state


def make_spot(state, hole, board="", **fields):
    """Return the actor's spot; `board` may have more cards than the street shows."""
    board = parse_cards(board)[: state.street.card_count]
    return Spot.from_betting(state, parse_cards(hole), board, equity=0.5, **fields)


def make_finished_hand(*actions, stacks=(2000, 2000), small_blind_seat=0, small_blind=10):
    """Return a hand for `Spot.past`. Its final stacks are not computed."""
    state = play_line(
        *actions, stacks=stacks, small_blind_seat=small_blind_seat, small_blind=small_blind
    )
    return Hand(
        stacks=dict(enumerate(stacks)),
        final_stacks=dict(enumerate(stacks)),
        small_blind=small_blind,
        moves=state.moves,
        contenders=tuple(sorted(state.active_seats)),
    )


def iter_random_spots(count, seed, max_player_count=10):
    """Yield spots from random play with empty seats, very short stacks and any bet size."""
    rng = random.Random(seed)
    while True:
        seats = [HERO, *rng.sample(range(1, 10), rng.randint(1, max_player_count - 1))]
        stacks = {
            seat: rng.choice([rng.randint(1, 90), *rng.sample(range(90, 9000), 3)])
            for seat in seats
        }
        state, cards = Betting.start(stacks, rng.choice(seats), 10), rng.sample(DECK, 7)
        while state.actor is not None:
            if state.actor == HERO:
                yield make_spot(state, cards[:2], cards[2:], seed=rng.getrandbits(64))
                if not (count := count - 1):
                    return
            random_value = rng.random()
            if random_value < (0.4 if state.to_call else 0.03) and state.actor != HERO:
                state = state.fold()
            elif random_value < 0.75 or state.min_raise is None:
                state = state.add_chips(state.to_call)
            else:
                amount = round(state.min_raise * rng.choice([1, 1.3, 2, 4, 100]))
                state = state.add_chips(min(state.stacks[state.actor], amount))
