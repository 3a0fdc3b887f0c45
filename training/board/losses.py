"""What the board network is taught: what each square holds, its base's colour, and what each cell shows."""

import torch
from torch import Tensor
from torch.nn import functional

from calibration.reading.network import CELLS, Holds
from training.board.data import Batch
from training.board.network import QUARTERS, BoardNetwork
from training.board.scenes import BASE, FIGURE

WEIGHTS = {"state": 5.0, "side": 1.2, "rims": 0.8, "colour": 1.0, "parts": 0.7, "outlines": 8.0}


def measure_losses(network: BoardNetwork, batch: Batch) -> dict[str, Tensor]:
    with torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu._is_avx512_bf16_supported()):
        answer, parts, cell_sides, outlines = network.work(batch.planes, batch.hints)
    logits, side, colour = answer.float().permute(0, 2, 3, 1).split([len(Holds), 1, 3], dim=3)
    seen = (batch.states == Holds.STANDING) | (batch.states == Holds.LYING)
    scenes, sides = seen.nonzero()[:, 0], batch.pieces[seen] % 2
    told, rims = batch.are_told[scenes], (batch.parts == BASE) & batch.are_told[:, None, None]
    owners = batch.pieces.flatten(1)[rims.nonzero()[:, 0], batch.owners[rims]]
    return {
        "state": functional.cross_entropy(logits.flatten(0, 2), batch.states.flatten()),
        "side": functional.binary_cross_entropy_with_logits(side[seen][told, 0], 1.0 - sides[told]),
        "rims": functional.binary_cross_entropy_with_logits(cell_sides[rims].float(), 1.0 - owners % 2),
        "colour": functional.l1_loss(colour[seen], batch.paints[scenes, sides]),
        "parts": functional.cross_entropy(parts.float(), batch.parts),
        "outlines": _outline_loss(torch.stack(outlines).float(), batch),
    }


def _outline_loss(outlines: Tensor, batch: Batch) -> Tensor:
    grid = batch.states.shape[-1]
    squares = torch.arange(grid * grid).view(grid, grid).repeat_interleave(CELLS, 0).repeat_interleave(CELLS, 1)
    parts = torch.stack([batch.parts == BASE, batch.parts == FIGURE], dim=1)
    truth = torch.stack([parts[quarter] & (batch.owners[quarter] == squares)[:, None] for quarter in QUARTERS])
    return functional.binary_cross_entropy_with_logits(outlines, truth.float())
