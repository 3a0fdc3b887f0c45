"""Trains the board network on rendered tables alone, and writes it where `calibration.reading` loads it.

    pip install '.[train]' && python -m training.board FOLDER

The folder takes about 6 GB of rendered tables and a checkpoint. A run that is stopped goes on from there.
"""

from argparse import ArgumentParser
from collections import Counter
from pathlib import Path

import numpy as np
import torch
from torch import nn

from calibration.reading.network import MODEL
from training.board.data import deal, render_tables
from training.board.losses import WEIGHTS, measure_losses
from training.board.meshes import Array
from training.board.network import HINTS, PLANES, BoardNetwork
from training.board.scenes import CANVAS

TABLES, DRILLS, STEPS = 6_000, 1_500, 14_000
DRILLED_SHARE = 0.55
"""From here on half of the scenes are drills."""
SCENES_A_BATCH = 16
LEARNING_RATE, WEIGHT_DECAY = 4e-3, 0.06
WARM_STEPS, CHECKPOINT_STEPS = 100, 250
SETTLED_SHARE = 0.9
"""From here on the batch statistics are fixed, as they are in use. Those of one batch are not those of all."""


def train(network: BoardNetwork, tables: list[Array], drills: list[Array], steps: int, checkpoint: Path) -> None:
    network.to(memory_format=torch.channels_last)
    # Muon learns about twice as fast as Adam, but takes only matrices, so it is given views of the inner filters.
    filters = [each.weight for each in network.modules() if isinstance(each, nn.Conv2d) and each.bias is None][1:]
    matrices = [_as_matrix(each.data) for each in filters]
    rest = [each for each in network.parameters() if not any(each is weight for weight in filters)]
    optimisers = [
        torch.optim.Muon(matrices, weight_decay=WEIGHT_DECAY, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(rest, betas=(0.9, 0.98), weight_decay=0),
    ]
    done, recent = 0, Counter[str]()
    if checkpoint.exists():
        done, *states = torch.load(checkpoint)
        for part, state in zip([network, *optimisers], states, strict=True):
            part.load_state_dict(state)
    for step in range(done + 1, steps + 1):
        random = np.random.default_rng(step)
        network.train(step < SETTLED_SHARE * steps).zero_grad()
        pool = tables if step < DRILLED_SHARE * steps else tables + drills * (len(tables) // len(drills))
        batch = deal(random, [pool[n] for n in random.integers(len(pool), size=SCENES_A_BATCH)])
        losses = measure_losses(network, batch)
        sum(WEIGHTS[name] * loss for name, loss in losses.items()).backward()
        nn.utils.clip_grad_norm_(network.parameters(), 3)
        for matrix, weight in zip(matrices, filters, strict=True):
            matrix.grad = _as_matrix(weight.grad)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = LEARNING_RATE * min(step / WARM_STEPS, 1, 1.4 * (1 - step / steps))
            optimiser.step()
        recent.update({name: loss.item() / CHECKPOINT_STEPS for name, loss in losses.items()})
        if step % CHECKPOINT_STEPS == 0:
            print(f"step {step} of {steps}:", *(f"{name} {loss:.3f}" for name, loss in recent.items()), flush=True)
            recent.clear()
            torch.save([step, *(part.state_dict() for part in (network, *optimisers))], checkpoint.with_suffix(".new"))
            checkpoint.with_suffix(".new").replace(checkpoint)


def _as_matrix(filters: torch.Tensor) -> torch.Tensor:
    return filters.permute(0, 2, 3, 1).view(len(filters), -1)


def export(network: BoardNetwork, path: Path) -> None:
    example = torch.zeros(1, PLANES, CANVAS.side, CANVAS.side), torch.zeros(1, HINTS, 1, 1)
    names, any_grid = ["planes", "paints"], {"planes": {2: "height", 3: "width"}}
    torch.onnx.export(network.eval(), example, path, input_names=names, dynamic_axes=any_grid, dynamo=False)


def main() -> None:
    parser = ArgumentParser(description="Trains the board network.")
    parser.add_argument("folder", type=Path, help="where to keep the rendered tables and the checkpoint")
    parser.add_argument("--steps", type=int, default=STEPS)
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(0)
    network, tables = BoardNetwork(), render_tables(arguments.folder, range(TABLES))
    drills = render_tables(arguments.folder, range(TABLES, TABLES + DRILLS), drill=True)
    train(network, tables, drills, arguments.steps, arguments.folder / "checkpoint.pt")
    export(network, MODEL)


if __name__ == "__main__":
    main()
