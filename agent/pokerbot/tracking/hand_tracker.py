"""Inference of one hand's actions, history and result from its views.

A value is reported only if every legal betting sequence that fits the views agrees on it. A view
of the hero's decision determines the betting state, so the hand splits there into segments that
are solved independently.
"""

from collections.abc import Iterable, Mapping
from enum import StrEnum
from functools import partial
from itertools import takewhile
from typing import NamedTuple

from pokerbot.journal.schema import HandResult
from pokerbot.poker import HERO, Action, Betting, Card, Hand, Move, TableView
from pokerbot.tracking import views
from pokerbot.tracking.action_inference import Segment, Solution
from pokerbot.tracking.constraints import PayoutConstraint, build_constraint
from pokerbot.tracking.decision_state import (
    build_decision_state,
    get_equivalent_starting_stacks,
    get_starting_stack_range,
)
from pokerbot.tracking.executed_action import UNKNOWN_ACTION, ExecutedAction

_MAX_PENDING_VIEW_COUNT = 4
"""An action that this many views leave unknown is not inferred again until its segment ends."""


class Gap(StrEnum):
    """Why a history ends early. Journals store these values, so they must not change."""

    UNKNOWN_STACKS = "the start of the hand was not seen"
    UNKNOWN_POSITIONS = "no puck shows who posted the blinds"
    UNKNOWN_BLINDS = "the blinds were not seen"
    UNKNOWN_ACTION = "the pictures do not show the bot's last action"
    UNOBSERVED_DECISION = "a turn that has no picture"
    AMBIGUOUS_BETTING = "betting that was never drawn, and that the chips do not settle"
    REDUNDANT_FOLD = "a blind folded to an all-in that it had already matched"
    NO_LEGAL_SEQUENCE = "the table departs from the rules as pokerbot knows them"
    UNOBSERVED_RESULT = "the result has no picture"


class HandPrior(NamedTuple):
    """What earlier hands or the game's settings prove about a hand."""

    starting_stacks: Mapping[int, int] | None = None
    hero_stack: int | None = None
    """The hero's starting stack, which can be known without the others."""
    small_blind: int | None = None
    min_small_blind: int = 1
    """Blinds never decrease within a game."""


class HandOutcome(NamedTuple):
    history: Hand
    final_stack: int | None
    result: HandResult | None
    is_without_decision: bool
    """Whether the hero is known to have had no decision."""


