"""Each seat's view of a simulated game."""

import copy
import dataclasses
import pickle
import random

import msgspec
import pytest

from pokerbot.poker import HERO, Spot
from pokerbot.simulator import observation
from pokerbot.simulator.game import SimulatedGame
from pokerbot.strategy import load_strategy
from support.simulation import make_game, play_randomly


def observe_game(player_count, number, edit_deck=lambda hand_index, deck: None):
    """Return a game's hands, and the seat and spot of every decision."""
    decisions = []

    class EditedGame(SimulatedGame):
        def _shuffle_deck(self):
            edit_deck(self.hand_count, deck := super()._shuffle_deck())
            return deck

    def make_observer(seat):
        return lambda spot: decisions.append((seat, spot)) or play_randomly(spot)

    hero, *opponents = map(make_observer, range(player_count))
    game = make_game(hero, player_count, number=number, game_type=EditedGame, opponents=opponents)
    game.play()
    return [record.history for record in game.records], decisions


@pytest.mark.parametrize("number", range(40))
def test_spot_is_independent_of_hidden_cards(number):
    rng = random.Random(number)
    player_count = rng.randint(2, 10)
    hands, decisions = observe_game(player_count, number)
    decision_index = rng.randrange(len(decisions))
    seat, spot = decisions[decision_index]

    def shuffle_hidden_cards(hand_index, deck):
        board, fixed_seats = spot.board, {seat}
        if hand_index < len(spot.past):  # a showdown's cards determine the later stacks
            hand = hands[hand_index]
            board, fixed_seats = hand.board, {seat, *hand.contenders * (len(hand.contenders) > 1)}
        fixed_indexes = {5 + 2 * fixed + offset for fixed in fixed_seats for offset in (0, 1)}
        indexes = [index for index in range(len(board), 52) if index not in fixed_indexes]
        cards = [deck[index] for index in indexes]
        for index, card in zip(indexes, rng.sample(cards, len(cards)), strict=True):
            deck[index] = card

    _, edited_decisions = observe_game(player_count, number, shuffle_hidden_cards)
    assert edited_decisions[decision_index] == (seat, spot)
    assert edited_decisions != decisions


def test_past_of_each_seat_is_renumbered_and_omits_mucked_cards():
    mucked_hero_count = 0
    for number in range(15):
        hands, decisions = observe_game(4, number)
        for seat, spot in decisions:
            assert spot.players[0].seat == HERO and spot.moves[0].action == "blind"
            assert (
                sum(move.chips for move in spot.moves if move.seat == HERO) + spot.stack
                == (hands[len(spot.past)].stacks[seat])
            )
        for seat, spot in dict(decisions).items():
            for hero_view, seat_view in zip(hands, spot.past, strict=False):
                assert seat_view.final_stacks[HERO] == hero_view.final_stacks[seat]
                other_seats = {(key + seat) % 4 for key in seat_view.cards} - {seat}
                assert other_seats - {HERO} == hero_view.cards.keys() - {HERO, seat}
                is_hero_in_showdown = HERO in hero_view.contenders and hero_view.contenders[1:]
                assert HERO not in other_seats or is_hero_in_showdown
                mucked_hero_count += bool(seat and is_hero_in_showdown and HERO not in other_seats)
    assert mucked_hero_count


@pytest.mark.parametrize("accessed_field_count", range(5))
def test_spot_behaves_as_plain_dataclass(accessed_field_count):
    spot = observe_game(3, 1)[1][-1][1]
    for name in ("players", "moves", "past", "equity")[:accessed_field_count]:
        getattr(spot, name)
    decoded = msgspec.json.decode(msgspec.json.encode(spot), type=Spot)
    copies = [pickle.loads(pickle.dumps(spot)), copy.deepcopy(spot), dataclasses.replace(spot)]
    assert spot.past and all(other == spot == other for other in [decoded, *copies])
    assert repr(spot) == repr(decoded) and dataclasses.asdict(spot) == dataclasses.asdict(decoded)
    assert copy.replace(spot, equity=2).equity == 2
    with pytest.raises(dataclasses.FrozenInstanceError):
        spot.equity = 1


def test_equity_is_computed_only_when_read(monkeypatch):
    monkeypatch.setattr(observation, "compute_spot_equity", lambda *_: pytest.fail("computed"))
    strategy = load_strategy("pot-raiser")
    assert make_game(strategy, opponents=[strategy], keep_records=False).play() in (1, 2, 3)
