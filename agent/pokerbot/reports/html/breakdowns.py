"""Per-hand values and grouped totals for a run's page."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from pokerbot.analysis.all_in_ev import AllInValue, compute_all_in_value
from pokerbot.journal.schema import HandRecord, Run
from pokerbot.poker import HERO, Street, get_position_name

STREETS = (*(street.value for street in Street), "no decision", "not followed")
POSITIONS = ("early", "middle", "cutoff", "button", "small blind", "big blind", "not seen")


class HandRow(NamedTuple):
    """One of the journal's hands. An unnumbered hand is named after the preceding numbered one."""

    number: int
    offset: int
    """0 for a numbered hand; otherwise the number of hands since hand `number`."""
    result: str | None
    street: str
    position: str
    net_chips: int | None
    is_all_in: bool
    all_in_value: AllInValue | None

    @property
    def fragment(self) -> str:
        """The URL fragment that opens the hand."""
        return f"#after-{self.number}-{self.offset}" if self.offset else f"#hand-{self.number}"

    @property
    def name(self) -> str:
        if not self.offset:
            return f"Hand {self.number}"
        return f"After hand {self.number}" if self.number else "Before hand 1"

    @property
    def all_in_ev_difference(self) -> float:
        """The chips won above the all-in's expected value, which the page calls luck."""
        return (self.net_chips or 0) - self.all_in_value.expected_chips if self.all_in_value else 0


class ProfitGroup(NamedTuple):
    name: str
    hand_count: int
    chips: int


def iter_hand_rows(run: Run) -> Iterator[HandRow]:
    number = offset = 0
    for record in run.hands:
        number, offset = (record.number, 0) if record.number else (number, offset + 1)
        history = record.history
        is_complete = record.status in ("played", "no decision") and record.net_chips is not None
        all_in_value = compute_all_in_value(history) if is_complete and history else None
        yield HandRow(
            number=number,
            offset=offset,
            result=record.result if record.number else None,
            street=_get_last_street(record),
            position=(history and get_position_name(history)) or "not seen",
            net_chips=record.net_chips,
            is_all_in=bool(all_in_value) or _is_all_in(record),
            all_in_value=all_in_value,
        )


def compute_axis_positions(rows: Sequence[HandRow]) -> list[float]:
    """Return each hand's coordinate on an axis of hand numbers, interpolated if unnumbered."""
    step_counts = {row.number: row.offset + 1 for row in rows}
    return [row.number + row.offset / step_counts[row.number] for row in rows]


def sum_profit(
    rows: Sequence[HandRow], get_group: Callable[[HandRow], str], group_order: Sequence[str]
) -> list[ProfitGroup]:
    """Sum the hands whose chips are known, for each non-empty group."""
    hand_counts, chips = Counter[str](), Counter[str]()
    for row in rows:
        if row.net_chips is not None:
            hand_counts[get_group(row)] += 1
            chips[get_group(row)] += row.net_chips
    return [
        ProfitGroup(name, hand_counts[name], chips[name])
        for name in group_order
        if hand_counts[name]
    ]


def _is_all_in(record: HandRecord) -> bool:
    """Return whether the hero was all-in, or reached a showdown against an all-in opponent."""
    if any(decision.amount == decision.stack for decision in record.turns):
        return True
    if not (history := record.history):
        return False
    is_showdown = HERO in history.contenders and len(history.contenders) > 1
    return any(move.all_in and (move.seat == HERO or is_showdown) for move in history.moves)


def _get_last_street(record: HandRecord) -> str:
    if record.number and record.turns:
        return record.turns[-1].street.value
    return "no decision" if record.status == "no decision" else "not followed"
