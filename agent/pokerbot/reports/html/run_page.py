"""`report.html`: a run's charts, its review, and a list and a browser of its hands."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import quote

import numpy as np
from markupsafe import Markup

from pokerbot.analysis.all_in_ev import PREFLOP_BOARD_COUNT, is_split_pot
from pokerbot.equity import rank_hands
from pokerbot.journal.schema import DecisionRecord, HandRecord, Run, iter_running_totals
from pokerbot.poker import HERO, Action, Verdict, classify_action
from pokerbot.reports import descriptions, html
from pokerbot.reports.html import breakdowns, charts
from pokerbot.reports.html.breakdowns import HandRow
lazy from pokerbot.reports.html.review_page import build_review_context
lazy from pokerbot.reports.review_data import ReviewData

_MAX_DOT_COUNT = 200
_MAX_LISTED_ALL_IN_COUNT = 8
_SCRIPT_FILENAMES = ("common.js", "review.js", "hand_view.js", "report.js")
_VERDICT_LABELS = {"Raise": "Bet or raise", "Call": "Check or call", "Fold": "Fold"}


def preload_page() -> None:
    """Load the templates, the script and the hand evaluator."""
    html.compile_templates("report.html", "base.html", "charts.html", "viewer.html")
    html.load_script(*_SCRIPT_FILENAMES)
    rank_hands(np.arange(7)[None])


def stream_page(run: Run, review: ReviewData | None = None) -> Iterator[str]:
    """Render the page incrementally. It loads no file except the screenshots in its directory."""
    rows, settings = list(breakdowns.iter_hand_rows(run)), run.start.settings
    totals = list(iter_running_totals(run.hands))
    measured_all_ins = [row for row in rows if row.all_in_value]
    equities = {
        _VERDICT_LABELS[verdict]: values
        for verdict, values in descriptions.group_equities_by_verdict(run).items()
    }
    thresholds = {
        f"{verdict} from {settings[name]:g}%": settings[name]
        for verdict, name in (("Call", "call_at"), ("Raise", "raise_at"))
        if settings["strategy"] == "threshold" and not run.start.is_spectated
    }
    review_context: dict[str, object] = {"review": None}
    if review:
        urls = [_get_screenshot_url(mistake.screenshot) for mistake in review.mistakes]
        review_context = build_review_context(review, urls)
    return html.stream_template(
        "report.html",
        **review_context,
        run=run,
        descriptions=descriptions,
        row_count=len(rows),
        played_count=sum(not row.offset for row in rows),
        unknown_chips_count=sum(row.net_chips is None for row in rows),
        result_counts=Counter(row.result for row in rows if not row.offset),
        total=totals[-1] if totals else None,
        finishing_positions=[game.place for game in run.games if game.place],
        chip_chart=_render_chip_chart(rows, [total.chips for total in totals]) if rows else "",
        profit_by_street=breakdowns.sum_profit(rows, lambda row: row.street, breakdowns.STREETS),
        profit_by_position=breakdowns.sum_profit(
            rows, lambda row: row.position, breakdowns.POSITIONS
        ),
        equities=equities,
        thresholds=thresholds,
        equity_chart=charts.render_strip_chart(equities, list(thresholds.values()), _MAX_DOT_COUNT),
        max_dot_count=_MAX_DOT_COUNT,
        all_in_count=sum(row.is_all_in for row in rows),
        measured_all_ins=measured_all_ins,
        listed_all_ins=sorted(measured_all_ins, key=lambda row: -abs(row.all_in_ev_difference))[
            :_MAX_LISTED_ALL_IN_COUNT
        ],
        preflop_board_count=PREFLOP_BOARD_COUNT,
        game_outcomes={game.game: game.outcome for game in run.games},
        hands=map(_encode_hand, run.hands, rows, strict=True),
        script=html.load_script(*_SCRIPT_FILENAMES),
    )


def _render_chip_chart(rows: Sequence[HandRow], running_totals: Sequence[int]) -> Markup:
    series = [np.array(running_totals, float)]
    if (differences := np.array([row.all_in_ev_difference for row in rows])).any():
        series.append(series[0] - differences.cumsum())
    links = [
        (
            row.fragment,
            f"{row.name}: {'unknown' if row.net_chips is None else f'{row.net_chips:+,}'}",
        )
        for row in rows
    ]
    return charts.render_line_chart(
        np.array(breakdowns.compute_axis_positions(rows)), series, links
    )


def _encode_hand(record: HandRecord, row: HandRow) -> list[object]:
    """Return the array that `decodeHand` in `hand_view.js` reads. Keys would double the size."""
    history = record.history
    moves = history.moves if history else ()
    hero_move_indices = (
        index
        for index, move in enumerate(moves)
        if move.seat == HERO and move.action is not Action.BLIND
    )
    return [
        *(row.fragment, row.name, record.status, record.game, row.position, row.result),
        *(record.before, record.after, record.net_chips),
        round(row.all_in_ev_difference) if row.all_in_value else None,
        *(int(row.is_all_in), int(bool(history and is_split_pot(history)))),
        *(record.screen_game_number, record.screen_hand_number),
        "".join(descriptions.get_hole_cards(record)),
        "".join(descriptions.get_board(record)),
        [[seat, "".join(cards)] for seat, cards in history.cards.items()] if history else [],
        [[m.seat, m.street.card_count, m.action, m.chips, int(m.all_in)] for m in moves],
        int(bool(history and history.gap)),
        _get_screenshot_url(record.screenshot),
        [_encode_decision(item, next(hero_move_indices, len(moves))) for item in record.turns],
    ]


def _encode_decision(record: DecisionRecord, default_move_index: int) -> list[object]:
    """Return the array that `decodeDecision` in `hand_view.js` reads."""
    return [
        *("".join(record.hole), "".join(record.board), record.pot, record.to_call, record.stack),
        *(record.opponents, record.rounded_equity_pct, round(record.equity.std_error_pct, 2)),
        *(record.equity.deals, _format_decision(record), record.reason),
        *(record.action, record.amount),
        record.situation.move_count if record.situation else default_move_index,
        _get_screenshot_url(record.screenshot),
    ]


def _format_decision(record: DecisionRecord) -> str:
    """Return the action that the strategy's verdict means at this table, such as Check for Call."""
    if record.decision is Verdict.FOLD:
        return "Fold"
    can_raise = not record.situation or record.situation.min_raise is not None
    min_chips = record.to_call + (record.decision is Verdict.RAISE and can_raise)
    has_bet = record.to_call > 0 or not record.board
    return classify_action(min_chips, record.to_call, has_bet=has_bet).capitalize()


def _get_screenshot_url(screenshot: str | None) -> str:
    """Return a URL in the page's directory, or an empty string for no screenshot."""
    return quote(Path(screenshot).name, safe="") if screenshot else ""
