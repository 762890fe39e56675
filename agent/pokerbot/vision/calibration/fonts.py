"""Extraction of an unknown font's glyph templates, verified by the conservation of chips."""

import shutil
import tempfile
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import cv2
import numpy as np

from pokerbot.poker import Impossible, Street
from pokerbot.vision.calibration.limits import validate_screenshot_sizes
from pokerbot.vision.calibration.ocr import LabeledMask, iter_label_masks, transcribe_masks
from pokerbot.vision.errors import CalibrationError, Unreadable
from pokerbot.vision.imaging import ImageArray
from pokerbot.vision.imaging.box import Box
from pokerbot.vision.imaging.filters import crop_padded
from pokerbot.vision.imaging.io import open_image
from pokerbot.vision.localization.locate import locate_table
from pokerbot.vision.matching.text import SYMBOLS, TextMatcher
from pokerbot.vision.matching.text_mask import find_text_box
from pokerbot.vision.model.layout import TextRole, get_layout
from pokerbot.vision.model.style import load_styles
from pokerbot.vision.reader import Reader
from pokerbot.vision.regions.table_image import TableImage

type _CellsBySymbol = dict[str, list[ImageArray]]
type _UniqueMasks = dict[tuple[TextRole, bytes], ImageArray]

_RENDERING_COUNT = 12
_MAX_LABELS_PER_ROLE = 200
_MIN_READ_FRACTION = 0.9
_KERNEL_BANDWIDTH = 0.01
"""The squared distance, relative to a cell's squared norm, at which a vote decays to 1/e."""


def calibrate_font(
    files: Sequence[Path], calibration_directory: Path, output_directory: Path
) -> str:
    """Store the font's templates if they read `files` without any other font. Return a report."""
    validate_screenshot_sizes(files)
    masks_by_scale: dict[float, _UniqueMasks] = defaultdict(dict)
    screenshots, styles = [], load_styles(calibration_directory)
    for file in files:
        try:
            frame = open_image(file)
            model = next(locate_table(frame, styles))
        except Unreadable:
            continue
        screenshots.append(file)
        # The scale estimate varies slightly between screenshots.
        scale = next((s for s in masks_by_scale if abs(s - model.scale) < 0.01), model.scale)
        for role, mask in iter_label_masks(TableImage(frame, model, TextMatcher((), scale), {})):
            masks_by_scale[scale][role, (find_text_box(mask).crop(mask) > 0.5).tobytes()] = mask
    if len(screenshots) < 2:
        raise CalibrationError(
            "expected a deck, a table style, or at least two screenshots of a PokerTH table"
        )
    with tempfile.TemporaryDirectory() as temporary_directory:
        font = Path(temporary_directory, "font")
        for scale, masks in masks_by_scale.items():
            _write_atlases(_transcribe_by_role(masks), scale, font / f"x{scale:g}")
        reader = Reader(calibration_directory, font_directories=[font])
        verified_count = _verify_font(reader, screenshots)
        shutil.copytree(font, output_directory)
    return (
        f"Calibrated the font into {output_directory}\n"
        f"It reads {verified_count} of {len(screenshots)} screenshots with consistent chip totals."
    )


def _transcribe_by_role(masks: _UniqueMasks) -> dict[TextRole, list[LabeledMask]]:
    samples = {}
    for role in TextRole:
        role_masks = [mask for (mask_role, _), mask in masks.items() if mask_role is role]
        step = 1 + len(role_masks) // _MAX_LABELS_PER_ROLE
        samples[role] = transcribe_masks(role, role_masks[::step])
    return samples


def _write_atlases(
    samples: Mapping[TextRole, list[LabeledMask]], scale: float, output_directory: Path
) -> None:
    sizes = {role: size * scale for role, size in get_layout().font_sizes.items()}
    cells: dict[TextRole, _CellsBySymbol] = {
        role: _segment_glyphs(samples[role], sizes[role], role)
        for role in sizes
        if role is not TextRole.STREET
    }
    atlases = {
        TextRole.STREET: _crop_street_names(samples[TextRole.STREET], sizes[TextRole.STREET])
    }
    for role in cells:
        size, atlases[role] = cells[role]["$"][0].shape[::-1], []
        # A symbol that is missing at this font size is resized from the nearest size.
        roles = sorted(cells, key=lambda other: abs(sizes[other] - sizes[role]))
        for symbol in SYMBOLS:
            column = next((cells[other][symbol] for other in roles if symbol in cells[other]), [])
            if not column:
                raise CalibrationError(
                    f"no transcribed amount contains the symbol {symbol}: pass more screenshots"
                )
            atlases[role].append(
                [cv2.resize(c, size, interpolation=cv2.INTER_AREA) for c in column]
            )
    output_directory.mkdir(parents=True)
    for role, columns in atlases.items():
        rows = range(_RENDERING_COUNT)
        atlas = np.block([[column[row % len(column)] for column in columns] for row in rows])
        file = output_directory / f"{role}-{_RENDERING_COUNT}.png"
        cv2.imwrite(str(file), (255 * atlas.clip(0, 1)).astype(np.uint8))


def _find_cell_top(mask: ImageArray, cell_height: int) -> int:
    """Return the top row of a cell that is aligned with the text's baseline."""
    middle = len(mask) // 2
    profile = find_text_box(mask).crop(mask).clip(0, 1).sum(axis=1)
    baseline = middle + int(np.argmax(np.r_[profile[middle:], 0] < 0.3 * profile[middle]))
    return int(np.clip(baseline - round(0.8 * cell_height), 0, len(mask) - cell_height))


