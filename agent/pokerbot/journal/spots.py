"""Reconstruction of each decision's `Spot` from the journal."""

from collections.abc import Iterator

from pokerbot.journal.schema import DecisionRecord, HandRecord, Run, Situation
from pokerbot.poker import HERO, Betting, Hand, Spot


def iter_spots(run: Run) -> Iterator[tuple[HandRecord, DecisionRecord, Spot | None]]:
    """Yield each decision with the spot that its strategy received.

    In a journal of release 0.1.0, the spot is None after a gap in the hand's history.
    """
    game, past = 0, list[Hand]()
    for hand in run.hands:
        if hand.game != game:
            game, past = hand.game, []
        replayed_situations = _replay_situations(hand.history)
        for record in hand.turns if hand.status == "played" else ():
            situation = record.situation or next(replayed_situations, None)
            yield hand, record, _build_spot(hand, record, situation, past) if situation else None
        if hand.history:
            past.append(hand.history)


def _build_spot(
    hand: HandRecord, record: DecisionRecord, situation: Situation, past: list[Hand]
) -> Spot:
    return Spot(
        hole=record.hole,
        board=record.board,
        pot=record.pot,
        to_call=record.to_call,
        min_raise=situation.min_raise,
        big_blind=situation.big_blind,
        players=situation.players,
        equity=record.equity.equity_pct / 100,
        dealer=situation.dealer,
        moves=hand.history.moves[: situation.move_count] if hand.history else (),
        past=tuple(past),
        seed=record.equity.seed,
    )


def _replay_situations(history: Hand | None) -> Iterator[Situation]:
    """Yield the situation at each of the hero's decisions, by applying the history's moves."""
    if not history or not history.moves:
        return
    betting = Betting.start(history.stacks, history.moves[0].seat, history.small_blind)
    for move in (*history.moves[2:], None):
        if betting.actor == HERO:
            yield Situation.from_spot(Spot.from_betting(betting, (), (), equity=0))
        if move is None or move.seat != betting.actor:
            return
        betting = betting.apply_action(move.action, move.chips)
