"""Player statistics: VPIP, raise-first-in, fold-to-bet and aggression frequency."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from pokerbot.poker.cards import Card, Street
from pokerbot.poker.hand_history import Action, Hand, Move
from pokerbot.poker.spot import Spot

_AGGRESSIVE_ACTIONS = (Action.BET, Action.RAISE)


@dataclass(frozen=True)
class Rate:
    """A frequency: `times` occurrences in `chances` opportunities."""

    times: int = 0
    chances: int = 0

    @property
    def share(self) -> float | None:
        """The frequency from 0 to 1, or None if there was no opportunity."""
        return self.times / self.chances if self.chances else None

    def __str__(self) -> str:
        if self.share is None:
            return "no chance yet"
        return f"{self.share:.0%} ({self.times:,} of {self.chances:,})"


@dataclass(frozen=True, kw_only=True)
class Tendencies:
    """One player's statistics."""

    enters: Rate
    """VPIP: called or raised preflop, of the hands with a preflop decision."""
    raises_first: Rate
    """Made the first preflop raise, of the hands with a decision before any raise."""
    folds_to_bet: Rate
    """Folded, of the postflop decisions that faced a bet or raise."""
    bets: Rate
    """Aggression frequency: bet or raised, of all postflop decisions."""
    shown: tuple[tuple[Card, ...], ...] = ()
    """The hole cards that the player showed, in chronological order."""

    def __str__(self) -> str:
        rates = {
            "enters the pot": self.enters,
            "raises first": self.raises_first,
            "folds to a bet": self.folds_to_bet,
            "bets or raises after the flop": self.bets,
        }
        descriptions = [f"{name} {rate}" for name, rate in rates.items() if rate.chances]
        return ", ".join(descriptions) or "no record yet"


def opponent_records(spot: Spot) -> dict[int, Tendencies]:
    """Return each other player's statistics over this game's previous hands, by seat."""
    return {player.seat: compute_tendencies(spot.past, player.seat) for player in spot.players[1:]}


def compute_tendencies(hands: Iterable[Hand], seat: int) -> Tendencies:
    """Return the statistics of `seat` from the observed moves of `hands`."""
    enters, raises_first, folds_to_bet, bets, shown = [], [], [], [], []
    for hand in hands:
        preflop_moves = [move for move in hand.moves if move.street is Street.PREFLOP]
        if preflop_actions := _get_voluntary_actions(preflop_moves, seat):
            enters.append(Action.CALL in preflop_actions or Action.RAISE in preflop_actions)
        raise_indices = [
            index for index, move in enumerate(preflop_moves) if move.action in _AGGRESSIVE_ACTIONS
        ]
        if actions_before_raise := _get_voluntary_actions(
            preflop_moves[: raise_indices[0] + 1] if raise_indices else preflop_moves, seat
        ):
            raises_first.append(actions_before_raise[-1] in _AGGRESSIVE_ACTIONS)
        last_bet_street = None
        for move in hand.moves[len(preflop_moves) :]:
            if move.seat == seat:
                bets.append(move.action in _AGGRESSIVE_ACTIONS)
                if last_bet_street is move.street:
                    folds_to_bet.append(move.action is Action.FOLD)
            if move.action in _AGGRESSIVE_ACTIONS:
                last_bet_street = move.street
        if seat in hand.cards:
            shown.append(hand.cards[seat])
    return Tendencies(
        enters=_compute_rate(enters),
        raises_first=_compute_rate(raises_first),
        folds_to_bet=_compute_rate(folds_to_bet),
        bets=_compute_rate(bets),
        shown=tuple(shown),
    )


def _get_voluntary_actions(moves: Iterable[Move], seat: int) -> list[Action]:
    return [move.action for move in moves if move.seat == seat and move.action is not Action.BLIND]


def _compute_rate(outcomes: Sequence[bool]) -> Rate:
    return Rate(sum(outcomes), len(outcomes))
