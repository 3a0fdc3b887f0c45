"""The dice network, and how it is fitted to rendered scenes.

It is a fully convolutional detector in the manner of CenterNet. Each cell of its output says whether the centre of a
die's top face is near, what that face shows, and where and how large it is. While it learns, it is also asked to draw
the pips of top faces, which teaches it much sooner than their number alone to leave out those on the sides.
"""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from calibration.dice.network import STRIDE_PX, USUAL_SIDE_PX
from training.dice.scenes import DICE_A_TABLE, SIZE_PX, Scene
from training.dice.surfaces import Image

STEPS, BATCH, WARM_UP_STEPS, CHECKPOINT_STEPS = 21_000, 32, 150, 250
MUON_RATE, ADAM_RATE, WEIGHT_DECAY = 8e-3, 4e-3, 0.04
LAYERS = ((16, 2), (32, 2), (32, 1), (64, 2), (64, 1), (64, 1), (64, 1), (64, 1))
"""Each 3×3 convolution's channels and stride. A cell sees 87 pixels across."""
NEAR_SIDES, FAR_SIDES = 0.3, 0.5
"""A cell this near a die's centre learns that die, one this far learns that there is none, and the rest are free."""
IGNORED = -1
CROP_PX = SIZE_PX - STRIDE_PX
PIP_DOTS = 4
"""Along a cell's side, in the drawing of the pips."""

RECORD = np.dtype(
    [("layers", np.uint8, (SIZE_PX, SIZE_PX, 4)), ("dice", np.float32, (DICE_A_TABLE, 4)), ("is_upright", bool)]
)
"""A scene as it is stored: its picture with the top pips as a fourth channel, and its labels padded with zeros."""


def to_record(scene: Scene) -> Image:
    dice = np.zeros((DICE_A_TABLE, 4), np.float32)
    dice[: len(scene.labels)] = np.reshape(scene.labels, (-1, 4))
    return np.array((np.dstack([scene.picture, scene.top_pips]), dice, scene.is_upright), RECORD)


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.trunk, inputs = nn.Sequential(), 3
        for outputs, stride in LAYERS:
            self.trunk.extend(
                [nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False), nn.BatchNorm2d(outputs), nn.ReLU(inplace=True)]
            )
            inputs = outputs
        self.dice, self.pips = nn.Conv2d(inputs, 7 + 3, 1), nn.Conv2d(inputs, PIP_DOTS**2, 1)
        with torch.no_grad():  # most cells hold no die, and most dots no pip
            self.dice.bias[0], self.pips.bias[:] = 4, -4

    def forward(self, pictures: Tensor) -> tuple[Tensor, Tensor]:
        features = self.trunk(pictures)
        return self.dice(features), self.pips(features)

    def export(self, path: Path) -> None:
        """Writes it for OpenCV, without the drawing of pips."""
        detector = nn.Sequential(self.trunk, self.dice).eval()
        any_size = {"picture": {0: "batch", 2: "height", 3: "width"}}
        example = (torch.zeros(1, 3, SIZE_PX, SIZE_PX),)
        torch.onnx.export(detector, example, path, input_names=["picture"], dynamic_axes=any_size, dynamo=False)


def augment(record: Image, random: np.random.Generator) -> tuple[Image, Image]:
    """Mirrors, turns, shifts and recolours a scene. Returns its layers and its dice."""
    layers, dice = record["layers"], record["dice"].copy()
    if random.random() < 0.5:
        layers, dice[:, 1] = cv2.flip(layers, 1), SIZE_PX - 1 - dice[:, 1]
    if not record["is_upright"] and random.random() < 0.5:
        layers, dice[:, 2] = cv2.flip(layers, 0), SIZE_PX - 1 - dice[:, 2]
    if not record["is_upright"] and random.random() < 0.5:
        layers, dice = cv2.transpose(layers), dice[:, [0, 2, 1, 3]]
    left, top = random.integers(STRIDE_PX + 1, size=2)
    dice[:, 1:3] -= (left, top)
    mixing = np.diag([*random.uniform(0.7, 1.2) * random.uniform(0.9, 1.1, 3), 1])
    if random.random() < 0.3:
        mixing[:3] = mixing[random.permutation(3)]
    return cv2.transform(layers[top : top + CROP_PX, left : left + CROP_PX], mixing), dice


