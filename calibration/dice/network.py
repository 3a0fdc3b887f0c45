"""Runs the dice network: a small convolutional detector that `training.dice` fits to rendered scenes."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from threading import Lock
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.board import Frame

MODEL = Path(__file__).with_name("dice.onnx")
STRIDE_PX = 8
USUAL_SIDE_PX = 23
"""The middle of the sizes that it was trained on, which run from 15 to 35 pixels."""
CONTEXT_CELLS = 3
"""How far round a cell the picture must reach, for a die there to be seen whole."""
BAND_CELLS = 20

_running = Lock()  # a network holds its input, and the camera's thread and a page's may both be reading


class Cells(NamedTuple):
    """What the network says at every eighth pixel, indexed by row and column."""

    chances: NDArray[np.float32]
    """That no die is centred near the cell, then that one is and shows 1 to 6."""
    centres: NDArray[np.float32]
    """The x and y of that die's top face."""
    sides_px: NDArray[np.float32]


def predict(pictures: Sequence[Frame]) -> Cells:
    """Runs the network on pictures of one size. The first index of its answer is the picture."""
    blob = cv2.dnn.blobFromImages(pictures, 1 / 255, mean=(127.5, 127.5, 127.5))
    with _running:
        network = _load()
        network.setInput(blob)
        output = np.moveaxis(network.forward(), 1, -1).astype(np.float32)
    odds = np.exp(output[..., :7] - output[..., :7].max(axis=-1, keepdims=True))
    cells = np.moveaxis(np.indices(output.shape[1:3], np.float32)[::-1], 0, -1)
    return Cells(
        chances=odds / odds.sum(axis=-1, keepdims=True),
        centres=(cells + output[..., 7:9]) * STRIDE_PX,
        sides_px=np.exp(output[..., 9]) * USUAL_SIDE_PX,
    )


def scan(picture: Frame) -> Cells:
    """Runs the network on one picture of any size, a band at a time, since its layers take 100 bytes a pixel."""
    bands = []
    for top in range(0, len(picture), BAND_CELLS * STRIDE_PX):
        start = max(top - CONTEXT_CELLS * STRIDE_PX, 0)
        chances, centres, sides_px = predict([picture[start : top + (BAND_CELLS + CONTEXT_CELLS) * STRIDE_PX]])
        centres[..., 1] += start
        first = (top - start) // STRIDE_PX
        bands.append([each[0, first : first + BAND_CELLS] for each in (chances, centres, sides_px)])
    return Cells(*map(np.concatenate, zip(*bands, strict=True)))


@cache
def _load() -> cv2.dnn.Net:
    return cv2.dnn.readNetFromONNX(str(MODEL))
