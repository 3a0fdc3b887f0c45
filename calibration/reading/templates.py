"""A template is a few points that sketch a shape. Sliding one over the image finds where the shape fits best."""

from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike, NDArray

from calibration.reading.edges import Bytes
from calibration.reading.rectify import MM, Floats


def slide(images: Floats | Bytes, points: Floats, reach_mm: float, layers: ArrayLike = 0) -> Floats:
    """The mean under each template of `points`, shifted by every (y, x) within reach. A point reads its own layer."""
    reach = round(reach_mm * MM)
    stack: NDArray[Any] = images.reshape(-1, *images.shape[-2:])
    corners = np.rint(points).astype(int) - reach
    if (overhang := max(-corners.min(), corners.max() + 2 * reach + 1 - stack.shape[1])) > 0:
        stack, corners = np.pad(stack, [(0, 0), *[(overhang, overhang)] * 2]), corners + overhang
    windows = sliding_window_view(stack, (2 * reach + 1,) * 2, axis=(1, 2))
    under = windows[np.asarray(layers), corners[..., 1], corners[..., 0]]
    total = under.sum(axis=-3, dtype=np.uint16 if under.dtype == np.uint8 else None)
    return np.asarray(total * np.float32(1 / points.shape[-2]))


def best_fit(fits: Floats) -> tuple[tuple[int, ...], Floats]:
    """Where the greatest of the results of `slide` is: its index, and the shift (x, y) that this stands for."""
    index = tuple(int(i) for i in np.unravel_index(fits.argmax(), fits.shape))
    return index, np.array([index[-1], index[-2]], np.float32) - fits.shape[-1] // 2


def turned(along_mm: ArrayLike, across_mm: ArrayLike, headings: Floats) -> Floats:
    """For each heading, the points that are so far along it and across it, as offsets in the image."""
    along, across = (np.asarray(mm, np.float32)[..., None] * MM for mm in (along_mm, across_mm))
    return np.asarray(along * headings[:, None] + across * (headings[:, None, ::-1] * (-1, 1)), np.float32)