class HandTracker:
    """Follows one hand. Call `add_view` for each view, and `claim_action` after each decision.

    With `trusts_claims`, the claimed actions are the caller's own input to the game.
    """

    def __init__(self, prior: HandPrior, *, trusts_claims: bool) -> None:
        self._prior, self._trusts_claims = prior, trusts_claims
        self.starting_stacks = prior.starting_stacks
        self.small_blind = prior.small_blind
        self.min_small_blind = prior.min_small_blind
        self.moves: tuple[Move, ...] = ()
        """The known prefix of the betting, up to the last decision."""
        self.decision_states: list[Betting] = []
        """The state at the last decision: one for each possible position of the button."""
        self.last_action = UNKNOWN_ACTION
        """The action that began the last closed segment."""
        self.is_claim_refuted = False
        """Whether a segment fits only another action, or a decision that was not observed."""
        self.is_continuous = True
        """Whether every decision in the closed segments was observed."""
        self._gap: Gap | None = None
        self._small_blind_seat: int | None = None
        self._is_blind_read = self._has_shown_fold = self._is_betting_over = False
        self._payout_stacks = prior.starting_stacks
        self._starting_stack_range: range | None = None
        self._segment = self._create_opening_segment(allows_free_folds=False)
        self._solution: Solution | None = None
        self._views: list[TableView] = []

    @property
    def starting_stack(self) -> int | None:
        """The hero's stack before the blinds, or None if it is unknown."""
        return self.starting_stacks[HERO] if self.starting_stacks else self._prior.hero_stack

    @property
    def big_blind(self) -> int | None:
        return self.small_blind and 2 * self.small_blind

    @property
    def dealer(self) -> int | None:
        """The seat that acts last after the flop, if the last decision determines it."""
        states = self.decision_states
        return states[0].postflop_order[-1] if len(states) == 1 else None

    def add_view(self, view: TableView, *, is_continuous: bool) -> None:
        """Add the hand's next view. A view of a decision closes the current segment."""
        if not self._views:
            self._segment = self._create_opening_segment(allows_free_folds=view.network)
        if self.starting_stacks and self.starting_stacks.keys() != view.stacks.keys():
            self.starting_stacks = self._payout_stacks = None
        if not self.decision_states:
            self._read_opening(view)
        self._has_shown_fold = not view.my_turn and (
            self._has_shown_fold or views.shows_hero_fold(view)
        )
        constraints = self._segment.constraints
        constraint = build_constraint(view, self._payout_stacks, is_continuous=is_continuous)
        if self._views and self._views[-1].finished:
            constraints[-1] = constraints[-1].merge(constraint)
        else:
            self._segment.add_constraint(constraint)
        self._views.append(view)
        self._solution = None
        if view.my_turn:
            self._close_segment(is_closed=True)
            self._open_segment(view)

    def claim_action(self, action: ExecutedAction) -> None:
        """Set the action on the last decision. It counts only if it is legal and fits the views."""
        self._segment.claimed_action = None if action == UNKNOWN_ACTION else action

    def infer_pending_action(self) -> ExecutedAction:
        """Return what the views so far prove about an unclaimed action on the last decision."""
        is_overdue = len(self._segment.constraints) > _MAX_PENDING_VIEW_COUNT
        if self._segment.claimed_action or is_overdue:
            return UNKNOWN_ACTION
        solution = self._segment.solve(is_closed=False, trusts_claim=False)
        return solution.infer_action() if solution else UNKNOWN_ACTION

    def is_fold_hidden(self) -> bool:
        """Return whether the hero may have folded although the last view, a payout, hides it."""
        if not self.decision_states or views.shows_hero_fold(self._views[-1]):
            return False
        claim = self._segment.claimed_action
        if self._trusts_claims and not (claim and claim.action is Action.FOLD):
            return False
        solution = self._solve_segment(is_closed=True)
        can_fold = solution is not None and self._segment.infer_fold(solution) is not False
        return can_fold and self._segment.can_end_without_fold()

    def finish(self, next_view: TableView | None) -> HandOutcome:
        """Close the hand. `next_view` is the first view of a later hand, if there is one."""
        last_view = self._views[-1]
        final_stacks = self._infer_final_stacks(next_view)
        if final_stacks and not last_view.finished:
            constraint = PayoutConstraint(stacks=final_stacks, starting_stacks=self._payout_stacks)
            self._segment.add_constraint(constraint)
        solution = self._close_segment(is_closed=bool(final_stacks))
        if not final_stacks:
            self._gap = self._gap or Gap.UNOBSERVED_RESULT

        has_folded = self._infer_fold(solution)
        final_stack = final_stacks[HERO] if final_stacks else None
        if has_folded and final_stack is None:
            final_stack = last_view.stacks[HERO]
        payout_views = [view for view in self._views if view.finished]
        history = Hand(
            stacks=self.starting_stacks or {},
            final_stacks=final_stacks or {},
            small_blind=self.small_blind or 0,
            moves=self.moves,
            board=last_view.board,
            cards=max(map(_get_visible_cards, payout_views or [last_view]), key=len),
            contenders=self._get_contenders(has_folded),
            gap=self._gap and self._gap.value,
        )
        result = self._infer_result(has_folded, final_stack)
        return HandOutcome(history, final_stack, result, self._is_without_decision())

    def _read_opening(self, view: TableView) -> None:
        """Take the starting stacks, the positions and the blinds from `view`, if it shows them."""
        self.starting_stacks = self._payout_stacks = (
            view.starting_stacks or self.starting_stacks or views.infer_starting_stacks(view)
        )
        if self._small_blind_seat is None:
            self._small_blind_seat = views.find_small_blind_seat(view)
        if not self._is_blind_read and (small_blind := views.read_small_blind(view)):
            self.small_blind, self._is_blind_read = small_blind, True

    def _create_opening_segment(self, *, allows_free_folds: bool) -> Segment:
        return Segment(
            self._get_opening_states, starts_at_decision=False, allows_free_folds=allows_free_folds
        )

    def _get_opening_states(self) -> Iterable[Betting]:
        """Return the state after the blinds for each possible small blind, lowest first."""
        if not self.starting_stacks or self._small_blind_seat is None:
            return ()
        start_betting = partial(Betting.start, self.starting_stacks, self._small_blind_seat)
        if self.small_blind:
            return [start_betting(self.small_blind)]
        small_blinds = range(self.min_small_blind, sum(self.starting_stacks.values()) // 2 + 1)
        return takewhile(
            self._segment.constraints[0].is_affordable, map(start_betting, small_blinds)
        )

    def _open_segment(self, view: TableView) -> None:
        if not self.starting_stacks:
            self._payout_stacks = get_equivalent_starting_stacks(view)
            self._starting_stack_range = self._starting_stack_range or get_starting_stack_range(
                view
            )
        if self._small_blind_seat not in view.stacks:
            self._small_blind_seat = views.find_small_blind_seat(view)
        seats = view.stacks if self._small_blind_seat is None else [self._small_blind_seat]
        small_blind = self.small_blind or self.min_small_blind
        states = [build_decision_state(view, self._payout_stacks, s, small_blind) for s in seats]
        self.decision_states = states
        self._segment = Segment(
            lambda: states, starts_at_decision=True, allows_free_folds=view.network
        )
        self._solution = None

    def _solve_segment(self, *, is_closed: bool) -> Solution | None:
        self._solution = self._solution or self._segment.solve(
            is_closed=is_closed, trusts_claim=self._trusts_claims
        )
        return self._solution

    def _close_segment(self, *, is_closed: bool) -> Solution | None:
        """Solve the current segment, and update the last action and the history from it."""
        solution, claim = self._solve_segment(is_closed=is_closed), self._segment.claimed_action
        if solution:
            self.is_continuous &= solution.is_continuous
            self.is_claim_refuted |= bool(claim) and not (
                solution.action and solution.is_continuous
            )
            if self.decision_states:
                self.last_action = solution.infer_action()
            else:
                self._read_blinds(solution)
            self._gap = self._gap or self._extend_history(solution)
        else:
            self.last_action = claim if claim and self._trusts_claims else UNKNOWN_ACTION
            self._gap = self._gap or self._explain_missing_solution()
        return solution

    def _read_blinds(self, solution: Solution) -> None:
        self.min_small_blind = solution.roots[0].betting.big_blind // 2
        if len(solution.roots) == 1:
            self.small_blind = self.min_small_blind
        else:
            self._gap = Gap.UNKNOWN_BLINDS

    def _explain_missing_solution(self) -> Gap:
        if not self.starting_stacks:
            return Gap.UNKNOWN_STACKS
        return Gap.UNKNOWN_POSITIONS if self._small_blind_seat is None else Gap.NO_LEGAL_SEQUENCE

    def _extend_history(self, solution: Solution) -> Gap | None:
        """Append the moves that all sequences share. Return the reason if more moves follow."""
        if self._is_betting_over:  # see `is_redundant_decision`
            if self.last_action.action is Action.FOLD:
                return Gap.REDUNDANT_FOLD
            return None if self.last_action.action else Gap.UNKNOWN_ACTION
        node = solution.find_common_prefix()
        summary_count = len(self.decision_states[0].moves) if self.decision_states else 0
        self.moves += node.betting.moves[summary_count:]
        self._is_betting_over = node.betting.actor is None
        if solution.search.is_complete(node):
            return None
        if node.is_observed_decision:
            return Gap.UNKNOWN_ACTION
        return Gap.UNOBSERVED_DECISION if node.betting.actor == HERO else Gap.AMBIGUOUS_BETTING

    def _infer_final_stacks(self, next_view: TableView | None) -> Mapping[int, int] | None:
        view = self._views[-1]
        if view.finished:
            return view.stacks
        if next_view and (stacks := views.infer_final_stacks(view, next_view)):
            return stacks
        constraints = self._segment.constraints
        remaining_seats = view.stacks.keys() - constraints[-1].folded_seats if constraints else ()
        if len(remaining_seats) == 1 and self._segment.solve(is_closed=True, trusts_claim=False):
            return view.stacks | {seat: view.stacks[seat] + view.pot for seat in remaining_seats}
        return None

    def _infer_fold(self, solution: Solution | None) -> bool | None:
        if self._has_shown_fold:
            return True
        if solution:
            return self._segment.infer_fold(solution)
        action = self.last_action.action
        return None if action is None else action is Action.FOLD

    def _get_contenders(self, has_folded: bool | None) -> tuple[int, ...]:
        """Return the seats that held cards at the end, or () if that is unknown."""
        if not self._gap:
            folded_seats = {move.seat for move in self.moves if move.action is Action.FOLD}
            return tuple(sorted(self._views[-1].stacks.keys() - folded_seats))
        if has_folded is None or not self._views[-1].finished:
            return ()
        payout = self._segment.constraints[-1]
        active_seats = payout.active_seats
        if payout.stacks.keys() - active_seats - payout.folded_seats - {HERO}:
            return ()
        return tuple(sorted(active_seats - {HERO} if has_folded else active_seats | {HERO}))

    def _infer_result(self, has_folded: bool | None, final_stack: int | None) -> HandResult | None:
        if has_folded:
            return "Fold"
        if self.starting_stacks and views.is_profit_certain(self._views[-1], self.starting_stacks):
            return "W"
        stack = self.starting_stack
        possible_stacks = self._starting_stack_range if stack is None else [stack]
        if has_folded is None or final_stack is None or not possible_stacks:
            return None
        if final_stack >= possible_stacks[-1]:
            return "W"
        return "L" if final_stack < possible_stacks[0] else None

    def _is_without_decision(self) -> bool:
        hero_moves = [move for move in self.moves if move.seat == HERO]
        if self.decision_states or any(move.action is not Action.BLIND for move in hero_moves):
            return False
        return self.is_continuous or not self._gap or any(move.all_in for move in hero_moves)


def _get_visible_cards(view: TableView) -> dict[int, tuple[Card, ...]]:
    return {seat.number: seat.cards for seat in view.seats if seat.cards}


def has_unobserved_decision(history: Hand, observed_count: int) -> bool:
    """Return whether `history` proves that the hero had more than `observed_count` decisions."""
    move_count = sum(move.seat == HERO for move in history.moves[2:])
    return move_count > observed_count or history.gap == Gap.UNOBSERVED_DECISION