def make_targets(dice: Tensor) -> tuple[Tensor, Tensor]:
    """For each cell: the face, 0 for no die, or IGNORED; and the offset to the die's centre with its log size."""
    cells = torch.arange(0, CROP_PX, STRIDE_PX)
    values, x, y, _ = dice[..., None, None].unbind(dim=2)
    distances, nearest = torch.hypot(x - cells, y - cells[:, None]).masked_fill(values == 0, torch.inf).min(dim=1)
    value, x, y, side_px = dice[torch.arange(len(dice))[:, None, None], nearest].unbind(dim=-1)
    faces = torch.where(distances <= (FAR_SIDES * side_px).clamp(min=STRIDE_PX), IGNORED, 0)
    faces = torch.where(distances <= (NEAR_SIDES * side_px).clamp(min=0.71 * STRIDE_PX), value.long(), faces)
    boxes = (x - cells) / STRIDE_PX, (y - cells[:, None]) / STRIDE_PX, (side_px.clamp(min=1) / USUAL_SIDE_PX).log()
    return faces, torch.stack(boxes, dim=1)


def measure_losses(network: Network, layers: Tensor, dice: Tensor) -> Tensor:
    """Those of naming faces, placing them and drawing their pips, for each cell that holds a die."""
    planes = layers.permute(0, 3, 1, 2)
    pictures = planes[:, :3].contiguous(memory_format=torch.channels_last) / 255 - 0.5
    with torch.autocast("cpu", torch.bfloat16):
        output, drawn = network(pictures)
    faces, boxes = make_targets(dice)
    pips = functional.pixel_unshuffle(functional.avg_pool2d(planes[:, 3:] / 255, STRIDE_PX // PIP_DOTS), PIP_DOTS)
    naming = functional.cross_entropy(output[:, :7].float(), faces, ignore_index=IGNORED, reduction="sum")
    placing = ((output[:, 7:] - boxes).abs() * torch.tensor([0.5, 0.5, 2])[:, None, None]).sum(dim=1)[faces > 0].sum()
    drawing = functional.binary_cross_entropy_with_logits(drawn.float(), pips, reduction="sum")
    return torch.stack([naming, placing, drawing]) / (faces > 0).sum().clamp(min=1)


def fit(shards: Sequence[Image], checkpoint: Path) -> Network:
    """Fits a network to arrays of `RECORD`s, going on from the checkpoint if there is one."""
    torch.manual_seed(0)
    network = Network().to(memory_format=torch.channels_last)
    # Muon takes only matrices, so it is given a flat view of each kernel but the first.
    kernels = [each for each in network.trunk[1:].parameters() if each.ndim == 4]
    matrices = [_flatten(each.detach()) for each in kernels]
    others = [each for each in network.parameters() if all(each is not kernel for kernel in kernels)]
    muon, adam = torch.optim.Muon(matrices, weight_decay=WEIGHT_DECAY), torch.optim.AdamW(others)
    parts, done = (network, muon, adam), 0
    if checkpoint.exists():
        done, *states = torch.load(checkpoint)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)
    totals = torch.zeros(3)
    for step in range(done + 1, STEPS + 1):
        random, remaining = np.random.default_rng(step), 1 - (step - 1) / STEPS
        records = (shards[n][random.integers(len(shards[n]))] for n in random.integers(len(shards), size=BATCH))
        batch = zip(*(augment(record, random) for record in records), strict=True)
        losses = measure_losses(network, *(torch.from_numpy(np.stack(part)) for part in batch))
        network.zero_grad()
        (losses @ torch.tensor([1, 0.6, 0.12 * remaining])).backward()
        for matrix, kernel in zip(matrices, kernels, strict=True):
            matrix.grad = _flatten(kernel.grad)
        for optimiser, rate in ((muon, MUON_RATE), (adam, ADAM_RATE)):
            optimiser.param_groups[0]["lr"] = rate * min(step / WARM_UP_STEPS, remaining)
            optimiser.step()
        totals += losses.detach()
        if step % CHECKPOINT_STEPS == 0:
            means = (totals / CHECKPOINT_STEPS).tolist()
            print(
                "Step {} of {}: naming {:.3f}, placing {:.3f}, drawing {:.3f}".format(step, STEPS, *means), flush=True
            )
            totals.zero_()
            torch.save([step, *(part.state_dict() for part in parts)], partial := checkpoint.with_suffix(".partial"))
            partial.replace(checkpoint)
    return network


def _flatten(kernel: Tensor) -> Tensor:
    """A view of a channels-last kernel, with a row for each output."""
    return kernel.permute(0, 2, 3, 1).view(len(kernel), -1)
