"""The contexts of a decision, and a closed-form estimate of a sound player's actions in them."""

from enum import IntEnum
from itertools import takewhile

from pokerbot.poker import Action, Betting, Street
from pokerbot.strategy.balanced.history import get_effective_stack

_MAX_SHORT_STACK_BIG_BLINDS = 12
_MIN_COMMITMENT = 0.5
"""A call of this fraction of the effective stack counts as the call of an all-in."""
_OVERBET_SHARE = 0.03
_FOLDED_PLAYER_FACTOR = 0.86
"""A raise into more players is stronger: each fold since it multiplies the defense by this."""


class Context(IntEnum):
    """A kind of decision that has its own record."""

    OPENING = 0
    SMALL_BLIND_OPENING = 1
    SHORT_STACK_OPENING = 2
    BIG_BLIND_OPTION = 3
    FACING_OPENING = 4
    BIG_BLIND_DEFENSE = 5
    SHORT_STACK_DEFENSE = 6
    FACING_ALL_IN = 7
    FACING_RERAISE = 8
    FACING_ALL_IN_RERAISE = 9
    POSTFLOP_FREE_CHECK = 10
    POSTFLOP_FACING_BET = 11
    POSTFLOP_FACING_LATER_BET = 12
    """The player has already bet or called on an earlier street after the flop."""
    POSTFLOP_FACING_RAISE = 13


class Stage(IntEnum):
    """One of the binary choices that make up an action. Each applies only after the one before."""

    CONTINUE = 0
    RAISE = 1
    OVERBET = 2


type Probabilities = tuple[float, float, float]
"""By `Stage`, the probability of going on, given that the stage applies."""


def get_context(state: Betting) -> Context:
    actor = state.seats_to_act[0]
    own_bet, to_call = state.bets[actor], state.to_call
    if state.street is not Street.PREFLOP:
        if not to_call:
            return Context.POSTFLOP_FREE_CHECK
        if own_bet:
            return Context.POSTFLOP_FACING_RAISE
        is_invested = any(
            move.seat == actor and move.chips and move.street is not Street.PREFLOP
            for move in state.moves
        )
        return Context.POSTFLOP_FACING_LATER_BET if is_invested else Context.POSTFLOP_FACING_BET
    if not to_call:
        return Context.BIG_BLIND_OPTION
    effective_stack, is_heads_up = get_effective_stack(state), len(state.active_seats) == 2
    is_short = effective_stack + own_bet <= _MAX_SHORT_STACK_BIG_BLINDS * state.big_blind
    if state.current_bet <= state.big_blind:
        if is_short:
            return Context.SHORT_STACK_OPENING
        return Context.SMALL_BLIND_OPENING if is_heads_up else Context.OPENING
    is_committing = to_call >= _MIN_COMMITMENT * effective_stack
    if own_bet > state.big_blind:
        return Context.FACING_ALL_IN_RERAISE if is_committing else Context.FACING_RERAISE
    if is_committing:
        return Context.FACING_ALL_IN
    if is_short:
        return Context.SHORT_STACK_DEFENSE
    return Context.BIG_BLIND_DEFENSE if own_bet == state.big_blind else Context.FACING_OPENING


def compute_reference_probabilities(state: Betting, context: Context, pot: int) -> Probabilities:
    """Return a sound player's probabilities in `state`, which is in `context`.

    The constants approximate games between copies of `balanced` that keep no record.
    """
    actor, opponent_count = state.seats_to_act[0], len(state.active_seats) - 1
    if not state.to_call:
        is_last = len(state.seats_to_act) == 1
        betting = (0.44 if is_last else 0.28) * (1 if opponent_count == 1 else 0.7)
        return 1.0, betting, _OVERBET_SHARE
    if context <= Context.SHORT_STACK_OPENING:
        return *_compute_opening_probabilities(state, context), _OVERBET_SHARE
    raise_size = min(state.to_call, state.min_raise_increment)
    defense = max(0.001, 1 - raise_size / max(1, pot))  # the minimum defense frequency
    if state.street is not Street.PREFLOP:
        return defense * (0.92 if opponent_count == 1 else 0.65), 0.22, _OVERBET_SHARE
    is_all_in = context in (Context.FACING_ALL_IN, Context.FACING_ALL_IN_RERAISE)
    continuing = min(0.95, 1.8 * defense) if is_all_in else defense**0.6
    continuing *= _FOLDED_PLAYER_FACTOR ** _count_folds_since_raise(state)
    raise_share = 0.4 if context is Context.SHORT_STACK_DEFENSE else 0.28
    if opponent_count == 1:
        return continuing, raise_share, _OVERBET_SHARE
    if state.bets[actor] >= state.big_blind:
        return 0.5 * continuing, raise_share, _OVERBET_SHARE
    return (0.28 if state.bets[actor] else 0.18) * continuing, 0.3 + raise_share, _OVERBET_SHARE


def _compute_opening_probabilities(state: Betting, context: Context) -> tuple[float, float]:
    """Return the probabilities of entering an unraised pot, and of then doing so with a raise."""
    actor, opponent_count = state.seats_to_act[0], len(state.active_seats) - 1
    if opponent_count > 1:
        raising, limping = 0.85 / (opponent_count + 0.2), 0.08
    else:
        raising, limping = (0.6, 0.26) if state.active_seats[-1] == actor else (0.45, 0.26)
    folding = 1 - raising - limping
    if context is Context.SHORT_STACK_OPENING:
        big_blinds = max(1, (get_effective_stack(state) + state.bets[actor]) / state.big_blind)
        depth = big_blinds / _MAX_SHORT_STACK_BIG_BLINDS
        raising, limping = raising / depth**0.5, limping * depth**2
        folding = max(0.2, folding)
    return (raising + limping) / (raising + limping + folding), raising / (raising + limping)


def _count_folds_since_raise(state: Betting) -> int:
    moves = takewhile(lambda move: move.action is not Action.RAISE, reversed(state.moves))
    return sum(move.action is Action.FOLD for move in moves)
