"""Localization of the table in a frame: its style, scale, version, size and position."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from pokerbot.vision.errors import MultipleTablesError, TableNotFoundError
from pokerbot.vision.imaging import ImageArray
from pokerbot.vision.imaging.box import Box
from pokerbot.vision.localization.anchors import Anchor, AnchorFinder
from pokerbot.vision.localization.geometry_fit import SEAT_AREA, GeometryFitter
from pokerbot.vision.localization.registration import (
    Registration,
    refine_registration,
    register_at_anchor,
    register_full_frame,
)
from pokerbot.vision.model.style import Style
from pokerbot.vision.model.table_model import TableModel

_MIN_CORRELATION = 0.06
_MAX_COLOR_ERROR = 24


class _Detection(NamedTuple):
    registration: Registration
    best_model: TableModel
    alternative_models: Iterator[TableModel]


def locate_table(
    frame: ImageArray, styles: Sequence[Style], *, search: bool = True
) -> Iterator[TableModel]:
    """Return candidate models of the frame's only table, the most likely first.

    Without `search`, the frame must show only the window, at scale 1.
    """
    detections = (_detect_table(frame, s, register_full_frame(frame, s)) for s in styles)
    detection = next((d for d in detections if d and d.best_model.fills_frame(frame)), None)
    if not detection and not search:
        raise TableNotFoundError("no PokerTH table is at the expected position")
    return _iter_models(frame, styles, detection or _search_frame(frame, styles))


def refit_table(
    frame: ImageArray, styles: Sequence[Style], model: TableModel
) -> Iterator[TableModel]:
    """Return candidate models at the position and scale of `model`, without a search."""
    (left, top), scale, geometry = model.origin, model.scale, model.geometry
    estimate = Registration(
        left + geometry.width // 2 * scale, top + geometry.height * scale, scale
    )
    registration = refine_registration(frame, model.style, estimate)
    if not (detection := _detect_table(frame, model.style, registration)):
        raise TableNotFoundError("the table is hidden or has moved")
    return _iter_models(frame, styles, detection)


def _detect_table(frame: ImageArray, style: Style, registration: Registration) -> _Detection | None:
    """Fit a table of `style` at `registration`; None if its texture or color does not match."""
    visible_area = SEAT_AREA.intersect(registration.get_visible_box(frame))
    if registration.correlation < _MIN_CORRELATION or min(visible_area[2:]) < 100:
        return None
    fitter = GeometryFitter(frame, style, registration)
    best_model = next(models := fitter.iter_models())
    is_match = fitter.compute_color_error(best_model.color_cast) < _MAX_COLOR_ERROR
    return _Detection(registration, best_model, models) if is_match else None


def _iter_models(
    frame: ImageArray, styles: Sequence[Style], detection: _Detection
) -> Iterator[TableModel]:
    """Yield the models of `detection`, then those of other styles that share its background."""
    yield from chain([detection.best_model], detection.alternative_models)
    for style in styles:
        if style is not detection.best_model.style:
            registration = refine_registration(frame, style, detection.registration)
            if other := _detect_table(frame, style, registration):
                yield from chain([other.best_model], other.alternative_models)


def _search_frame(frame: ImageArray, styles: Sequence[Style]) -> _Detection:
    """Search by ascending cost, starting with a window that fills the frame."""
    finder = AnchorFinder(frame)

    def detect_first(anchors: Iterable[Anchor]) -> _Detection | None:
        detections = (_detect_table(frame, a.style, register_at_anchor(frame, a)) for a in anchors)
        return next(filter(None, detections), None)

    centered = detect_first(a for s in styles for a in finder.find_buttons(s, centered_only=True))
    is_confident = centered and centered.registration.correlation > 2 * _MIN_CORRELATION
    if centered and is_confident and centered.best_model.fills_frame(frame):
        return centered
    button_anchors = [anchor for style in styles for anchor in finder.find_buttons(style)]
    fallback_anchors = (
        anchor
        for find_anchors in (finder.find_ranking_panels, finder.find_avatars)
        for style in styles
        for anchor in find_anchors(style)
    )
    if detection := detect_first(button_anchors) or centered or detect_first(fallback_anchors):
        box = detection.best_model.to_image_coordinates(detection.best_model.geometry.controls)
        if detect_first(
            a for a in button_anchors if not box.contains(Box(round(a.x), round(a.y), 1, 1))
        ):
            raise MultipleTablesError("the image contains two tables: crop it to one", lasting=True)
        return detection
    raise TableNotFoundError(
        "no PokerTH table of a known style was found at 50% of its native size or more;"
        " for a custom style, run `pokerbot calibrate` on its directory or zip",
        lasting=True,
    )
