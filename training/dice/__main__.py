"""Trains the dice network on rendered scenes alone, and writes it where `calibration.dice` loads it.

    pip install '.[train]' && python -m training.dice

It is a fully convolutional detector in the manner of CenterNet. Each cell of its output says whether the centre of a
die's top face is near, what that face shows, and where and how large it is.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from calibration.dice.network import MODEL, STRIDE_PX, USUAL_SIDE_PX
from training.dice.hard_scenes import render_hard_scene
from training.dice.scenes import SIZE_PX, Label, render_scene
from training.dice.surfaces import Image

SCENES, STEPS, LEARNING_RATE = 20_000, 9_000, 6e-3
HARD_SCENES, HARD_STEPS, HARD_LEARNING_RATE = 7_000, 5_000, 3e-3
"""A second round, in which about half of each batch is hard scenes."""
BATCH = 16
NEAR_SIDES, FAR_SIDES = 0.3, 0.5
"""A cell this near a die's centre learns that die, one this far learns that there is none, and the rest are free."""
IGNORED = -1
LAYERS = ((16, 2), (16, 1), (32, 2), (32, 1), (64, 2), (64, 1), (64, 1), (64, 1))
"""Each 3×3 convolution's channels and stride. A cell sees 75 pixels across."""

Scene = tuple[Image, list[Label]]


def build_network() -> nn.Module:
    layers: list[nn.Module] = []
    inputs = 3
    for outputs, stride in LAYERS:
        layers += [nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False), nn.BatchNorm2d(outputs), nn.ReLU(inplace=True)]
        inputs = outputs
    return nn.Sequential(*layers, nn.Conv2d(inputs, 7 + 3, 1))


def augment(scene: Scene, random: np.random.Generator) -> tuple[Image, Image]:
    """Mirrors, transposes, shifts and recolours a scene. Returns it with a row for each die."""
    picture, dice = scene[0], np.array(scene[1], np.float32).reshape(-1, 4)
    for axis, column in ((1, 1), (0, 2)):
        if random.random() < 0.5:
            picture, dice[:, column] = np.flip(picture, axis), SIZE_PX - 1 - dice[:, column]
    if random.random() < 0.5:
        picture, dice = picture.transpose(1, 0, 2), dice[:, [0, 2, 1, 3]]
    left, top = random.integers(STRIDE_PX + 1, size=2)
    picture = picture[top : top + SIZE_PX - STRIDE_PX, left : left + SIZE_PX - STRIDE_PX]
    dice[:, 1:3] -= (left, top)
    if random.random() < 0.3:
        picture = picture[..., random.permutation(3)]
    gain = (random.uniform(0.7, 1.25) * random.uniform(0.9, 1.1, 3) / 255).astype(np.float32)
    return np.minimum(picture * gain, 1), dice


def targets(dice: Image) -> tuple[Image, Image]:
    """For each cell: the face, 0 for no die, or IGNORED; and the offset to the die's centre with its log size."""
    cells = np.arange(0, SIZE_PX - STRIDE_PX, STRIDE_PX)
    faces = np.zeros((len(cells), len(cells)), np.int64)
    boxes = np.zeros((3, *faces.shape), np.float32)
    for value, x, y, side_px in dice:
        across, down = np.meshgrid(x - cells, y - cells)
        distance = np.hypot(across, down)
        near = distance <= max(NEAR_SIDES * side_px, 0.71 * STRIDE_PX)
        faces[(distance <= max(FAR_SIDES * side_px, STRIDE_PX)) & (faces == 0)] = IGNORED
        faces[near] = value
        boxes[:2, near] = np.stack([across, down])[:, near] / STRIDE_PX
        boxes[2, near] = np.log(side_px / USUAL_SIDE_PX)
    return faces, boxes


def loss(output: Tensor, faces: Tensor, boxes: Tensor) -> Tensor:
    """Cross-entropy of the faces and L1 of the boxes, for each cell that holds a die."""
    on_die = faces > 0
    naming = functional.cross_entropy(output[:, :7], faces, ignore_index=IGNORED, reduction="sum")
    placing = ((output[:, 7:] - boxes).abs() * torch.tensor([0.5, 0.5, 2])[:, None, None]).sum(dim=1)[on_die].sum()
    return (naming + placing) / on_die.sum().clamp(min=1)


def train(network: nn.Module, scenes: Sequence[Scene], steps: int, learning_rate: float) -> None:
    random = np.random.default_rng(0)
    network.to(memory_format=torch.channels_last).train()
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, learning_rate, total_steps=steps, pct_start=0.1)
    recent = []
    for step in range(1, steps + 1):
        pictures, dice = zip(
            *(augment(scenes[n], random) for n in random.integers(len(scenes), size=BATCH)), strict=True
        )
        faces, boxes = (torch.from_numpy(np.stack(part)) for part in zip(*map(targets, dice), strict=True))
        error = loss(network(torch.from_numpy(np.stack(pictures)).permute(0, 3, 1, 2) - 0.5), faces, boxes)
        optimiser.zero_grad()
        error.backward()
        optimiser.step()
        schedule.step()
        recent.append(error.item())
        if step % 250 == 0:
            print(f"step {step} of {steps}: loss {np.mean(recent[-250:]):.3f}", flush=True)
    network.eval()


def export(network: nn.Module, path: Path) -> None:
    any_size = {"picture": {0: "batch", 2: "height", 3: "width"}}
    example = (torch.zeros(1, 3, SIZE_PX, SIZE_PX),)
    torch.onnx.export(network, example, path, input_names=["picture"], dynamic_axes=any_size, dynamo=False)


def main() -> None:
    torch.manual_seed(0)
    network = build_network()
    scenes = [render_scene(seed) for seed in range(SCENES)]
    train(network, scenes, STEPS, LEARNING_RATE)
    hard_scenes = [render_hard_scene(SCENES + n) for n in range(HARD_SCENES)]
    train(network, scenes + 3 * hard_scenes, HARD_STEPS, HARD_LEARNING_RATE)
    export(network, MODEL)


if __name__ == "__main__":
    main()
