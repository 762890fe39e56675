"""Conversion of a frame to a validated `TableView`."""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache, partial
from pathlib import Path

import numpy as np

from pokerbot import TEMPLATE_DIRECTORY
from pokerbot.poker import TableView
from pokerbot.vision.errors import (
    HoleCardOccludedError,
    TableCroppedError,
    TableNotFoundError,
    TableTooSmallError,
    UnknownTemplateError,
    Unreadable,
)
from pokerbot.vision.imaging import ImageArray
from pokerbot.vision.imaging.box import Box, get_bounds
from pokerbot.vision.localization.locate import locate_table, refit_table
from pokerbot.vision.matching.cards import CardMatcher
from pokerbot.vision.matching.text import TextMatcher
from pokerbot.vision.model.style import load_styles
from pokerbot.vision.model.table_model import TableModel
from pokerbot.vision.regions.action_buttons import read_action_buttons
from pokerbot.vision.regions.center import (
    detect_showdown_layout,
    read_board,
    read_number,
    read_street,
)
from pokerbot.vision.regions.local_game import read_local_game_indicators
from pokerbot.vision.regions.seats import SeatReader
from pokerbot.vision.regions.table_image import RegionCache, TableImage

MIN_SCALE = 0.64
"""The smallest readable table, relative to its native size. 1080p reduced to 720p is 0.67."""
_LOW_SCALE = 0.75
"""Below this scale, compression alone can prevent a match."""
_MAX_COLOR_DRIFT = 4
"""The median change of the window, in levels, above which it must be located again."""


class Reader:
    """Locates and reads the table in each frame, reusing the previous location where possible.

    Args:
        calibration_directory: The output directory of `calibrate`.
        font_directories: Glyph directories that replace the bundled and the calibrated ones.
        is_video: Whether the frames are consecutive, and differ by compression noise.
    """

    def __init__(
        self,
        calibration_directory: Path | None = None,
        *,
        font_directories: Sequence[Path] = (),
        is_video: bool = False,
    ) -> None:
        self._is_video = is_video
        roots = [TEMPLATE_DIRECTORY, *([calibration_directory] if calibration_directory else [])]
        self._card_matcher = CardMatcher(_list_directories(roots, "cards"))
        font_directories = font_directories or _list_directories(roots, "glyphs")
        self._get_text_matcher = lru_cache(12)(partial(TextMatcher, font_directories))
        self._styles = load_styles(calibration_directory)
        self._table_reader: TableReader | None = None
        self._unread_model: TableModel | None = None
        """A table that was located at a new position, where no frame has been read yet."""
        self._searched_shape: tuple[int, ...] | None = None
        self.table_window: Box | None = None
        """The last located window, even if it was unreadable. None after a failed search."""

    @property
    def table_model(self) -> TableModel:
        """The model of the last frame that was read."""
        assert self._table_reader
        return self._table_reader.model

    def read(self, frame: ImageArray, *, search: bool = True) -> TableView:
        """Read a BGR or BGRA frame.

        With `search=False`, a frame of the previous shape is not searched: its table must be at
        the previous position, or fill the frame if there was none.

        Raises:
            Unreadable: If the table or one of its regions matches no template.
            Impossible: If the values violate the rules of the game.
        """
        view = self._read_unvalidated(frame, search)
        view.validate()
        return view

    def _read_unvalidated(self, frame: ImageArray, search: bool) -> TableView:
        reader, is_same_shape = self._table_reader, frame.shape == self._searched_shape
        unread_model = self._unread_model if is_same_shape and not search else None
        if reader and frame.shape == reader.shape and (not search or reader.is_same_window(frame)):
            try:
                reader.require_same_position(frame)
                view = reader.read_frame(frame)
            except Unreadable:
                if not (search or unread_model):
                    raise
            else:
                self._keep_reader(reader)
                return view
        if unread_model:
            return self._try_models(frame, refit_table(frame, self._styles, unread_model))
        search = search or not is_same_shape
        self._searched_shape, self._unread_model, self.table_window = frame.shape, None, None
        return self._try_models(frame, locate_table(frame, self._styles, search=search))

    def _try_models(self, frame: ImageArray, models: Iterable[TableModel]) -> TableView:
        """Read with the first model that succeeds, or raise the error of the best one."""
        failures = []
        for model in models:
            text_matcher = self._get_text_matcher(_quantize_scale(model.scale))
            reader = TableReader(frame, model, self._card_matcher, text_matcher, self._is_video)
            try:
                view = reader.read_frame(frame)
            except Unreadable as error:
                failures.append((reader, error))
                if isinstance(error, TableTooSmallError):
                    break
            else:
                self._keep_reader(reader)
                return view
        reader, failure = max(failures, key=lambda pair: pair[0].cache_size)
        self.table_window, previous = reader.model.window, self._table_reader
        if isinstance(failure, HoleCardOccludedError):
            self._keep_reader(reader)
        elif not previous or not previous.is_same_position(reader):
            self._unread_model = reader.model
        if isinstance(failure, UnknownTemplateError) and reader.model.scale < _LOW_SCALE:
            hint = f"at {reader.model.scale:.0%} of its native size, a sharper capture may help too"
            failure.args = (f"{failure}; with the table {hint}",)
        raise failure

    def _keep_reader(self, reader: TableReader) -> None:
        self._table_reader, self._unread_model = reader, None
        self.table_window = reader.model.window


