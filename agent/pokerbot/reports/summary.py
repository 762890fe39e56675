"""`summary.md`: a run's totals, strategy, review, games and hands, in Markdown."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice
from statistics import fmean

from pokerbot.analysis.all_in_ev import is_split_pot
from pokerbot.journal.schema import HandRecord, Run, compute_chip_total
from pokerbot.reports import descriptions
from pokerbot.reports.export import format_played_action
from pokerbot.util.escaping import escape_markdown
lazy from pokerbot.reports import review_text
lazy from pokerbot.reports.review_data import ReviewData

MAX_TABLE_ROW_COUNT = 200
_MAX_MISTAKE_COUNT = 10
_GAME_HEADINGS = ("Game", "Hands", "First stack", "Last stack", "Chips", "Outcome")
_HAND_HEADINGS = ("Hand", "On screen", "Cards", "Board", "Moves", "Result", "Chips", "Stack")


def render_summary(run: Run, review: ReviewData | None = None) -> str:
    """Return the Markdown text. All text from the journal is escaped."""
    start = run.start
    stop_reason = run.end.cause if run.end else "the process was killed"
    paragraphs = [
        "# pokerbot run",
        escape_markdown(f"{descriptions.describe_source(run)}. Started {start.started}."),
        escape_markdown(descriptions.describe_table(run)),
        _render_totals(run),
        stop_reason and escape_markdown(f"The run stopped early: {stop_reason}."),
        "## Strategy",
        escape_markdown(f"Strategy {start.settings['strategy']}: {start.strategy}"),
        descriptions.describe_strategy_caveat(run),
        "Cards, bets and results are read from the table's pixels. "
        * (start.source != "simulated")
        + f"Equity is the expected share of the pot over {start.settings['deals']:,} Monte Carlo"
        " deals, against a random hand for each opponent still in.",
        _render_table(
            ["Move played" if start.is_spectated else "Decision", "Times", "Mean equity"],
            (
                [verdict, len(equities), f"{fmean(equities):.2f}%"]
                for verdict, equities in descriptions.group_equities_by_verdict(run).items()
                if equities
            ),
        ),
        *(_iter_review_paragraphs(review) if review else ()),
        "## Games",
        _render_table(_GAME_HEADINGS, _iter_game_rows(run)),
        "## Hands",
        _render_table(_HAND_HEADINGS, map(_build_hand_row, run.hands)),
    ]
    return "\n\n".join(filter(None, paragraphs)) + "\n"


def _render_totals(run: Run) -> str:
    results, unnumbered_counts, decision_count = Counter[str | None](), Counter[str](), 0
    for hand in run.hands:
        if hand.number:
            results[hand.result] += 1
            decision_count += len(hand.turns)
        else:
            unnumbered_counts[f"Hands without rows ({hand.status})"] += 1
    finishing_positions = [game.place for game in run.games if game.place]
    total = compute_chip_total(run.hands)
    totals = {
        "Hands played": results.total(),
        "Wins": results["W"],
        "Losses": results["L"],
        "Folds": results["Fold"],
        **({"Unknown results": results[None]} if results[None] else {}),
        "Decisions": decision_count,
        "Chip change": f"{total}{'' if total.is_complete else ': unknown chips are not counted'}",
        **unnumbered_counts,
        "Games finished": f"{len(finishing_positions)} ({finishing_positions.count(1)} won)",
    }
    return "\n".join(f"- {name}: {value}" for name, value in totals.items())


def _iter_review_paragraphs(review: ReviewData) -> Iterator[str]:
    yield from ("## Review", review_text.describe_headline(review), review_text.METHOD)
    yield "### Leaks" if review.leaks else review_text.describe_no_leaks(review)
    for number, leak in enumerate(review.leaks, 1):
        yield (
            f"{number}. {review_text.describe_leak_cost(leak)}."
            f" {review_text.describe_leak_rate(leak)} {leak.advice}"
            f" {review_text.describe_leak_hands(review, leak)}"
        )
    yield "### Costliest mistakes" * bool(review.mistakes)
    for number, mistake in enumerate(review.mistakes[:_MAX_MISTAKE_COUNT], 1):
        text = " ".join(review_text.iter_mistake_lines(review, mistake))
        screenshot = f" Screenshot: {mistake.screenshot}" if mistake.screenshot else ""
        yield f"{number}. {escape_markdown(text + screenshot)}"


def _iter_game_rows(run: Run) -> Iterator[list[object]]:
    outcomes = {game.game: game.outcome for game in run.games}
    for game, group in groupby(run.hands, lambda hand: hand.game):
        hands = list(group)
        yield [
            *(game, sum(bool(hand.number) for hand in hands), hands[0].before, hands[-1].after),
            *(compute_chip_total(hands), outcomes.get(game, "not finished")),
        ]


def _build_hand_row(hand: HandRecord) -> list[object]:
    result = (hand.result or "unknown") if hand.number else hand.status
    screen_numbers = f"game {hand.screen_game_number}, hand {hand.screen_hand_number}"
    return [
        hand.number,
        None if hand.screen_hand_number is None else screen_numbers,
        " ".join(descriptions.get_hole_cards(hand)),
        " ".join(descriptions.get_board(hand)),
        ", ".join(format_played_action(record).lower() or "?" for record in hand.turns),
        result + " (split pot)" * bool(hand.history and is_split_pot(hand.history)),
        None if hand.net_chips is None else f"{hand.net_chips:+}",
        hand.after,
    ]


def _render_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Return a Markdown table of the first `MAX_TABLE_ROW_COUNT` rows. None is an empty cell."""
    row_iterator = iter(rows)
    table = "\n".join(
        f"| {' | '.join('' if cell is None else escape_markdown(str(cell)) for cell in row)} |"
        for row in [headings, ["---"] * len(headings), *islice(row_iterator, MAX_TABLE_ROW_COUNT)]
    )
    if any(row_iterator):
        return f"{table}\n\nThese are the first {MAX_TABLE_ROW_COUNT}; `report.html` has all."
    return table
