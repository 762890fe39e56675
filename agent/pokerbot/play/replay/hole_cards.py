"""Completion of a decision whose hole card the pointer occludes, from other frames of the hand."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from pokerbot.poker import Card, Impossible, TableView
from pokerbot.tracking.observation import Observation


def complete_hole_cards(observations: Iterable[Observation | None]) -> Iterator[Observation]:
    """Yield `observations`, completing or dropping each one that has a single hole card.

    None marks a time without a table. Cards are not carried across it, since hand numbers repeat
    after a restart. The observation after a dropped one is not continuous.
    """
    previous_view: TableView | None = None
    known_cards: tuple[Card, ...] = ()  # from a decision: other frames can show the previous hand's
    pending: list[Observation] = []
    has_dropped = False
    for observation in observations:
        view = observation.view if observation else None
        if not (view and previous_view and _is_same_hand(previous_view, view)):
            has_dropped |= bool(pending)
            known_cards, pending = (), []
        previous_view = view
        if not observation or not view:
            continue
        visible_cards = view.hero.cards if view.hero else ()
        if pending and pending[-1].view == view and observation.is_continuous:
            continue
        pending.append(observation)
        if len(visible_cards) == 1 and not known_cards:
            continue
        for item in pending:
            if completed := _complete_observation(item, known_cards or visible_cards):
                yield completed._replace(is_continuous=item.is_continuous and not has_dropped)
            has_dropped = not completed
        pending = []
        if view.my_turn and len(visible_cards) == 2:
            known_cards = visible_cards


def _is_same_hand(earlier: TableView, later: TableView) -> bool:
    return later.numbers == earlier.numbers and later.progress >= earlier.progress


def _complete_observation(observation: Observation, cards: tuple[Card, ...]) -> Observation | None:
    """Replace a single hole card by `cards`. Return None if that contradicts the view."""
    hero = observation.view.hero
    if not hero or len(hero.cards) != 1:
        return observation
    if hero.cards[0] in cards:
        seats = (replace(hero, cards=cards), *observation.view.seats[1:])
        with suppress(Impossible):
            (view := replace(observation.view, seats=seats)).validate()
            return observation._replace(view=view)
    return None