def _find_left_edge(mask: ImageArray) -> float:
    """Return the subpixel x coordinate at which the dollar sign begins."""
    left = max(0, find_text_box(mask).left - 2)
    profile = mask[:, left:].clip(0.1, 1).sum(axis=0) - 0.1 * len(mask) + 1e-3
    cumulative = np.r_[0, profile].cumsum()
    return left + float(np.interp(len(mask) / 10, cumulative, np.arange(len(cumulative))))


def _fit_spacing(samples: Sequence[LabeledMask], font_size: float) -> tuple[float, float, float]:
    """Return the left bearing, the digit advance and the separator advance, in pixels.

    A grid search minimizes the coverage at cell boundaries plus the error of each label's length.
    """
    grid = np.meshgrid(
        np.arange(0.05, 0.3, 0.04), np.arange(0.4, 0.85, 0.004), np.arange(0.15, 0.7, 0.025)
    )
    bearings, pitches, separator_widths = (values.ravel() * font_size for values in grid)
    costs = np.zeros(len(pitches))
    for mask, text in samples:
        profile, box = mask.clip(0, 1).sum(axis=0) / font_size, find_text_box(mask)
        cursor_x = _find_left_edge(mask) - bearings
        for symbol in text:
            costs += np.interp(cursor_x - 0.5, np.arange(len(profile)), profile) / len(text)
            cursor_x = cursor_x + (separator_widths if symbol == " " else pitches)
        length_error = (cursor_x - box.left - box.width) / font_size - 0.04
        costs += np.minimum(abs(length_error), 0.3)  # truncated, for robustness to OCR errors
    best = costs.argmin()
    return bearings[best], pitches[best], separator_widths[best]


def _segment_glyphs(
    samples: Sequence[LabeledMask], font_size: float, role: TextRole
) -> _CellsBySymbol:
    """Segment amounts into cells, assuming fixed-width digits."""
    if len(samples) < 3:
        raise CalibrationError(
            f"only {len(samples)} {role} amounts were transcribed, and 3 are required:"
            " pass more screenshots"
        )
    bearing, pitch, separator_width = _fit_spacing(samples, font_size)
    width, height = round(pitch), round(font_size)
    cells = []
    for mask, text in samples:
        advances = [separator_width if symbol == " " else pitch for symbol in text]
        lefts, box = np.cumsum([_find_left_edge(mask) - bearing, *advances]), find_text_box(mask)
        if abs(lefts[-1] - box.left - box.width) > 0.4 * pitch:  # wrong transcription length
            continue
        top = _find_cell_top(mask, height)
        cells += [
            (symbol, crop_padded(mask, Box(round(left + (pitch - width) / 2), top, width, height)))
            for symbol, left in zip(text, lefts, strict=False)
            if symbol != " "
        ]
    if not cells:
        raise CalibrationError(f"the digits of the {role} amounts do not have a fixed width")
    return _select_representative_cells(cells)


def _select_representative_cells(cells: Sequence[tuple[str, ImageArray]]) -> _CellsBySymbol:
    """Drop mislabeled cells by a kernel-weighted vote, then apply farthest-point sampling."""
    vectors = np.array([cell.ravel() for _, cell in cells])
    squared_norms = (vectors**2).sum(axis=1)
    distances = squared_norms[:, None] + squared_norms - 2 * vectors @ vectors.T
    labels = [SYMBOLS.index(symbol) for symbol, _ in cells]
    inliers: dict[str, list[int]] = defaultdict(list)
    for index, (symbol, _) in enumerate(cells):
        # Without the kernel, a frequent 6 would outvote a rare 8.
        weights = np.exp(-distances[index] / (_KERNEL_BANDWIDTH * squared_norms[index]))
        if np.bincount(labels, weights).argmax() == labels[index]:
            inliers[symbol].append(index)
    representatives = {}
    for symbol, indices in inliers.items():
        class_distances = distances[np.ix_(indices, indices)]
        selection = [int(class_distances.sum(axis=1).argmin())]
        while len(selection) < min(_RENDERING_COUNT, len(indices)):
            selection.append(int(class_distances[selection].min(axis=0).argmax()))
        representatives[symbol] = [cells[indices[index]][1] for index in selection]
    if "$" not in representatives:
        raise CalibrationError("no amount was transcribed: pass more screenshots")
    return representatives


def _crop_street_names(samples: Sequence[LabeledMask], font_size: float) -> list[list[ImageArray]]:
    width, height = round(4.25 * font_size), round(font_size)
    columns = []
    for street in Street:
        masks = [mask for mask, text in samples if text == street.value]
        if not masks:
            raise CalibrationError(f"no screenshot shows the {street}: pass one of each street")
        boxes = (
            Box(find_text_box(m).left - 1, _find_cell_top(m, height), width, height) for m in masks
        )
        columns.append(list(map(crop_padded, masks, boxes, strict=True)))
    return columns


def _verify_font(reader: Reader, screenshots: Sequence[Path]) -> int:
    """Return how many screenshots were read with a chip total that another one confirms."""
    totals_by_game: dict[tuple[int, Path], list[int]] = defaultdict(list)
    last_error: Exception | None = None
    for file in screenshots:
        try:
            view = reader.read(open_image(file))
            totals_by_game[view.game, file.parent].append(view.chips)
        except (Unreadable, Impossible) as error:
            last_error = error
    if any(len(set(totals)) > 1 for totals in totals_by_game.values()):
        raise CalibrationError(
            "the font was not calibrated: its glyphs give different chip totals within one game"
        )
    verified_count = sum(len(totals) for totals in totals_by_game.values() if len(totals) > 1)
    if verified_count < _MIN_READ_FRACTION * len(screenshots):
        raise CalibrationError(
            f"the font was not calibrated: its glyphs read {verified_count} of {len(screenshots)}"
            f" screenshots, and {_MIN_READ_FRACTION:.0%} are required"
            + (f" (last error: {last_error})" if last_error else "")
        )
    return verified_count
