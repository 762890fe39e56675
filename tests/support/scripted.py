"""Simulated games as table views, and a harness for the playing loop."""

import random
from dataclasses import dataclass, replace
from itertools import pairwise

from pokerbot.journal.schema import HandRecord
from pokerbot.play.loop import PlayLoop
from pokerbot.play.spectator import Spectator
from pokerbot.poker import (
    DECK,
    HERO,
    Action,
    ActionButtons,
    Betting,
    Decision,
    Seat,
    TableView,
    Verdict,
)
from pokerbot.poker.pots import distribute_pots, sum_contributions
from pokerbot.tracking.executed_action import ExecutedAction
from pokerbot.tracking.observation import Observation
from pokerbot.tracking.state_filter import StateFilter


def make_view(betting, hand=1, deck=DECK, *, is_lit=True):
    """Return the table in the state `betting`. Unless `is_lit`, the actor is not highlighted."""
    lit_seat = betting.actor if is_lit else None
    badges = {
        move.seat: "allin" if move.all_in else move.action.value
        for move in betting.moves[2:]
        if move.street is betting.street and move.seat != lit_seat
    }
    seats = tuple(
        Seat(
            number=seat,
            stack=betting.stacks[seat],
            bet=betting.bets[seat],
            has_cards=seat in betting.active_seats or seat == HERO,
            cards=deck[5:7] if seat == HERO else (),
            dimmed=seat == HERO and seat not in betting.active_seats,
            puck="big_blind" if seat == betting.moves[1].seat else None,
            badge=badges.get(seat),
            lit=seat == lit_seat,
        )
        for seat in sorted(betting.stacks)
    )
    buttons = None
    if lit_seat == HERO:
        buttons = ActionButtons(
            to_call=betting.to_call,
            raise_amount=betting.min_raise,
            all_in=not betting.is_raising_closed,
        )
    bets = sum(betting.bets.values())
    return TableView(
        game=1,
        hand=hand,
        street=betting.street,
        board=deck[: betting.street.card_count],
        total=sum(move.chips for move in betting.moves) - bets,
        bets=bets,
        seats=seats,
        offer=buttons,
    )


def make_move_view(before, after, hand=1, deck=DECK):
    """Return the table just after the move from `before` to `after`, with the bets uncollected."""
    bets = {**before.bets, before.actor: before.bets[before.actor] + after.moves[-1].chips}
    return make_view(replace(after, street=before.street, bets=bets), hand, deck, is_lit=False)


def make_result_view(betting, ranks, hand=1, deck=DECK, *, version=1):
    """Return the table after the payout. Version 2 marks only the winners who paid least."""
    view, stacks = make_view(betting, hand, deck), distribute_pots(betting, ranks)
    best_rank = min(ranks[seat] for seat in betting.active_seats)
    winners = [seat for seat in betting.active_seats if ranks[seat] == best_rank]
    if version == 2:
        contributions = sum_contributions(betting.moves)
        min_contribution = min(contributions[seat] for seat in winners)
        winners = [seat for seat in winners if contributions[seat] == min_contribution]
    is_showdown = len(betting.active_seats) > 1
    seats = tuple(
        replace(
            seat,
            stack=stacks[seat.number],
            bet=0,
            badge="winner" if seat.number in winners else None,
            cards=seat.cards
            or (deck[5 + 2 * seat.number :][:2] if is_showdown and seat.number in winners else ()),
        )
        for seat in view.seats
    )
    board = deck[:5] if is_showdown else view.board
    return replace(view, street=None, board=board, total=0, bets=0, seats=seats)


def remove_fade(view):
    """Return `view` as it looks before a folded hero's cards have faded."""
    return replace(view, seats=(replace(view.seats[0], dimmed=False), *view.seats[1:]))


def apply_random_move(betting, rng):
    random_value = rng.random()
    if random_value < (0.25 if betting.to_call else 0.05 * (betting.actor == HERO)):
        return betting.fold()
    if random_value > 0.75 and betting.min_raise:
        max_chips = min(betting.stacks[betting.actor], 3 * betting.min_raise)
        return betting.add_chips(
            rng.choice([betting.min_raise, rng.randint(betting.min_raise, max_chips)])
        )
    return betting.add_chips(betting.to_call)


@dataclass(frozen=True)
class SimulatedHand:
    states: list[Betting]
    """The state before each move, and the final state."""
    views: list[TableView]

    @property
    def moves(self):
        return self.states[-1].moves

    @property
    def hero_actions(self):
        return [ExecutedAction(m.action, m.chips) for m in self.moves[2:] if m.seat == HERO]

    @property
    def net_chips(self):
        return self.views[-1].stacks[HERO] - self.views[0].starting_stacks[HERO]

    @property
    def result(self):
        if any(action is Action.FOLD for action, _ in self.hero_actions):
            return "Fold"
        return "W" if self.net_chips >= 0 else "L"


def make_hand(states, ranks, hand=1, deck=DECK, *, version=1):
    """Return the hand with a view before and after each move, and one of the payout."""
    views = [make_view(states[0], hand, deck, is_lit=False)]
    for before, after in pairwise(states):
        views += make_view(before, hand, deck), make_move_view(before, after, hand, deck)
    views.append(make_result_view(states[-1], ranks, hand, deck, version=version))
    return SimulatedHand(states, views)


def simulate_game(seed, max_player_count=6, hand_count=6):
    """Return hands with short stacks and few ranks, so that side pots and ties are common."""
    rng, hands = random.Random(seed), []
    seats, version = range(rng.randint(2, max_player_count)), rng.choice([1, 2])
    stacks = dict.fromkeys(seats, rng.choice([150, 700]))
    for number in range(1, hand_count + 1):
        if HERO not in stacks or len(stacks) < 2:
            break
        small_blind = 10 if number < 4 else 20
        states = [Betting.start(stacks, sorted(stacks)[number % len(stacks)], small_blind)]
        while states[-1].actor is not None:
            states.append(apply_random_move(states[-1], rng))
        ranks = {seat: rng.randrange(4) for seat in stacks}
        hands.append(make_hand(states, ranks, number, tuple(rng.sample(DECK, 25)), version=version))
        stacks = {seat: chips for seat, chips in hands[-1].views[-1].stacks.items() if chips}
    return hands


def always_call(spot):
    return Decision(Verdict.CALL)


def run_loop(source, strategy=always_call):
    """Return the playing loop's events."""
    return list(PlayLoop(source, strategy, deals=1, seed=1, save_screenshots=True).iter_events())


def make_observations(views, is_continuous=False):
    return [Observation(view, bytes, is_continuous=is_continuous) for view in views]


def run_spectator(observations, is_stream=False):
    """Return the loop's events on `observations`, and the state filter's messages."""
    messages = []
    states = StateFilter(observations, messages.append)
    return run_loop(Spectator(states, is_stream=is_stream)), messages


def get_hand_records(events, status=None):
    return [e for e in events if isinstance(e, HandRecord) and status in (None, e.status)]


def get_actions(events):
    """Return the recorded actions of each played hand."""
    records = get_hand_records(events, "played")
    return [[ExecutedAction(row.action, row.amount) for row in hand.turns] for hand in records]
