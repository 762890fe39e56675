"""A table's style, geometry and transform to image coordinates."""

import copy
import itertools
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

from pokerbot import TEMPLATE_DIRECTORY
from pokerbot.vision.imaging import ImageArray
from pokerbot.vision.imaging.box import Box, get_bounds
from pokerbot.vision.imaging.color_cast import ColorCast
from pokerbot.vision.imaging.filters import alpha_composite, resample
from pokerbot.vision.model.geometry import Geometry
from pokerbot.vision.model.layout import get_layout
from pokerbot.vision.model.style import Style, crop_background, get_sprite

type SearchOffsets = tuple[tuple[float, ...], ...]

_INTEGER_OFFSETS: SearchOffsets = tuple(itertools.product((-1, 0, 1), repeat=2))
_SUBPIXEL_OFFSETS: SearchOffsets = tuple(
    itertools.product((-1.5, -1, -0.5, 0, 0.5, 1, 1.5), repeat=2)
)


def list_static_sprites(geometry: Geometry) -> list[tuple[str, Box]]:
    """Return the name and box of each sprite that an empty table shows."""
    layout, holders = get_layout(), ["holder_flop"] * 3 + ["holder_turn", "holder_river"]
    return [
        *zip(holders, geometry.get_board_boxes(layout.center.holder), strict=True),
        ("panel", geometry.left_panel),
        ("panel", geometry.right_panel),
        *((f"seat_{layout.seat.get_side(index)}", box) for index, box in enumerate(geometry.seats)),
    ]


@dataclass(frozen=True)
class TableModel:
    """Table coordinates are relative to the window at scale 1; image coordinates to the frame."""

    style: Style
    scale: float
    """Image pixels per table pixel: the product of Qt's scale factor and any later resizing."""
    geometry: Geometry
    origin: tuple[float, float]
    """The window's top left corner, in image coordinates."""
    color_cast: ColorCast | None = None
    highlighted_seats: tuple[int, ...] = ()
    """The seats that `empty_table_image` renders with a highlight."""

    @cached_property
    def with_highlighted_seats(self) -> Callable[[tuple[int, ...]], TableModel]:
        return lru_cache(12)(lambda seats: copy.replace(self, highlighted_seats=seats))

    @cached_property
    def badge_directory(self) -> Path:
        """The directory of the Fold, Call, Winner and other badge sprites."""
        directory = self.style.directory / "badges"
        return directory if directory.is_dir() else TEMPLATE_DIRECTORY / "badges"

    @cached_property
    def is_pixel_exact(self) -> bool:
        """Whether the transform is an integer translation."""
        return self.scale == 1 and not any(coordinate % 1 for coordinate in self.origin)

    @property
    def search_offsets(self) -> SearchOffsets:
        return _INTEGER_OFFSETS if self.is_pixel_exact else _SUBPIXEL_OFFSETS

    @cached_property
    def window(self) -> Box:
        """The window in image coordinates."""
        return self.to_image_coordinates(Box(0, 0, self.geometry.width, self.geometry.height))

    def fills_frame(self, frame: ImageArray) -> bool:
        """Return whether `frame` extends at most 12 table pixels beyond the window."""
        return self.window.expand(round(12 * self.scale)).contains(get_bounds(frame))

    def to_image_coordinates(self, box: Box) -> Box:
        (x, y), scale = self.origin, self.scale
        left, top = round(x + box.left * scale), round(y + box.top * scale)
        return Box(left, top, round(box.width * scale), round(box.height * scale))

    def to_table_coordinates(self, box: Box) -> Box:
        (x, y), scale = self.origin, self.scale
        left, top = round((box.left - x) / scale), round((box.top - y) / scale)
        return Box(left, top, round(box.width / scale), round(box.height / scale))

    def resample_to_table(self, window_image: ImageArray, box: Box) -> ImageArray:
        """Resample the table's `box` to scale 1, given a frame's crop to `window`."""
        box = box.intersect(Box(0, 0, self.geometry.width, self.geometry.height))
        source = self.to_image_coordinates(box).expand(8).intersect(self.window)
        x, y = self.origin
        origin = x + box.left * self.scale - source.left, y + box.top * self.scale - source.top
        image = source.translate(-self.window.left, -self.window.top).crop(window_image)
        return resample(image, origin, self.scale, box[2:])

    def resample_to_image(self, image: ImageArray, box: Box) -> ImageArray:
        """Resample `image`, which fills the table's `box`, onto the frame's pixel grid."""
        if self.is_pixel_exact:
            return image
        target, (x, y), step = self.to_image_coordinates(box), self.origin, 1 / self.scale
        origin = (target.left - x) * step - box.left, (target.top - y) * step - box.top
        return resample(image, origin, step, target[2:])

    @cached_property
    def background(self) -> ImageArray:
        width, height = self.geometry.width, self.geometry.height
        return crop_background(self.style, Box(-(width // 2), -height, width, height))

    @cached_property
    def empty_table_image(self) -> ImageArray:
        """The window at scale 1, rendered without players or cards."""
        image = self.background.copy()
        for name, box in list_static_sprites(self.geometry):
            box.crop(image)[:] = alpha_composite(get_sprite(self.style, name), box.crop(image))
        for seat_index in self.highlighted_seats:
            self.geometry.seats[seat_index].crop(image)[:] = self.render_highlight(seat_index)
        return image

    def render_highlight(self, seat_index: int) -> ImageArray:
        """Render an empty seat as it appears while its player is to act."""
        sprite = get_sprite(self.style, f"lit_{get_layout().seat.get_side(seat_index)}")
        return alpha_composite(sprite, self.geometry.seats[seat_index].crop(self.background))
