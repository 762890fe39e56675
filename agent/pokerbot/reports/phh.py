"""`hands.phhs`: a run's hands in the Poker Hand History (PHH) format, one TOML table each.

A history is truncated at the first unknown action, or where the standard rules differ from
PokerTH's. The field `_ended_early` then gives the reason.
"""

from collections.abc import Iterator
from dataclasses import replace

import msgspec

from pokerbot.analysis.all_in_ev import award_showdown_pots, get_revealed_seats
from pokerbot.journal.schema import HandRecord, Run
from pokerbot.poker import HERO, Action, Betting, Hand, Move, Street
from pokerbot.poker.pots import sum_contributions


class _TruncationError(Exception):
    """The rest of a hand cannot be encoded. The message is stored as `_ended_early`."""


def encode_histories(run: Run) -> Iterator[bytes]:
    """Yield one TOML table or comment for each of the journal's hands, numbered from 1."""
    for table_number, record in enumerate(run.hands, 1):
        hand = record.history
        if record.status in ("played", "no decision") and hand and hand.moves:
            fields = _build_fields(record, hand) | {"_strategy": run.start.settings["strategy"]}
            yield msgspec.toml.encode({str(table_number): fields}) + b"\n"
        else:
            reason = "its blinds were not seen" if record.number else record.status
            yield f"# Hand {table_number} is left out: {reason}.\n\n".encode()


def _build_fields(record: HandRecord, hand: Hand) -> dict[str, object]:
    betting = Betting.start(hand.stacks, hand.moves[0].seat, hand.small_blind)
    seats = betting.postflop_order
    labels = {seat: f"p{number}" for number, seat in enumerate(seats, 1)}
    cards = {HERO: record.turns[0].hole, **hand.cards} if record.turns else hand.cards
    actions = [f"d dh {labels[seat]} {''.join(cards.get(seat, ())):?<4}" for seat in seats]
    truncation_reason = None
    try:
        for action in _iter_actions(hand, betting, labels):
            actions.append(action)
    except _TruncationError as error:
        truncation_reason = str(error)
    final_stacks = [hand.final_stacks.get(seat, 0) for seat in seats]
    fields = {
        "variant": "NT",
        "antes": [0] * len(seats),
        # Heads-up, p1 is the big blind, and the format requires readers to reverse the pair.
        "blinds_or_straddles": [hand.small_blind, betting.big_blind] + [0] * (len(seats) - 2),
        "min_bet": betting.big_blind,
        "starting_stacks": [hand.stacks[seat] for seat in seats],
        "actions": actions,
        "venue": "PokerTH",
        "table": record.game,
        "hand": record.number,
        "seats": [seat + 1 for seat in seats],
        "players": ["pokerbot" if seat == HERO else f"Seat {seat + 1}" for seat in seats],
        "finishing_stacks": final_stacks if hand.final_stacks else None,
        "_ended_early": truncation_reason,
    }
    return {name: value for name, value in fields.items() if value is not None}


def _iter_actions(hand: Hand, betting: Betting, labels: dict[int, str]) -> Iterator[str]:
    board_size, first_showdown_seat = 0, betting.postflop_order[0]
    for move in hand.moves[2:]:
        if (move.seat, move.street) != (betting.actor, betting.street):
            raise _TruncationError("an action out of turn")
        if move.street.card_count > len(hand.board):
            raise _TruncationError("the board was not seen")
        if move.street.card_count > board_size:
            yield from _iter_board_deals(hand, board_size, move.street.card_count)
            board_size, first_showdown_seat = move.street.card_count, betting.postflop_order[0]
        yield f"{labels[move.seat]} {_encode_move(hand, betting, move)}"
        if move.action in (Action.BET, Action.RAISE):
            first_showdown_seat = move.seat
            # PokerKit measures a raise from the highest bet, even if that is a short big blind.
            raise_size = betting.bets[move.seat] + move.chips - max(betting.bets.values())
            increment = max(betting.min_raise_increment, raise_size)
            betting = replace(betting, min_raise_increment=increment)
        betting = betting.apply_action(move.action, move.chips)
    if hand.gap:
        raise _TruncationError(hand.gap)
    if betting.actor is not None or set(betting.active_seats) != set(hand.contenders):
        raise _TruncationError("the betting does not lead to the result on screen")
    if len(betting.active_seats) == 1:
        return
    revealed_seats = get_revealed_seats(hand)
    if len(hand.board) < 5 or (board_size < 5 and len(revealed_seats) < len(hand.contenders)):
        raise _TruncationError("the showdown's cards were not seen")
    _validate_payout(hand, betting)
    start_index = betting.postflop_order.index(first_showdown_seat)
    for seat in betting.postflop_order[start_index:] + betting.postflop_order[:start_index]:
        if seat in betting.active_seats:
            hole = "".join(hand.cards[seat]) if seat in revealed_seats else ""
            yield f"{labels[seat]} sm {hole}".strip()
    yield from _iter_board_deals(hand, board_size, 5)


def _iter_board_deals(hand: Hand, board_size: int, target_size: int) -> Iterator[str]:
    for street in Street:
        if board_size < street.card_count <= target_size:
            yield f"d db {''.join(hand.board[board_size : street.card_count])}"
            board_size = street.card_count


def _encode_move(hand: Hand, betting: Betting, move: Move) -> str:
    if move.action is Action.FOLD:
        return "f"
    highest_bet, total_bet = max(betting.bets.values()), betting.bets[move.seat] + move.chips
    if total_bet <= highest_bet:
        return "cc"
    opponents = [seat for seat in betting.active_seats if seat != move.seat]
    if move.action is Action.CALL:
        # The call exceeds every bet, so the big blind is short. PokerTH requires a full one.
        street_bets = sum_contributions(m for m in hand.moves if m.street is move.street)
        if any(street_bets[seat] > highest_bet for seat in opponents):
            raise _TruncationError("a short big blind, which PokerTH has the others call in full")
        return "cc"
    if all(betting.bets[seat] + betting.stacks[seat] <= highest_bet for seat in opponents):
        return f"cc # raised to {total_bet}, which nobody could match, and got the excess back"
    if total_bet - highest_bet < betting.min_raise_increment and not move.all_in:
        raise _TruncationError("a bet or raise below the standard minimum")
    if betting.is_raising_closed and betting.to_call < betting.min_raise_increment:
        raise _TruncationError("a raise after a short all-in")
    return f"cbr {total_bet}"


def _validate_payout(hand: Hand, betting: Betting) -> None:
    """Compare the final stacks with PokerKit's, which gives all odd chips to the first winner."""
    stacks = dict(betting.stacks)
    for pot in award_showdown_pots(hand):
        if not pot.seats:
            raise _TruncationError("a side pot went to a hand that was not shown")
        pot_share, odd_chip_count = divmod(pot.chips, len(pot.seats))
        for seat in pot.seats:
            stacks[seat] += pot_share
        stacks[min(pot.seats, key=betting.postflop_order.index)] += odd_chip_count
    max_error = max(abs(chips - hand.final_stacks.get(seat, 0)) for seat, chips in stacks.items())
    if max_error >= len(stacks):
        raise _TruncationError("the payout on screen is not that of the betting and the cards")
    if max_error:
        raise _TruncationError("a split pot, whose odd chips PokerTH shares out in its own way")
