"""Axis-aligned rectangles in pixel coordinates."""

from typing import NamedTuple

from pokerbot.vision.imaging import ImageArray

SEARCH_MARGIN = 2
"""Maximum offset of a widget from its computed position, in pixels, due to Qt's rounding."""


class Box(NamedTuple):
    left: int
    top: int
    width: int
    height: int

    def to_parent_coordinates(self, parent: Box) -> Box:
        """Convert this box, which is relative to `parent`, to the coordinates of `parent`."""
        return self.translate(parent.left, parent.top)

    def translate(self, dx: int, dy: int = 0) -> Box:
        return Box(self.left + dx, self.top + dy, self.width, self.height)

    def expand(self, margin: int = SEARCH_MARGIN) -> Box:
        return Box(
            self.left - margin, self.top - margin, self.width + 2 * margin, self.height + 2 * margin
        )

    def scale(self, factor: float) -> Box:
        return self if factor == 1 else Box(*(round(value * factor) for value in self))

    def contains(self, other: Box) -> bool:
        return (
            0 <= other.left - self.left <= self.width - other.width
            and 0 <= other.top - self.top <= self.height - other.height
        )

    def intersect(self, other: Box) -> Box:
        left, top = max(self.left, other.left), max(self.top, other.top)
        right = min(self.left + self.width, other.left + other.width)
        bottom = min(self.top + self.height, other.top + other.height)
        return Box(left, top, max(0, right - left), max(0, bottom - top))

    @property
    def center(self) -> tuple[int, int]:
        return self.left + self.width // 2, self.top + self.height // 2

    def crop(self, image: ImageArray) -> ImageArray:
        """Return a view of this box of `image`."""
        return image[self.top : self.top + self.height, self.left : self.left + self.width]


def get_bounds(image: ImageArray) -> Box:
    return Box(0, 0, image.shape[1], image.shape[0])
