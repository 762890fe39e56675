"""Classification of a region among a few sprites, by weighted least squares."""

from collections.abc import Mapping
from functools import cache

import cv2
import numpy as np

from pokerbot.vision.imaging import ImageArray
from pokerbot.vision.imaging.box import SEARCH_MARGIN, Box
from pokerbot.vision.imaging.filters import apply_gaussian_blur, to_gray
from pokerbot.vision.model.table_model import SearchOffsets


class SpriteMatcher:
    """Matches equally sized BGRA sprites by the luma of their most opaque pixels."""

    def __init__(self, sprites: Mapping[str, ImageArray], max_rms_error: float) -> None:
        alphas = [sprite[..., 3] for sprite in sprites.values()]
        eroded_alphas = [cv2.erode(alpha, np.ones((3, 3), np.uint8)) for alpha in alphas]
        masks = np.array([alpha > 0.78 * alpha.max() for alpha in eroded_alphas])
        self.bounding_box = Box(*cv2.boundingRect(np.asarray(np.max(alphas, axis=0))))
        self._names, self._max_error = list(sprites), max_rms_error**2
        ys, xs = np.nonzero(masks.any(axis=0))
        ys, xs = np.array([ys, xs])[:, (ys + xs) % 2 == 0]  # a blurred image can be subsampled
        weights = masks[:, ys, xs].astype(np.float32)
        weights /= weights.sum(axis=1, keepdims=True)
        values = np.array([apply_gaussian_blur(to_gray(s))[ys, xs] for s in sprites.values()])
        self._weights, self._cross_weights = weights.T, -2 * (weights * values).T
        self._squared_norms = (weights * values**2).sum(axis=1)
        points = np.array([xs, ys])[:, None] + SEARCH_MARGIN
        self._get_sample_points = cache(
            lambda offsets: (points + np.array(offsets).T[..., None]).astype(np.float32)
        )

    def match_sprite(self, image: ImageArray, offsets: SearchOffsets) -> str | None:
        """Return the name of the sprite in `image`, which includes `SEARCH_MARGIN`, or None."""
        xs, ys = self._get_sample_points(offsets)
        samples = cv2.remap(apply_gaussian_blur(to_gray(image)), xs, ys, cv2.INTER_LINEAR)
        errors = samples**2 @ self._weights + samples @ self._cross_weights + self._squared_norms
        best_index = int(errors.argmin())
        is_match = errors.flat[best_index] < self._max_error
        return self._names[best_index % len(self._names)] if is_match else None
