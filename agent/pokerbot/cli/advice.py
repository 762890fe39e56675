"""The coach's terminal display: the spot, the advice, and the grade of the played move."""

import shutil
import sys
import textwrap
from collections.abc import Iterable, Iterator

import click

from pokerbot.analysis.decision_loss import assess_action, describe_assessment
from pokerbot.analysis.explanation import (
    describe_bet_faced,
    describe_close_actions,
    explain_action,
    format_action,
)
from pokerbot.cli import console
from pokerbot.cli.run_console import RunConsole
from pokerbot.journal.schema import DecisionRecord, GameOver, HandRecord
from pokerbot.play.events import ActionConfirmed
from pokerbot.poker import Card, Decision, Spot, Verdict, draws, made_hand, position
from pokerbot.reports.export import format_played_action
from pokerbot.strategy.balanced import ActionValue, Method, analyze_spot, evaluate_action
from pokerbot.strategy.pot_odds import compute_call_odds
from pokerbot.util.escaping import escape_terminal

_SUIT_STYLES = {"s": ("♠", None), "h": ("♥", "red"), "d": ("♦", "blue"), "c": ("♣", "green")}
_BUTTON_COLORS = {Verdict.FOLD: "red", Verdict.CALL: "blue", Verdict.RAISE: "green"}
_LABEL_WIDTH = 11
_MIN_LINE_WIDTH, _MAX_LINE_WIDTH = 40, 100


class CoachConsole(RunConsole):
    """Prints the advice of `strategy_name`: on each turn or, with `is_deferred`, after the move."""

    def __init__(self, strategy_name: str, *, is_deferred: bool = False) -> None:
        super().__init__()
        self._strategy_name, self._is_deferred = strategy_name, is_deferred
        self._hand_number = 1
        self._displayed_spot: Spot | None = None

    def on_advice(self, spot: Spot, decision: Decision) -> None:
        self._print_spot(spot)
        if not self._is_deferred:
            _print_lines(iter_advice_lines(spot, decision, self._strategy_name))

    def on_action(self, event: ActionConfirmed) -> None:
        if self._is_deferred and event.spot != self._displayed_spot:
            self._print_spot(event.spot)
        _print_lines(_wrap_field("You", format_played_action(event.record) or "(not seen)"))
        if self._is_deferred:
            _print_lines(iter_grade_lines(event.spot, event.record))
            _print_lines(iter_advice_lines(event.spot, event.decision, self._strategy_name))

    def on_record(self, entry: HandRecord | GameOver) -> None:
        if isinstance(entry, GameOver):
            super().on_record(entry)
        elif entry.number:
            self._hand_number = entry.number + 1
            if entry.net_chips is not None:
                result = f"{entry.net_chips:+,} chips, which leaves {entry.after:,}"
                _print_lines(_wrap_field("Result", result))

    def _print_spot(self, spot: Spot) -> None:
        self._displayed_spot = spot
        _print_lines(["", *iter_spot_lines(self._hand_number, spot)])


def iter_spot_lines(hand_number: int, spot: Spot) -> Iterator[str]:
    """Yield the facts that the table shows. They contain no advice."""
    heading = filter(None, (f"Hand {hand_number}", spot.street, position(spot)))
    yield click.style(", ".join(map(str, heading)), bold=True)
    board = f"   on   {_format_cards(spot.board)}" if spot.board else ""
    yield _format_field("Cards", _format_cards(spot.hole) + board)
    yield from _wrap_field("Holding", "; ".join(map(str, (made_hand(spot), *draws(spot)))))
    yield from _wrap_field("Price", _describe_price(spot))


