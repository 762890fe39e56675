"""The action abstraction: the bet and raise sizes that `balanced` considers."""

from pokerbot.poker import Betting, Street
from pokerbot.strategy.balanced.history import get_effective_stack, get_pot

_BET_FRACTIONS = {
    Street.FLOP: (0.33, 0.75),
    Street.TURN: (0.5, 1.0),
    Street.RIVER: (0.5, 1.0),
}
_SINGLE_BET_FRACTION = 0.6
_RAISE_FRACTION = 0.65
_MAX_PREFLOP_COMMITMENT = 0.36
_MAX_POSTFLOP_COMMITMENT = 0.6
"""A size above this fraction of the effective stack is replaced by an all-in."""
_MAX_PREFLOP_ALL_IN_RATIO = 5.0
_MAX_POSTFLOP_ALL_IN_RATIO = 2.0
"""An all-in is a candidate up to this multiple of the pot after calling."""
_MAX_ALL_IN_BIG_BLINDS = 22
"""Before the flop, an all-in is also a candidate up to this effective stack."""
PUSH_OR_FOLD_BIG_BLINDS = 9
"""Up to this effective stack, the only raise before the flop is an all-in."""


def get_raise_amounts(state: Betting, *, is_detailed: bool = True) -> list[int]:
    """Return the candidate bets or raises as chips to add, in ascending order.

    Args:
        state: A state with an actor.
        is_detailed: Whether an opening bet after the flop has two sizes instead of one.
    """
    min_raise, to_call = state.min_raise, state.to_call
    effective_stack = get_effective_stack(state)
    if min_raise is None or effective_stack <= to_call:
        return []
    own_bet = state.bets[state.seats_to_act[0]]
    pot = get_pot(state) + to_call
    if state.street is Street.PREFLOP:
        big_blinds = (effective_stack + own_bet) / state.big_blind
        is_short = big_blinds <= PUSH_OR_FOLD_BIG_BLINDS
        totals = [] if is_short else [_get_preflop_raise_total(state, pot, big_blinds)]
        max_commitment = _MAX_PREFLOP_COMMITMENT
        has_all_in = (
            big_blinds <= _MAX_ALL_IN_BIG_BLINDS
            or effective_stack - to_call <= _MAX_PREFLOP_ALL_IN_RATIO * pot
        )
    else:
        bet_fractions = _BET_FRACTIONS[state.street] if is_detailed else (_SINGLE_BET_FRACTION,)
        fractions = (_RAISE_FRACTION,) if to_call else bet_fractions
        totals = [state.current_bet + fraction * pot for fraction in fractions]
        max_commitment = _MAX_POSTFLOP_COMMITMENT
        has_all_in = effective_stack - to_call <= _MAX_POSTFLOP_ALL_IN_RATIO * pot

    sizes = {max(min_raise, _round_total(total, state.big_blind) - own_bet) for total in totals}
    amounts = sorted(
        size for size in sizes if size + own_bet <= max_commitment * (effective_stack + own_bet)
    )
    if has_all_in or len(amounts) < len(sizes):
        amounts.append(max(min_raise, effective_stack))
    return amounts


def _get_preflop_raise_total(state: Betting, pot: int, big_blinds: float) -> float:
    """Return the total bet of the standard raise; `pot` includes the call."""
    big_blind, actor = state.big_blind, state.seats_to_act[0]
    if state.current_bet <= big_blind:
        limper_count = max(0, sum(bet == big_blind for bet in state.bets.values()) - 1)
        is_first_after_flop = actor == state.active_seats[0]
        opening_size = (2.5 if big_blinds >= 30 else 2.0) + 0.5 * is_first_after_flop
        return big_blind * (opening_size + limper_count)
    is_reraised = state.current_bet > 5 * big_blind
    fraction = 0.6 if is_reraised or big_blinds < 40 else 1.0
    return state.current_bet + fraction * pot


def _round_total(total: float, big_blind: int) -> int:
    """Round a bet to half a big blind, or to a whole one from ten big blinds on."""
    unit = big_blind if total >= 10 * big_blind else max(1, big_blind // 2)
    return round(total / unit) * unit
