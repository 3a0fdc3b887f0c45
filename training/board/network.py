"""The board network: a small residual trunk, and a head that gives one answer for each square.

The head first outlines the square's figure and its base, and takes the mean of what the base's cells show. It learns a
base's side and colour much faster that way than when each must find its own way through the trunk.
`calibration.reading.network` says what goes in and what comes out.
"""

from itertools import product
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from calibration.reading.network import CELLS, SQUARE_PIXELS, Holds

PLANES, HINTS = 6, 7
PARTS = 5
"""The kinds of thing that a cell may show."""
CELL_PIXELS = SQUARE_PIXELS // CELLS
QUARTERS = [(..., *both) for both in product((slice(None, -CELLS), slice(CELLS, None)), repeat=2)]
"""A square's window is itself and half a square round it. One quarter of every window tiles one slice of the cells."""


def convolution(inputs: int, outputs: int, stride: int = 1, size: int = 3, padding: int = 1) -> nn.Sequential:
    layer = nn.Conv2d(inputs, outputs, size, stride, padding, bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class Residual(nn.Module):
    def __init__(self, width: int, size: int = 3) -> None:
        super().__init__()
        self.first = convolution(width, width, size=size, padding=size // 2)
        self.second = convolution(width, width, size=size, padding=size // 2)[:2]
        nn.init.constant_(self.second[1].weight, 0.2)

    def forward(self, features: Tensor) -> Tensor:
        return torch.relu(features + self.second(self.first(features)))


class Workings(NamedTuple):
    answer: Tensor
    parts: Tensor
    """For each cell, the logits of what it shows."""
    sides: Tensor
    """For each cell, the logit that a base there is side A's."""
    outlines: list[Tensor]
    """For each of `QUARTERS`, the logits that a cell is of the square's base, and of its figure."""


class BoardNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.stem = nn.Sequential(convolution(PLANES, 32, 4, 6), convolution(32, 32))
        self.hints = nn.Sequential(nn.Conv2d(HINTS, 48, 1), nn.ReLU(), nn.Conv2d(48, 64 + 32, 1))
        self.fine = convolution(32, 64, 2, 4)
        self.middle = Residual(64)
        self.coarse = nn.Sequential(convolution(64, 96, 2, 4), Residual(96), Residual(96))
        self.squares = convolution(96, 192, 2, 4, 0)
        # Whether a disc is a coin or a draughtsman depends on the rest of the board, and so does the light's colour.
        self.context = nn.Sequential(
            nn.AdaptiveAvgPool2d(1), nn.Conv2d(192, 48, 1), nn.ReLU(), nn.Conv2d(48, 192, 1), nn.Sigmoid()
        )
        self.parts = nn.Sequential(nn.Conv2d(64, (PARTS + 3) * 4, 1), nn.PixelShuffle(2))
        self.details = nn.Conv2d(32, PARTS + 3, 1)
        self.outlines = nn.ModuleList(
            nn.Sequential(nn.Conv2d(192, 2 * CELLS**2, 1), nn.PixelShuffle(CELLS)) for _ in QUARTERS
        )
        self.head = nn.Sequential(
            convolution(192 + 2 * 32, 192, 1, 1, 0), Residual(192, 1), nn.Conv2d(192, len(Holds) + 1 + 3, 1)
        )
        with torch.no_grad():
            self.parts[0].bias[PARTS * 4 : -4] = -3  # most cells are of no mini

    def forward(self, planes: Tensor, paints: Tensor) -> Tensor:
        """Each square's answer, and then the two outlines in its window, with a channel for each cell."""
        answer, *_, outlines = self.work(planes, paints)
        quarters = functional.pixel_unshuffle(torch.cat(outlines, dim=1), CELLS)
        windows = torch.arange(8 * CELLS**2).view(2, 2, 2, CELLS, CELLS).permute(2, 0, 3, 1, 4).flatten()
        return torch.cat([answer, quarters[:, windows].sigmoid()], dim=1)

    def work(self, planes: Tensor, paints: Tensor) -> Workings:
        stem, (early, late) = self.stem(planes), self.hints(paints).split([64, 32], dim=1)
        fine = self.middle(self.fine(stem) + early)
        squares = self.squares(self.coarse(fine))
        squares = squares * self.context(squares)
        parts = self.parts(fine) + self.details(stem)
        if stem.requires_grad:  # slicing loses the memory layout, without which training is much slower
            stem.register_hook(lambda gradient: gradient.contiguous(memory_format=torch.channels_last))
        outlines = [
            shape(squares) + parts[:, PARTS:-1][quarter] for shape, quarter in zip(self.outlines, QUARTERS, strict=True)
        ]
        bases = [each[:, :1].sigmoid() for each in outlines]
        paint = _mean_within(stem.contiguous(), [each.detach() for each in bases])
        answer = self.head(torch.cat([squares, paint, late + torch.zeros_like(paint)], dim=1))
        holds, side, colour = answer.split([len(Holds), 1, 3], dim=1)
        answer = torch.cat([holds, side + _mean_within(parts[:, -1:], bases), colour], dim=1)
        return Workings(answer, parts[:, :PARTS], parts[:, -1], outlines)


def _mean_within(features: Tensor, weights: list[Tensor]) -> Tensor:
    """For each square, the weighted mean of the features in its window."""
    weights = [each * each for each in weights]  # a cell that is only half of the mini is half the board's colour
    total = sum(features[quarter] * weight for quarter, weight in zip(QUARTERS, weights, strict=True))
    return functional.avg_pool2d(total, CELLS) / (functional.avg_pool2d(sum(weights), CELLS) + 0.001)