def iter_advice_lines(spot: Spot, decision: Decision, strategy_name: str) -> Iterator[str]:
    """Yield the decision with its reason and, for `balanced`, the analysis behind it."""
    action, chips = decision.to_action(spot)
    label = format_action(
        ActionValue(
            action=action, amount=chips, all_in=chips == spot.stack, frequency=1, expected_chips=0
        )
    )
    color = _BUTTON_COLORS[decision.verdict]
    advice = _format_field(
        "Advice", click.style(f" {label.upper()} ", color, bold=True, reverse=True)
    )
    if strategy_name != "balanced":
        count = len(spot.opponents)
        yield from _wrap_field(
            "Equity", f"{spot.equity:.0%} against {count} random hand{'s' * (count != 1)}"
        )
        yield advice + "  (shark exploits this computer player)" * (strategy_name == "shark")
        yield from _wrap_field("Why", decision.reason)
        return
    analysis = analyze_spot(spot)
    value = evaluate_action(spot, None if decision.verdict is Verdict.FOLD else chips)
    explanation = explain_action(spot, analysis, value)
    yield from _wrap_field(
        "Equity", f"{analysis.equity:.0%} against the likely hands of everyone in"
    )
    yield advice
    yield from _iter_option_lines(analysis.actions, value)
    yield from _wrap_field("", describe_close_actions(spot, analysis, value))
    yield from _wrap_field("Why", explanation.reason)
    yield from _wrap_field("Opponent", explanation.opponent)
    yield from _wrap_field("Danger", explanation.threats)
    if analysis.method in (Method.MULTIWAY_APPROXIMATION, Method.INCOMPLETE_HISTORY):
        yield from _wrap_field("Method", analysis.method.description)


def iter_grade_lines(spot: Spot, record: DecisionRecord) -> Iterator[str]:
    """Yield the grade that the review gives the played action."""
    if not record.action:
        yield from _wrap_field("Grade", "None: the table did not show your move.")
        return
    assessment = assess_action(spot, record.action, record.amount)
    grade = describe_assessment(assessment, spot.big_blind)
    yield from _wrap_field("Grade", grade, "red" if assessment.is_mistake else "green")


def _describe_price(spot: Spot) -> str:
    """Return the price for the callers that the displayed equity assumes: every opponent."""
    if not spot.to_call:
        return describe_bet_faced(spot)
    odds = compute_call_odds(spot)
    assumption = " if everyone still in calls" * bool(odds.pending_caller_count)
    return f"{describe_bet_faced(spot)} A call needs {odds.price:.0%} equity{assumption}."


def _iter_option_lines(options: Iterable[ActionValue], advised: ActionValue) -> Iterator[str]:
    yield _format_field(
        "Options", click.style(f"{'':16}{'frequency':>10}{'expected chips':>16}", dim=True)
    )
    for option in options:
        chips = f"{round(option.expected_chips):+,}" if round(option.expected_chips) else "0"
        marker = ">" if option == advised else " "
        row = f"{marker} {format_action(option):<14}{option.frequency:>10.0%}{chips:>16}"
        yield _format_field(
            "", click.style(row, bold=option == advised or None, dim=not option.frequency or None)
        )


def _format_cards(cards: tuple[Card, ...]) -> str:
    supports_symbols = "utf" in (sys.stdout.encoding or "").lower()
    labels = []
    for card in cards:
        symbol, color = _SUIT_STYLES[card[1]]
        label = card[0].replace("T", "10") + (symbol if supports_symbols else card[1])
        labels.append(click.style(label, color, bold=True))
    return " ".join(labels)


def _wrap_field(label: str, text: str, color: str | None = None) -> Iterator[str]:
    """Yield `text` escaped and wrapped to the terminal's width, with `label` on the first line."""
    width = max(_MIN_LINE_WIDTH, min(_MAX_LINE_WIDTH, shutil.get_terminal_size().columns))
    lines = textwrap.wrap(escape_terminal(" ".join(text.split())), width - _LABEL_WIDTH)
    for index, line in enumerate(lines):
        yield _format_field("" if index else label, click.style(line, color) if color else line)


def _format_field(label: str, styled_text: str) -> str:
    return click.style(f"  {label}".ljust(_LABEL_WIDTH), dim=True) + styled_text


def _print_lines(lines: Iterable[str]) -> None:
    if not console.is_quiet():
        click.echo("\n".join(lines))
