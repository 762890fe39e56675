"""Construction of journal records."""

from dataclasses import asdict

from pokerbot.journal.schema import DecisionRecord, EquityRecord, Situation
from pokerbot.poker import Action, Decision, Spot
lazy from pokerbot.equity import Estimate


def build_decision_record(
    spot: Spot,
    equity: Estimate,
    decision: Decision,
    action: Action | None,
    chips: int | None,
    screenshot: str | None,
) -> DecisionRecord:
    return DecisionRecord(
        hole=spot.hole,
        board=spot.board,
        pot=spot.pot,
        to_call=spot.to_call,
        stack=spot.stack,
        opponents=len(spot.opponents),
        equity=EquityRecord(**asdict(equity)),
        decision=decision.verdict,
        reason=decision.reason,
        action=action,
        amount=chips,
        screenshot=screenshot,
        advised_amount=decision.amount,
        situation=Situation.from_spot(spot),
    )
