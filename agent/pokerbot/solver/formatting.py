"""A solution as text for a terminal."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import batched

from pokerbot.equity.ranges import CELLS
from pokerbot.poker import RANKS
from pokerbot.solver.solution import Solution
from pokerbot.solver.summary import NodeSummary
from pokerbot.solver.tree import Action, ActionKind

_MIN_LINE_PROBABILITY = 1e-3
"""Rarer lines contribute too little to the exploitability for it to bound their error."""


def format_solution(solution: Solution) -> str:
    return (
        f"OOP EV {solution.oop_ev:.2f}, IP EV {solution.ip_ev:.2f}. Exploitability"
        f" {solution.exploitability_pct:.3f}% of the pot"
        f" after {solution.iteration_count} iterations."
    )


def format_node(node: NodeSummary, show_values: bool, hands: Sequence[str] | None) -> str:
    """Format the action table, then the grids, or a row for each of `hands` if it is given."""
    sections = [_format_heading(node)]
    labels = [str(Action(ActionKind(item.action), item.amount)) for item in node.actions]
    if not labels:
        return sections[0]
    rows = [
        (label, f"{item.frequency:.1%}", _format_chips(item.ev, 2))
        for label, item in zip(labels, node.actions, strict=True)
    ]
    sections.append(_format_table([("Action", "Frequency", "EV"), *rows]))
    if hands is not None:
        return "\n\n".join([*sections, _format_hands(node, labels, hands)])
    for index, label in enumerate(labels):
        cells = node.cells.items()
        frequencies = {name: f"{100 * cell.frequencies[index]:3.0f}" for name, cell in cells}
        sections.append(_format_grid(f"{label}: frequency in %", frequencies))
        if show_values and label != ActionKind.FOLD:
            decimal_places = 1 if node.pot < 100 else 0
            values = {name: _format_chips(cell.evs[index], decimal_places) for name, cell in cells}
            sections.append(_format_grid(f"{label}: EV in chips", values))
    return "\n\n".join([*sections, "Suited hands are above the diagonal, offsuit hands below."])


def _format_heading(node: NodeSummary) -> str:
    if node.player:
        status = f"{node.player.upper()} to act" + f", {node.to_call} to call" * bool(node.to_call)
    else:
        status = "Add the next card to the line" if node.awaiting_card else "The hand is over"
    lines = [f"Board {' '.join(node.board)}, pot {node.pot}. {status}."]
    if node.line:
        lines.insert(0, f"Line: {', '.join(node.line)} (probability {node.line_probability:.1%})")
        oop_ev, ip_ev = _format_chips(node.oop_ev, 2), _format_chips(node.ip_ev, 2)
        lines.append(f"From here: OOP EV {oop_ev}, IP EV {ip_ev}.")
    if node.line_probability < _MIN_LINE_PROBABILITY:
        lines.append(
            "The solution almost never takes this line, so its strategy here is unreliable."
        )
    return "\n".join(lines)


def _format_hands(node: NodeSummary, labels: Sequence[str], hands: Sequence[str]) -> str:
    rows = [["Hand", *(header for label in labels for header in (label, "EV"))]]
    for name, hand in node.hands.items():
        if name in hands:
            rows.append([name])
            for frequency, ev in zip(hand.frequencies, hand.evs, strict=True):
                rows[-1] += f"{frequency:.1%}", _format_chips(ev, 2)
    return _format_table(rows) if rows[1:] else "The acting player's range has none of these hands."


def _format_grid(title: str, texts: Mapping[str, str]) -> str:
    ranks = RANKS[::-1]
    width = max(map(len, texts.values()), default=0) + 1
    cells = batched((texts.get(cell, ".") for cell in CELLS), len(ranks), strict=True)
    rows = zip(f" {ranks}", (ranks, *cells), strict=True)
    return "\n".join(
        [title, *(rank + "".join(text.rjust(width) for text in row) for rank, row in rows)]
    )


def _format_table(rows: Iterable[Sequence[str]]) -> str:
    """Align the first column to the left, and the others to the right."""
    columns = list(zip(*rows, strict=True))
    aligned_columns = [
        [(text.rjust if index else text.ljust)(max(map(len, column))) for text in column]
        for index, column in enumerate(columns)
    ]
    return "\n".join("  ".join(row) for row in zip(*aligned_columns, strict=True))


def _format_chips(chips: float | None, decimal_places: int) -> str:
    return "-" if chips is None else f"{chips:z.{decimal_places}f}"
