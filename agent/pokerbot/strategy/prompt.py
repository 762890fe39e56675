"""The prompt and schema of a spot, and the conversion of a model's answer to a decision.

The rendered text is the cache key of logged replies, so any change to it causes new calls.
"""

from collections.abc import Iterator
from typing import Any

import msgspec

from pokerbot.llm.messages import Prompt
from pokerbot.llm.parsing import build_object_schema
from pokerbot.poker import (
    Action,
    Betting,
    Decision,
    Hand,
    Spot,
    Street,
    Verdict,
    draws,
    made_hand,
    opponent_records,
    position,
)
from pokerbot.poker.hand_history import format_betting

SYSTEM_PROMPT = """\
You are seat 0 in a no-limit Texas Hold'em tournament against computer players, for play chips. \
The blinds rise, and the last player with chips wins. Choose your next move.
A card is written as its rank (2 to 9, T, J, Q, K or A) and its suit (s, c, h or d), as in Td.
Every amount is the chips that a move adds to the pot, so a raise includes the call.
Reply with one JSON object and nothing else. Its "action" is one of your legal moves, its \
"amount" is the chips to add for a bet or raise and otherwise 0, and its "reason" explains the \
move in one short sentence."""

_VERDICTS = {
    Action.FOLD: Verdict.FOLD,
    Action.CHECK: Verdict.CALL,
    Action.CALL: Verdict.CALL,
    Action.BET: Verdict.RAISE,
    Action.RAISE: Verdict.RAISE,
}


class MoveAnswer(msgspec.Struct, frozen=True):
    action: str
    amount: float | None = None
    reason: str = ""


def build_prompt(spot: Spot) -> Prompt:
    return Prompt(SYSTEM_PROMPT, _render_spot(spot), _build_schema(spot))


def iter_reference_spots() -> Iterator[Spot]:
    """Yield fixed spots whose prompts fingerprint the template: every decision of one hand."""
    stacks, board = {0: 1000, 1: 1000, 2: 400}, ("Qh", "7h", "2c", "Td", "Qs")
    betting, states = Betting.start(stacks, 1, 10), []
    # Chips per action, or None to fold: a raise, checks, a bet, and an all-in on the river.
    for chips in (60, 50, 40, 0, 0, 90, None, 90, 0, 0, 250, 250):
        states.append(betting)
        betting = betting.fold() if chips is None else betting.add_chips(chips)
    cards = {0: ("Ah", "Kh"), 2: ("9c", "9d")}
    past_hand = Hand(
        stacks=stacks,
        final_stacks={0: 600, 1: 940, 2: 860},
        small_blind=10,
        moves=betting.moves,
        board=board,
        cards=cards,
        contenders=(0, 2),
    )
    board_lengths = dict(zip(Street, (0, 3, 4, 5), strict=True))
    for past in ((), (past_hand,)):
        for state in states:
            visible_board = board[: board_lengths[state.street]]
            yield Spot.from_betting(state, cards[0], visible_board, equity=0.5, past=past)


def _render_spot(spot: Spot) -> str:
    hand_description = ", ".join(map(str, [made_hand(spot), *draws(spot)]))
    records = {
        seat: f"; so far it {record}"
        for seat, record in opponent_records(spot).items()
        if record.enters.chances
    }
    return "\n".join(
        [
            f"Your cards: {' '.join(spot.hole)}. Board: {' '.join(spot.board) or 'none yet'}."
            f" You hold {hand_description}.",
            f"Position: {position(spot) or 'unknown'}. Big blind: {spot.big_blind}.",
            "Players, with their bets on this street:",
            *(f"{player}{records.get(player.seat, '')}" for player in spot.players),
            "Betting so far:" if spot.moves else "The betting so far was not seen.",
            *format_betting(spot.moves),
            f"Pot, all bets included: {spot.pot}.",
            f"Your equity against random hands: {spot.equity:.0%}."
            + (f" A call breaks even at {spot.price:.0%}." if spot.to_call else ""),
            f"Your legal moves: {'; '.join(_describe_legal_moves(spot).values())}.",
        ]
    )


def _build_schema(spot: Spot) -> dict[str, Any]:
    """Return the answer's schema. Anthropic rejects `minimum`, so the bounds are in prose."""
    bounds = f"For a bet or raise, from {_format_raise_bounds(spot)}; otherwise 0"
    return build_object_schema(
        {
            "action": {
                "type": "string",
                "enum": [action.value for action in _describe_legal_moves(spot)],
            },
            "amount": {"type": "integer", "description": bounds if spot.min_raise else "0"},
            "reason": {"type": "string"},
        }
    )


def convert_answer(spot: Spot, answer: MoveAnswer) -> Decision | str:
    """Return the decision that `answer` describes, or an error message if it is illegal."""
    legal_moves = _describe_legal_moves(spot)
    action = next((action for action in legal_moves if action == answer.action), None)
    if action is None:
        return f"{answer.action!r} is not one of {', '.join(legal_moves)}"
    if _VERDICTS[action] is not Verdict.RAISE:
        return Decision(_VERDICTS[action], answer.reason)
    amount = answer.amount or 0
    if amount % 1 or not (spot.min_raise or 0) <= amount <= spot.stack:
        return (
            f"a {action} of {amount:.10g} is not a whole number from {_format_raise_bounds(spot)}"
        )
    return Decision(Verdict.RAISE, answer.reason, int(amount))


def _format_raise_bounds(spot: Spot) -> str:
    return f"{spot.min_raise} to {spot.stack}"


def _describe_legal_moves(spot: Spot) -> dict[Action, str]:
    moves = {Action.FOLD: "fold"}
    moves |= {Action.CALL: f"call {spot.to_call}"} if spot.to_call else {Action.CHECK: "check"}
    if spot.min_raise is not None:
        action = Action.RAISE if any(player.bet for player in spot.players) else Action.BET
        moves[action] = f"{action} any amount from {_format_raise_bounds(spot)}"
    return moves
