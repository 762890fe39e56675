"""Sentences and statistics that `summary.md` and `report.html` share."""

from pokerbot.journal.schema import HandRecord, Run
from pokerbot.poker import HERO, Action, Card, Verdict
lazy from pokerbot.llm.client import is_model_name
lazy from pokerbot.strategy import is_unanswered

ARENA_MARKER = "From an arena."
"""The prefix of `RunStart.strategy` in a run that was exported from an arena. It is stored."""
_SOURCE_DESCRIPTIONS = {
    "private": "{game}, in a private game against its computer players",
    "attached": "{game}, at the user's own local table",
    "replay": "{game}, replayed from screenshots or video",
    "coach": "{game}, coaching a person at their own local table",
    "simulated": "A simulation of {game}, against a model and not the real game",
}
_PASSIVE_VERDICTS = {
    Action.FOLD: Verdict.FOLD,
    Action.CHECK: Verdict.CALL,
    Action.CALL: Verdict.CALL,
}


def is_arena_run(run: Run) -> bool:
    return run.start.strategy.startswith(ARENA_MARKER)


def describe_source(run: Run) -> str:
    game = f"PokerTH {run.start.game_version or ''}".strip()
    return _SOURCE_DESCRIPTIONS[run.start.source].format(game=game)


def describe_table(run: Run) -> str:
    """Describe the settings of a table that the run created, or else its first complete hand."""
    template = (
        "No-limit Texas Hold'em, {players} players with {start_cash} chips each,"
        " a small blind of {small_blind} that doubles every {double_blinds_every} hands."
    )
    required_keys = {"players", "start_cash", "small_blind", "double_blinds_every"}
    if run.start.source in ("private", "simulated") and required_keys <= run.start.settings.keys():
        return template.format_map(run.start.settings)
    for hand in run.hands:
        if (history := hand.history) and history.stacks and history.small_blind:
            return (
                f"No-limit Texas Hold'em. The first hand seen from its start had"
                f" {len(history.stacks)} players, {sum(history.stacks.values())} chips in all, and"
                f" blinds of {history.small_blind} and {2 * history.small_blind}."
            )
    return "No-limit Texas Hold'em. No hand was seen from its start."


def describe_strategy_caveat(run: Run) -> str:
    """Return a sentence on folded free checks or on unusable model replies, if one applies."""
    strategy = run.start.settings["strategy"]
    if strategy == "threshold":
        return (
            "The thresholds apply even when a check is free, as the graded exercise demands:"
            " below the call threshold, the decision is Fold although there is nothing to call."
        )
    if not is_model_name(strategy):
        return ""
    is_unusable = [is_unanswered(record.reason) for _, record in run.iter_decisions()]
    return (
        f"The model gave no usable answer in {sum(is_unusable):,} of {len(is_unusable):,}"
        " decisions; those were checked if that was free, and otherwise folded."
    )


def group_equities_by_verdict(run: Run) -> dict[str, list[float]]:
    """Group equities by Raise, Call and Fold: the known action if spectated, else the decision."""
    equities: dict[str, list[float]] = {verdict.value: [] for verdict in reversed(Verdict)}
    for _, record in run.iter_decisions():
        played_verdict = record.action and _PASSIVE_VERDICTS.get(record.action, Verdict.RAISE)
        if verdict := played_verdict if run.start.is_spectated else record.decision:
            equities[verdict].append(record.equity.equity_pct)
    return equities


def get_hole_cards(hand: HandRecord) -> tuple[Card, ...]:
    if hand.turns:
        return hand.turns[0].hole
    return hand.history.cards.get(HERO, ()) if hand.history else ()


def get_board(hand: HandRecord) -> tuple[Card, ...]:
    if hand.history:
        return hand.history.board
    return hand.turns[-1].board if hand.turns else ()
