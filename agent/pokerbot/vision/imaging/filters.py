"""Resampling, filtering and compositing of images."""

import cv2
import numpy as np

from pokerbot.vision.imaging import ImageArray
from pokerbot.vision.imaging.box import Box, get_bounds

_RED_WEIGHTED_LUMA = np.array([[0.09, 0.47, 0.44, 0]], np.float32)


def crop_padded(image: ImageArray, box: Box) -> ImageArray:
    """Crop `box` from `image`, padding with zeros outside the image."""
    if get_bounds(image).contains(box):
        return box.crop(image)
    padded = np.zeros((box.height, box.width, *image.shape[2:]), image.dtype)
    overlap = box.intersect(get_bounds(image))
    overlap.translate(-box.left, -box.top).crop(padded)[:] = overlap.crop(image)
    return padded


def resample(
    image: ImageArray, origin: tuple[float, float], step: float, size: tuple[int, int]
) -> ImageArray:
    """Sample a (width, height) grid that starts at `origin`, `step` source pixels apart."""
    if step == 1 and not origin[0] % 1 and not origin[1] % 1:
        return crop_padded(image, Box(int(origin[0]), int(origin[1]), *size))
    if step > 1.2:  # anti-aliasing
        image = cv2.GaussianBlur(image, (0, 0), 0.3 * (step**2 - 1) ** 0.5)
    x, y = (coordinate + (step - 1) / 2 for coordinate in origin)
    return cv2.warpAffine(
        image,
        np.array([[step, 0, x], [0, step, y]]),
        size,
        flags=cv2.WARP_INVERSE_MAP | (cv2.INTER_CUBIC if step < 1.2 else cv2.INTER_LINEAR),
        borderMode=cv2.BORDER_REPLICATE,
    )


def apply_high_pass(gray_image: ImageArray, max_amplitude: float) -> ImageArray:
    """Return edges and texture, clipped to `max_amplitude` so that no strong edge dominates."""
    texture = cv2.GaussianBlur(gray_image, (3, 3), 0) - cv2.blur(gray_image, (9, 9))
    return np.asarray(np.clip(texture, -max_amplitude, max_amplitude, out=texture))


def to_bgr(image: ImageArray) -> ImageArray:
    return cv2.cvtColor(image, cv2.COLOR_BGRA2BGR) if image.shape[2] == 4 else image


def to_gray(image: ImageArray) -> ImageArray:
    """Return the luma as float32. JPEG and video preserve it better than chroma."""
    return cv2.cvtColor(image, cv2.COLOR_BGR2GRAY).astype(np.float32)


def to_red_weighted_gray(image: ImageArray) -> ImageArray:
    """Return a luma in which yellow text on green survives palette quantization."""
    return cv2.transform(image.astype(np.float32), _RED_WEIGHTED_LUMA[:, : image.shape[2]])


def extract_channel(index: int, image: ImageArray) -> ImageArray:
    return image[..., index].astype(np.float32)


def apply_gaussian_blur(image: ImageArray, is_resampled: bool = False) -> ImageArray:
    """Blur with a 3×3 kernel, which suppresses resampling artifacts and subpixel shifts.

    The kernel is narrower if `is_resampled`, since such an image is already blurred.
    """
    return cv2.GaussianBlur(image.astype(np.float32), (3, 3), 0.6 if is_resampled else 0)


def alpha_composite(foreground: ImageArray, background: ImageArray) -> ImageArray:
    """Blend a BGRA `foreground` over a BGR `background` of the same size."""
    alpha = foreground[..., 3] / np.float32(255)
    return cv2.blendLinear(to_bgr(foreground), background, alpha, 1 - alpha)
