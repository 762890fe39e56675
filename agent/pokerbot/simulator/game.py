"""One simulated tournament: seeded deals, the rules of `poker`, and a strategy in any seat."""

from collections.abc import Mapping, Sequence

import numpy as np

from pokerbot.equity import rank_hands
from pokerbot.journal.records import build_decision_record
from pokerbot.journal.schema import DecisionRecord, HandRecord
from pokerbot.opponent.computer import ComputerPlayers, draw_offsets
from pokerbot.poker import (
    DECK,
    HERO,
    Action,
    Betting,
    BlindSchedule,
    Decision,
    Hand,
    Move,
    Spot,
    Verdict,
)
from pokerbot.poker.pots import distribute_pots, sum_contributions
from pokerbot.simulator.equity import compute_spot_equity
from pokerbot.simulator.observation import SeatObserver
from pokerbot.simulator.tournament import HandStart, play_tournament
from pokerbot.strategy import Strategy, request_decision

_SEAT_SEED_STRIDE = 1 << 20
"""The distance between two seats' seeds in a hand; a seat's decisions take consecutive seeds."""


class SimulatedGame:
    """Game `number` of the series of `seed`, with `strategy` in the hero's seat.

    `opponents` fill the other seats in rotation; None stands for the model of PokerTH's computer
    player. The cards depend only on the seed, the game number, the hand number and the seat.

    >>> from pokerbot.strategy import load_strategy
    >>> strategy, blinds = load_strategy("all-in"), BlindSchedule(100, 8, 2000)
    >>> game = SimulatedGame(strategy, 2, 1000, blinds, seed=0, number=1, opponents=[strategy])
    >>> game.play() in (1, 2), abs(game.big_blinds_won)
    (True, 5.0)
    """

    def __init__(
        self,
        strategy: Strategy,
        player_count: int,
        start_cash: int,
        blinds: BlindSchedule,
        *,
        seed: int,
        number: int,
        opponents: Sequence[Strategy | None] = (None,),
        keep_records: bool = True,
    ) -> None:
        self._blinds, self._number = blinds, number
        self._keep_records = keep_records
        seats = range(player_count)
        self._strategies = [strategy, *(opponents[index % len(opponents)] for index in seats[:-1])]
        self._stacks = dict.fromkeys(seats, start_cash)
        # Every hand draws from these streams in a way that is independent of the play.
        self._deal_rng = np.random.default_rng([0, number, seed % 2**64])
        self._dealer = int(self._deal_rng.integers(player_count))
        self._has_computer_players = None in self._strategies
        if self._has_computer_players:
            self._computer_rng = np.random.default_rng([1, number, seed % 2**64])
            self._offsets = draw_offsets(self._computer_rng, player_count)
        self._steal_count = 0
        self._public_hands: list[Hand] = []
        self._observers = [SeatObserver(seat, player_count, self._public_hands) for seat in seats]
        self.records: list[HandRecord] = []
        """The hero's hands, if `keep_records` is set."""
        self.big_blinds_won = 0.0
        """The sum of the hero's net chips, each hand's divided by its big blind."""

    @property
    def hand_count(self) -> int:
        return len(self._public_hands)

    def play(self) -> int:
        """Play until the hero wins or is eliminated, and return its finishing position."""
        return play_tournament(self._stacks, self._blinds, self._dealer, self._play_hand)

    def _shuffle_deck(self) -> list[int]:
        """Return card indexes: five for the board, then two for each seat."""
        deck = list(range(len(DECK)))
        self._deal_rng.shuffle(deck)
        return deck

    def _play_hand(self, start: HandStart) -> Mapping[int, int]:
        deck, first_seed = self._shuffle_deck(), int(self._deal_rng.random() * 2**31)
        board = tuple([DECK[card] for card in deck[:5]])
        holes, seeds = {}, {}
        for seat in start.stacks:
            first, second = holes[seat] = deck[5 + 2 * seat], deck[6 + 2 * seat]
            self._observers[seat].holes.append((DECK[first], DECK[second]))
            seeds[seat] = first_seed + seat * _SEAT_SEED_STRIDE
        if self._has_computer_players:
            computers = ComputerPlayers(
                holes, tuple(deck[:5]), self._offsets, self._steal_count, self._computer_rng
            )

        betting = Betting.start(start.stacks, start.small_blind_seat, start.small_blind)
        decisions: list[DecisionRecord] = []
        while betting.seats_to_act:
            seat = betting.seats_to_act[0]
            if (strategy := self._strategies[seat]) is None:
                betting = computers.apply_next_action(betting)
                continue
            visible_board = board[: betting.street.card_count]
            spot = self._observers[seat].create_spot(betting, visible_board, seeds[seat])
            seeds[seat] += 1
            decision = request_decision(strategy, spot)
            if decision.verdict is Verdict.FOLD:
                betting = betting.fold()
            else:
                betting = betting.add_chips(decision.amount or spot.to_call)
            if self._keep_records and seat == HERO:
                decisions.append(_build_record(spot, decision, betting.moves[-1]))

        active_seats = betting.active_seats
        if len(active_seats) == 1:
            ranks, board = {active_seats[0]: 0}, board[: betting.street.card_count]
        else:
            cards = np.array([[*holes[seat], *deck[:5]] for seat in active_seats])
            ranks = dict(zip(active_seats, rank_hands(cards).tolist(), strict=True))
        shown_seats = _get_shown_seats(betting, ranks)
        hand = Hand(
            stacks=start.stacks,
            final_stacks=distribute_pots(betting, ranks),
            small_blind=start.small_blind,
            moves=betting.moves,
            board=board,
            cards={seat: self._observers[seat].holes[-1] for seat in shown_seats},
            contenders=active_seats,
        )
        self._finish_hand(hand, decisions)
        return hand.final_stacks

    def _finish_hand(self, hand: Hand, decisions: Sequence[DecisionRecord]) -> None:
        before, after = hand.stacks[HERO], hand.final_stacks[HERO]
        self.big_blinds_won += (after - before) / (2 * hand.small_blind)
        self._steal_count += hand.contenders == (HERO,)
        self._public_hands.append(hand)
        if self._keep_records:
            self.records.append(
                HandRecord(
                    number=None,
                    status="played" if decisions else "no decision",
                    game=self._number,
                    before=before,
                    after=after,
                    turns=tuple(decisions),
                    history=self._observers[HERO].get_hand(self.hand_count - 1),
                )
            )


def _build_record(spot: Spot, decision: Decision, move: Move) -> DecisionRecord:
    equity = compute_spot_equity(spot.hole, spot.board, len(spot.opponents), spot.seed)
    return build_decision_record(spot, equity, decision, move.action, move.chips, None)


def _get_shown_seats(betting: Betting, ranks: Mapping[int, int]) -> Sequence[int]:
    """Return the seats that show their cards at a real table.

    All show if the betting ended in an all-in. Otherwise the last aggressor shows first, and each
    later seat mucks if a shown hand beats it in every pot that it contributed to.
    """
    seats = betting.active_seats
    if len(seats) == 1:
        return ()
    if len([seat for seat in seats if betting.stacks[seat]]) < 2:
        return seats
    bettors = [move.seat for move in betting.moves if move.action in (Action.BET, Action.RAISE)]
    first_index = seats.index(bettors[-1]) if bettors and bettors[-1] in seats else 0
    contributions = sum_contributions(betting.moves)
    shown_seats: list[int] = []
    for seat in seats[first_index:] + seats[:first_index]:
        if not any(
            ranks[other] < ranks[seat] and contributions[other] >= contributions[seat]
            for other in shown_seats
        ):
            shown_seats.append(seat)
    return shown_seats
