"""`hands.csv` and `equity_log.json`, and the formatting of their values."""

import csv
import io
from collections.abc import Iterator

import msgspec

from pokerbot.journal.schema import DecisionRecord, HandRecord, Run
from pokerbot.poker import Action
from pokerbot.util.escaping import escape_csv_cell

TASK_COLUMNS = (
    *("hand_num", "hole_cards", "community_cards", "street"),
    *("equity_pct", "decision", "pot_size", "result"),
)
COLUMNS = (
    *TASK_COLUMNS,
    *("action", "amount", "to_call", "stack", "opponents", "net_chips", "screenshot"),
)
_LOG_DECIMAL_PLACES = 10
"""Enough to keep every significant digit, and to drop floating-point representation error."""


def build_row(hand: HandRecord, record: DecisionRecord) -> dict[str, object]:
    """Return a decision's values, keyed by `COLUMNS`."""
    values = (
        *(hand.number, " ".join(record.hole), " ".join(record.board), record.street.value),
        *(record.rounded_equity_pct, record.decision.value, record.pot, hand.result),
        *(get_button_caption(record), record.amount, record.to_call, record.stack),
        *(record.opponents, hand.net_chips, record.screenshot),
    )
    return dict(zip(COLUMNS, values, strict=True))


def get_button_caption(record: DecisionRecord) -> str | None:
    """Return the caption of the button that was pressed, or None if the action is unknown."""
    if record.action in (Action.BET, Action.RAISE) and record.amount == record.stack:
        return "All-In"
    return record.action.value.capitalize() if record.action else None


def format_played_action(record: DecisionRecord) -> str:
    """Return the button's caption and the chips added, such as "Call 20"; empty if unknown."""
    caption = get_button_caption(record)
    return f"{caption} {record.amount}" if caption and record.amount else caption or ""


def format_equity(record: DecisionRecord) -> str:
    """Return the equity as the value that is compared with the thresholds, such as "39.98%"."""
    return f"{record.rounded_equity_pct:.2f}%"


def encode_hands_csv(run: Run) -> str:
    stream = io.StringIO()
    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow(COLUMNS)
    for hand, record in run.iter_decisions():
        writer.writerow(map(escape_csv_cell, build_row(hand, record).values()))
    return stream.getvalue()


def encode_equity_log(run: Run) -> Iterator[bytes]:
    """Yield a JSON array with one entry on each line."""
    yield b"[\n"
    for index, (hand, record) in enumerate(run.iter_decisions()):
        estimate = msgspec.structs.asdict(record.equity)
        entry = {
            "hand_num": hand.number,
            "street": record.street,
            "hole_cards": " ".join(record.hole),
            "community_cards": " ".join(record.board),
            "opponents": record.opponents,
            **{name: round(value, _LOG_DECIMAL_PLACES) for name, value in estimate.items()},
            "decision": record.decision,
        }
        yield (b",\n" if index else b"") + msgspec.json.encode(entry)
    yield b"\n]\n"