def _quantize_scale(scale: float) -> float:
    """Round a low `scale`, which needs the most glyph atlases, so that estimates share them."""
    return round(scale, 2) if scale < _LOW_SCALE else scale


def _list_directories(roots: Sequence[Path], kind: str) -> list[Path]:
    return [path for root in roots for path in sorted(root.glob(f"{kind}/*")) if path.is_dir()]


class TableReader:
    """Reads frames with one table model, and each region only when its pixels change."""

    def __init__(
        self,
        first_frame: ImageArray,
        model: TableModel,
        card_matcher: CardMatcher,
        text_matcher: TextMatcher,
        is_video: bool,
    ) -> None:
        self.model, self.shape, self._is_video = model, first_frame.shape, is_video
        self._card_matcher, self._text_matcher = card_matcher, text_matcher
        self._cache: RegionCache = {}
        self._window = model.window.intersect(get_bounds(first_frame))
        self._first_samples = self._sample_window(first_frame)

    @property
    def cache_size(self) -> int:
        """A measure of how many regions were read successfully."""
        return len(self._cache)

    def _sample_window(self, frame: ImageArray) -> ImageArray:
        """Return a sparse grid of pixels, shape (n, 3). Most are constant during a game."""
        step = self._window.width // 20
        return self._window.crop(frame)[::step, ::step, :3].reshape(-1, 3).astype(np.int16)

    def is_same_window(self, frame: ImageArray) -> bool:
        """Return whether the window fills `frame` and is unchanged, so a search is redundant."""
        is_equal = (self._sample_window(frame) == self._first_samples).all(axis=1)
        return self.model.fills_frame(frame) and bool(is_equal.mean() > 0.6)

    def is_same_position(self, other: TableReader) -> bool:
        offsets = np.subtract(self.model.window, other.model.window)
        return self.shape == other.shape and bool(abs(offsets).max() <= 1)

    def require_same_position(self, frame: ImageArray) -> None:
        differences = np.sort(self._sample_window(frame) - self._first_samples, axis=0)
        if abs(differences[len(differences) // 2]).max() > _MAX_COLOR_DRIFT:
            raise TableNotFoundError("the table is hidden, has moved or has changed color")

    @cached_property
    def _seat_reader(self) -> SeatReader:
        """Built after the center has been read, since most wrong models fail before that."""
        geometry = self.model.geometry
        visible_box = self.model.to_table_coordinates(self._window).expand(2)
        for index in range(len(geometry.seats)):
            boxes, cards_box = geometry.get_seat_boxes(index), geometry.get_hole_cards_box(index)
            right = cards_box.left + cards_box.width
            if not all(
                visible_box.contains(box._replace(width=right - box.left))
                for box in (cards_box, boxes.stack, boxes.bet)
            ):
                raise TableCroppedError(
                    f"seat {index} is cropped: the cards and amounts of all seats must be visible",
                    lasting=True,
                )
        return SeatReader(self.model, self._card_matcher)

    def read_frame(self, frame: ImageArray) -> TableView:
        if self.model.scale < MIN_SCALE:
            raise TableTooSmallError(self.model.scale, MIN_SCALE)
        table = TableImage(
            frame, self.model, self._text_matcher, self._cache, is_video=self._is_video
        )
        showdown = detect_showdown_layout(table)
        total, bets, game, hand = (
            read_number(table, name, showdown) for name in ("total", "bets", "game", "hand")
        )
        street = read_street(table, showdown)
        board = read_board(table, self._card_matcher, showdown)
        seats = self._seat_reader.read_seats(table)
        indicators = read_local_game_indicators(table)
        view = TableView(
            game=game,
            hand=hand,
            street=street,
            board=tuple(card.name for card in board),
            board_dimmed=any(card.is_dimmed for card in board),
            total=total,
            bets=bets,
            seats=seats,
            offer=read_action_buttons(table, seats, not board),
            pause=indicators.pause_state,
            not_local=indicators.non_local_reason,
            network=indicators.is_network_game,
        )
        if view.hero and len(view.hero.cards) == 1:
            raise HoleCardOccludedError(view)
        return view
