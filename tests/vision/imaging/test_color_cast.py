"""Estimation of a color cast."""

import cv2
import numpy as np

from pokerbot.vision.imaging.color_cast import estimate_color_cast
from support.frames import apply_night_light, compress_jpeg

TEMPLATE = cv2.resize(np.random.default_rng(1).integers(0, 255, (4, 4, 3), np.uint8), (40, 40))


def test_estimate_color_cast_recovers_night_light():
    color_cast = estimate_color_cast([(apply_night_light(TEMPLATE), TEMPLATE)])
    assert np.allclose(color_cast, [(0, 0, 0), (115, 184, 255)], atol=2)


def test_estimate_color_cast_with_uniform_channel_returns_none():
    template = TEMPLATE.copy()
    template[..., 0] = 128
    assert estimate_color_cast([(compress_jpeg(template, 85), template)]) is None
