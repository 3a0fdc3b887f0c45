"""Seeds from lines that repeat in two directions. No square need be whole, so coarse grain and crowding do no harm."""

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from calibration.finding.lattice import might_be_square
from calibration.finding.pyramid import FAINTEST_EDGE, Pyramid, channel_mean
from calibration.finding.seeds import Seed, parallelogram

WINDOW_PIXELS = 48
PITCHES_PIXELS = (6.5, 17)
"""The sides of square that one level looks for: an octave, and a little of the next."""
MAX_WINDOWS_A_SIDE = 14
MIN_PEAK = 5
"""How many times the median power a ripple must have."""

_STEPS = np.arange(WINDOW_PIXELS) - (WINDOW_PIXELS - 1) / 2
_TAPER = np.outer(*[np.cos(np.pi * _STEPS / WINDOW_PIXELS)] * 2).astype(np.float32)
_FREQUENCIES = np.linspace(-1, 1, 41) / PITCHES_PIXELS[0]
_BASIS = np.exp(-2j * np.pi * np.outer(_FREQUENCIES, _STEPS)).astype(np.complex64)
"""A Fourier transform of the low frequencies alone, more finely spaced than a window's own."""
_PLANE = _FREQUENCIES + 1j * _FREQUENCIES[_FREQUENCIES >= 0, None]
"""Half of it is enough, since the other half mirrors it."""
_IN_BAND = (abs(_PLANE) >= 1 / PITCHES_PIXELS[1]) & (abs(_PLANE) <= 1 / PITCHES_PIXELS[0])
_WAVES = _PLANE[_IN_BAND]
"""x + iy, in cycles a pixel."""


def fourier_seeds(pyramid: Pyramid, level: int, grid: int) -> list[Seed]:
    """A block of two by two from each window that holds a pair of ripples."""
    shape = pyramid.levels[level].shape[:2]
    if level < 1 or min(shape) < WINDOW_PIXELS or pyramid.max_square_pixels(level, grid) < PITCHES_PIXELS[0]:
        return []
    stride = max(WINDOW_PIXELS // 4, max(shape) // MAX_WINDOWS_A_SIDE)
    square_on, diagonal = (spectra(cv2.pyrDown(part), stride) for part in edge_directions(pyramid.levels[level - 1]))
    doubled = 2 * np.angle(_WAVES)
    facing = square_on * np.cos(doubled) + diagonal * np.sin(doubled)  # a wave counts only edges that lie along it
    seeds = []
    for row, column in np.ndindex(facing.shape[:2]):
        if seed := crossing_waves(facing[row, column]):
            middle = np.array([column, row]) * stride + (WINDOW_PIXELS - 1) / 2
            seeds.append(seed._replace(corners=(seed.corners + middle) * 2**level))
    return seeds


def edge_directions(picture: MatLike) -> tuple[MatLike, MatLike]:
    """The cosine and sine of twice each pixel's slope's angle, so that a seam's two edges add up and grain cancels."""
    across, down = (cv2.Sobel(picture, cv2.CV_32F, dx, 1 - dx, scale=0.25) for dx in (1, 0))
    xx, yy, xy = channel_mean(across * across), channel_mean(down * down), channel_mean(across * down)
    power = cv2.blur(xx + yy, (5, 5)) + (xx + yy) + FAINTEST_EDGE**2
    return (xx - yy) / power, 2 * xy / power


def spectra(plane: MatLike, stride: int) -> NDArray[np.complex64]:
    """The strength and phase of each of the waves, in each window."""
    windows = sliding_window_view(plane, _TAPER.shape)[::stride, ::stride]
    return np.asarray((_BASIS[_FREQUENCIES >= 0] @ (windows * _TAPER) @ _BASIS.T)[..., _IN_BAND])


def crossing_waves(spectrum: NDArray[np.complex64]) -> Seed | None:
    """The strongest wave and the strongest that runs across it, as a block round the window's middle."""
    power = np.abs(spectrum) ** 2
    first = int(power.argmax())
    ratios = _WAVES / _WAVES[first]
    second = int((power * (np.minimum(abs(ratios - 1j), abs(ratios + 1j)) < 0.45)).argmax())
    if power[second] <= MIN_PEAK * np.median(power):
        return None
    pair = [first, second] if ratios[second].imag > 0 else [second, first]
    sides = np.linalg.inv(np.column_stack([_WAVES[pair].real, _WAVES[pair].imag]))
    crossing = sides @ (-np.angle(spectrum[pair]) / (2 * np.pi))
    if not might_be_square(*sides.T):
        return None
    peak = power[second] / power.mean()
    return Seed(parallelogram(crossing, *2 * sides.T), 2, float(peak / (peak + MIN_PEAK)))
