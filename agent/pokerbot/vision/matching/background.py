"""Comparison of a region with its expected background."""

import cv2
import numpy as np

from pokerbot.vision.imaging import ImageArray
from pokerbot.vision.imaging.filters import apply_gaussian_blur, to_bgr

_DESATURATION_MATRIX = 0.35 * np.eye(3) + 0.65 * np.array([0.114, 0.587, 0.299])


def blur_and_desaturate(image: ImageArray, is_resampled: bool = False) -> ImageArray:
    """Blur `image` and attenuate its chroma, which JPEG and palettes distort more than luma."""
    return cv2.transform(apply_gaussian_blur(to_bgr(image), is_resampled), _DESATURATION_MATRIX)


def matches_background(image: ImageArray, background: ImageArray) -> bool:
    """Return whether no local average of `image` differs significantly from `background`."""
    image = to_bgr(image)
    if cv2.norm(image, background, cv2.NORM_INF) < 26:
        return True
    if cv2.norm(image, background, cv2.NORM_L1) > 40 * image.size:
        return False
    difference = cv2.subtract(image, background, dtype=cv2.CV_32F)
    return (
        cv2.norm(cv2.blur(blur_and_desaturate(difference), (4, 4)), cv2.NORM_INF) < 26
        and cv2.norm(cv2.blur(difference, (10, 10)), cv2.NORM_INF) < 30
    )
