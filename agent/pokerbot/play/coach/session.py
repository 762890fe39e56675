"""A coached run: a person plays at a local table and receives advice on each decision."""

import contextlib
from collections.abc import Callable, Iterator

from pokerbot.desktop.pokerth.titles import parse_version
from pokerbot.journal.schema import Run
from pokerbot.play.coach.monitor import Table, TableMonitor
from pokerbot.play.live.action_log import log_message
from pokerbot.play.session import DecisionCallback, RunConfig, record_run
from pokerbot.play.spectator import Spectator, describe_gaps
from pokerbot.poker import HERO, Betting, Decision, Spot, parse_cards
from pokerbot.settings import get_calibration_directory
from pokerbot.strategy import request_decision
from pokerbot.tracking.observation import Observation
from pokerbot.tracking.state_filter import StateFilter
from pokerbot.vision import Reader
lazy from pokerbot.equity import estimate_equity

_COMPILED_STRATEGIES = ("shark", "balanced")


def run_coach(config: RunConfig, table: Table, advise: DecisionCallback) -> Run:
    """Call `advise` on each decision while the table shows it, until Ctrl-C.

    Raises:
        NetworkGameError: At a network table, after the files are written.
    """

    def report_message(message: str) -> None:
        log_message(message)
        config.observer.on_message(message)

    _load_compiled_code(config)
    with TableMonitor(table, Reader(get_calibration_directory())) as monitor:
        adviser = _Adviser(monitor, advise, report_message)
        states = StateFilter(adviser.iter_observations(), report_message)
        spectator = Spectator(states, is_stream=True)
        game_version = parse_version(table.title)
        run = record_run(config, spectator, "coach", game_version, adviser.submit_advice)
    for message in describe_gaps(run.hands):
        config.observer.on_message(message)
    return run


class _Adviser:
    """Withholds advice unless the table shows its decision, with every local-game indicator."""

    def __init__(
        self, monitor: TableMonitor, advise: DecisionCallback, on_message: Callable[[str], None]
    ) -> None:
        self._monitor, self._advise, self._on_message = monitor, advise, on_message
        self._pending_advice: tuple[Spot, Decision] | None = None

    def iter_observations(self) -> Iterator[Observation]:
        """Yield observations until Ctrl-C, so that the hand in progress keeps its rows."""
        with contextlib.suppress(KeyboardInterrupt):
            for event in self._monitor:
                if isinstance(event, str):
                    self._on_message(event)
                    continue
                if self._pending_advice:
                    self.submit_advice(*self._pending_advice)
                yield event

    def submit_advice(self, spot: Spot, decision: Decision) -> None:
        view, self._pending_advice = self._monitor.current_view, (spot, decision)
        visible = view and view.my_turn and view.hero and (view.hero.cards, view.board, view.pot)
        if visible == (spot.hole, spot.board, spot.pot):
            self._pending_advice = None
            self._advise(spot, decision)


def _load_compiled_code(config: RunConfig) -> None:
    """Load the numba kernels now, so that the first advice is prompt.

    Only compiled strategies receive the sample spots: a call to another one may cost money.
    """
    hole, board = parse_cards("As Ks"), parse_cards("2c 7d Jh 4s 9c")
    estimate_equity(hole, deals=config.settings.deals)
    if config.settings.strategy not in _COMPILED_STRATEGIES:
        return
    betting = Betting.start({0: 5000, 1: 5000}, small_blind_seat=0, small_blind=10)
    while betting.actor is not None:
        if betting.actor == HERO:
            spot = Spot.from_betting(betting, hole, board[: betting.street.card_count], equity=0.5)
            request_decision(config.strategy, spot)
        betting = betting.add_chips(betting.to_call)
