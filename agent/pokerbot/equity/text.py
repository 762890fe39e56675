"""Terminal formatting of an `Answer`. `click.echo` strips the colors when not on a terminal."""

from collections.abc import Iterator

from click import style

from pokerbot.equity.ranges import CELLS
from pokerbot.equity.results import Answer, Details
from pokerbot.poker import RANKS

_DESCENDING_RANKS = RANKS[::-1]
_MAX_RANGE_WIDTH = 32
_MIN_COLORED_DIFFERENCE_PCT = 5


def format_answer(answer: Answer) -> str:
    """Format the first player's equity, a line for each player, and any details."""
    counts = f"wins {answer.wins:,}, ties {answer.ties:,}, losses {answer.losses:,}"
    sections = [[str(answer), counts], list(_format_players(answer))]
    if details := answer.details:
        sections.append(list(_format_hand_classes(details)))
        if details.next_cards:
            sections.append(list(_format_next_cards(details, answer.equity_pct)))
        for player, grid in enumerate(details.grids):
            is_random_opponent = player and answer.players[player].range == "random"
            if grid and not is_random_opponent:
                sections.append(
                    list(_format_grid(details, player, answer.players[player].equity_pct))
                )
    return "\n\n".join("\n".join(line.rstrip() for line in section) for section in sections)


def _format_players(answer: Answer) -> Iterator[str]:
    names = [
        name if len(name) <= _MAX_RANGE_WIDTH else name[: _MAX_RANGE_WIDTH - 3] + "..."
        for name in (player.range for player in answer.players)
    ]
    width = max(map(len, ["Player", *names]))
    yield f"   {'Player':<{width}}  Hands   Live   Equity     Wins     Ties"
    for number, (name, player) in enumerate(zip(names, answer.players, strict=True), 1):
        shares = (player.equity_pct, player.win_pct, player.tie_pct)
        yield (
            f"{number:<3}{name:<{width}}{player.combos:7,}{player.live_combos:7,}"
            + "".join(f"{share:8.2f}%" for share in shares)
        )


def _format_hand_classes(details: Details) -> Iterator[str]:
    yield _format_title(details, "hand_classes", "Player 1 ends with")
    for name, share in details.hand_classes.items():
        if share:
            yield f"   {name:<16}{f'{share:.2f}' if share >= 0.005 else '<0.01':>6}%"


def _format_next_cards(details: Details, equity_pct: float) -> Iterator[str]:
    yield _format_title(
        details, "next_cards", "The next card helps (+) or hurts (-) player 1, in points"
    )
    yield _format_rank_header()
    for suit in "shdc":
        equities = [details.next_cards.get(rank + suit) for rank in _DESCENDING_RANKS]
        yield f"{suit:<2}" + "".join(
            _format_cell(pct, equity_pct, show_difference=True) for pct in equities
        )


def _format_grid(details: Details, player: int, equity_pct: float) -> Iterator[str]:
    title = f"Player {player + 1}'s equity by hand, suited above the diagonal"
    yield _format_title(details, "grids", title)
    yield _format_rank_header()
    for row, rank in enumerate(_DESCENDING_RANKS):
        equities = map(details.grids[player].get, CELLS[13 * row : 13 * row + 13])
        yield f"{rank:<2}" + "".join(
            _format_cell(pct, equity_pct, show_difference=False) for pct in equities
        )


def _format_title(details: Details, section: str, title: str) -> str:
    return title + " (sampled)" * (section in details.sampled)


def _format_rank_header() -> str:
    return "  " + "".join(f"{rank:>5}" for rank in _DESCENDING_RANKS)


def _format_cell(pct: float | None, overall_pct: float, show_difference: bool) -> str:
    if pct is None:
        return f"{'.':>5}"
    difference = round(pct - overall_pct)
    text = f"{f'{difference:+}' if difference else '0':>5}" if show_difference else f"{pct:5.0f}"
    return (
        style(text, fg="green" if difference > 0 else "red")
        if abs(difference) >= _MIN_COLORED_DIFFERENCE_PCT
        else text
    )
