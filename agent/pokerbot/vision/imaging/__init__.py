"""Image primitives: boxes, filters, decoding and encoding."""

from typing import Any

from numpy.typing import NDArray

type ImageArray = NDArray[Any]
"""Shape (height, width) for grayscale, or (height, width, channels) for BGR and BGRA."""
