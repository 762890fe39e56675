"""The sentences of a review, and its layout for the terminal."""

import textwrap
from collections.abc import Iterator
from pathlib import Path

from pokerbot.reports.review_data import LeakData, MistakeData, ReviewData

METHOD = (
    "A loss is the expected chips of the balanced strategy's action minus those of yours, against"
    " the hands that the betting suggested at the time. It is an estimate, and does not depend on"
    " how the cards fell."
)
_MAX_PRINTED_MISTAKE_COUNT = 3
_MAX_LISTED_HAND_COUNT = 8
_LINE_WIDTH = 88


def describe_headline(review: ReviewData) -> str:
    if review.loss_bb_per_100 is None:
        return "No decision could be reviewed: none has a known action."
    headline = (
        f"Estimated loss: {review.loss_bb_per_100:,.1f} big blinds per 100 hands, with"
        f" {_format_count(len(review.mistakes), 'mistake')} in"
        f" {_format_count(len(review.decisions), 'decision')} over"
        f" {_format_count(review.hands, 'hand')}."
    )
    if count := review.unassessed_decisions:
        headline += (
            f" Incomplete: {_format_count(count, 'decision')} could not be reviewed, because the"
            " action or the table is unknown."
        )
    return headline


def describe_no_leaks(review: ReviewData) -> str:
    return f"No leak is established by {_format_count(review.hands, 'hand')}."


def describe_leak_cost(leak: LeakData) -> str:
    return (
        f"{leak.title}: {_format_count(leak.count, 'time')}, costing"
        f" {leak.loss_bb_per_100:,.1f} big blinds per 100 hands"
    )


def describe_leak_rate(leak: LeakData) -> str:
    return (
        f"You {leak.behavior} {leak.rate:.0%} of the time; balanced does so"
        f" {leak.balanced_rate:.0%} of the time in the same"
        f" {_format_count(leak.opportunities, 'spot')}."
    )


def describe_leak_hands(review: ReviewData, leak: LeakData) -> str:
    labels = [format_hand_label(review, *hand[:2]) for hand in get_distinct_hands(leak)]
    omitted_count = len(labels) - _MAX_LISTED_HAND_COUNT
    suffix = f" and {omitted_count:,} more" * (omitted_count > 0)
    return f"Hands, costliest first: {', '.join(labels[:_MAX_LISTED_HAND_COUNT])}{suffix}."


def get_distinct_hands(leak: LeakData) -> list[tuple[int, int, int]]:
    """Return `leak.hands` with only the costliest step of each hand."""
    hands: dict[tuple[int, int], tuple[int, int, int]] = {}
    for hand in leak.hands:
        hands.setdefault(hand[:2], hand)
    return list(hands.values())


def format_hand_label(review: ReviewData, sitting_index: int, hand_number: int) -> str:
    """Return the hand's number, with the sitting's if there are several."""
    return f"{hand_number}" + f" (sitting {sitting_index + 1})" * (len(review.sittings) > 1)


def iter_mistake_lines(review: ReviewData, mistake: MistakeData) -> Iterator[str]:
    board = f" on {' '.join(mistake.community_cards)}" if mistake.community_cards else ""
    yield (
        f"Hand {format_hand_label(review, mistake.sitting, mistake.hand_num)}, {mistake.street},"
        f" {' '.join(mistake.hole_cards)}{board}: a loss of {mistake.loss}."
    )
    yield f"{mistake.situation} You: {mistake.played}. Better: {mistake.recommended}."
    yield mistake.reason


def format_review(review: ReviewData) -> str:
    """Return the text for the terminal: the headline, the leaks, the trend, and a few mistakes."""
    lines = [textwrap.fill(describe_headline(review), _LINE_WIDTH)]
    if review.decisions:
        lines += ["", "Leaks" if review.leaks else describe_no_leaks(review)]
    for number, leak in enumerate(review.leaks, 1):
        details = [describe_leak_rate(leak), leak.advice, describe_leak_hands(review, leak)]
        if leak.trend:
            rates = ", ".join("-" if r is None else f"{r:.0%}" for r in leak.rate_by_sitting)
            details.append(f"By sitting: {rates} ({leak.trend}).")
        lines += _format_list_item(number, [describe_leak_cost(leak), *details])
    if review.trend:
        lines += ["", f"Loss by sitting, in big blinds per 100 hands ({review.trend})"]
        for number, sitting in enumerate(review.sittings, 1):
            loss = "-" if sitting.loss_bb_per_100 is None else f"{sitting.loss_bb_per_100:,.1f}"
            lines.append(
                f"{number:>2}. {loss:>7}  {sitting.started[:16].replace('T', ' ')}"
                f"  {_format_count(sitting.hands, 'hand'):>11}  {Path(sitting.directory).name}"
            )
    if review.mistakes:
        lines += ["", "Costliest mistakes"]
    for number, mistake in enumerate(review.mistakes[:_MAX_PRINTED_MISTAKE_COUNT], 1):
        lines += _format_list_item(number, list(iter_mistake_lines(review, mistake)))
    return "\n".join(lines)


def _format_list_item(number: int, paragraphs: list[str]) -> list[str]:
    lines = [line for text in paragraphs for line in textwrap.wrap(text, _LINE_WIDTH - 4)]
    return [f"{number:>2}. {lines[0]}", *(f"    {line}" for line in lines[1:])]


def _format_count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
