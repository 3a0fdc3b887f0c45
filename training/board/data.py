"""Renders the tables once, keeps them on disk, and deals them out in batches, each time through another camera."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from calibration.colours import NAMED, Colour, Colours
from calibration.pixels import OPPONENT_AXES
from calibration.reading.network import normalise
from calibration.reading.planes import prepare
from training.board.camera import photograph
from training.board.meshes import GAMMA, Array, Random
from training.board.network import CELL_PIXELS
from training.board.scenes import BASE, CANVAS, Scene, Table

SCENES_A_TABLE, TABLES_A_FILE = 5, 100
_GRID, _LABELS = (CANVAS.grid,) * 2, (CANVAS.side // CELL_PIXELS,) * 2
_STORED = np.dtype(
    [
        ("picture", np.uint8, (CANVAS.side, CANVAS.side, 3)),
        ("states", np.uint8, _GRID),
        ("pieces", np.int8, _GRID),
        ("parts", np.uint8, _LABELS),
        ("owners", np.int8, _LABELS),
        ("paints", np.float32, (2, 3)),
    ]
)


class Batch(NamedTuple):
    planes: Tensor
    hints: Tensor
    """The paints that the network is told of."""
    are_told: Tensor
    states: Tensor
    pieces: Tensor
    """The number of each square's piece. Side A's are even."""
    paints: Tensor
    """Each side's colour, on the opponent axes."""
    parts: Tensor
    owners: Tensor


def render_tables(folder: Path, seeds: range, drill: bool = False) -> list[Array]:
    """The scenes of each table. What is in the folder already is not rendered again."""
    tables: list[Array] = []
    for first in seeds[::TABLES_A_FILE]:
        if not (path := folder / f"tables-{first}.npy").exists():
            stored = np.zeros((TABLES_A_FILE, SCENES_A_TABLE), _STORED)
            for number, scenes in enumerate(stored):
                table = Table(first + number, drill=drill)
                for n in range(SCENES_A_TABLE):
                    scene = table.render()
                    scenes[n] = (
                        scene.picture,
                        scene.states,
                        scene.pieces,
                        *_label_cells(scene),
                        np.power(table.colours, 1 / GAMMA),
                    )
            np.save(folder / "unfinished.npy", stored)
            (folder / "unfinished.npy").rename(path)
            print(f"rendered {len(tables) + TABLES_A_FILE} of {len(seeds)} tables", flush=True)
        tables.extend(np.load(path, mmap_mode="r"))
    return tables


def _label_cells(scene: Scene) -> tuple[Array, Array]:
    """What each cell shows, and whose it is: its middle pixel's, or a base's, since a rim is thinner than a cell."""
    cells = CANVAS.side // CELL_PIXELS
    parts, owners = (
        each.reshape(cells, CELL_PIXELS, cells, CELL_PIXELS).swapaxes(1, 2).reshape(cells, cells, -1)
        for each in (scene.parts, scene.owners)
    )
    is_base = parts == BASE
    chosen = np.where(is_base.sum(axis=2) >= CELL_PIXELS, is_base.argmax(axis=2), (CELL_PIXELS + 1) * CELL_PIXELS // 2)
    rows, columns = np.indices(chosen.shape)
    return parts[rows, columns, chosen], owners[rows, columns, chosen]


def deal(random: Random, tables: list[Array]) -> Batch:
    """A scene of each table. It may be mirrored, or have its colours exchanged, which makes a new one."""
    rows = []
    for table in tables:
        scene, way = table[random.integers(len(table))], random.choice([1, -1])
        channels = random.permutation(3) if random.random() < 0.1 else np.s_[:]
        swap = random.integers(2)
        paints = np.roll(scene["paints"][:, channels], swap, axis=0)
        colours = describe(random, paints)
        tones = normalise(photograph(random, np.ascontiguousarray(scene["picture"][:, ::way][..., channels])))
        rank, file = np.divmod(scene["owners"][:, ::way], CANVAS.grid)
        rows.append(
            (
                *prepare(tones, colours),
                bool(colours),
                scene["states"][:, ::way].astype(np.int64),
                scene["pieces"][:, ::way].astype(np.int64) + swap,
                paints @ OPPONENT_AXES.T,
                scene["parts"][:, ::way].astype(np.int64),
                rank * CANVAS.grid + np.arange(CANVAS.grid)[::way][file],
            )
        )
    planes, *others = (torch.from_numpy(np.stack(column)) for column in zip(*rows, strict=True))
    return Batch(planes.permute(0, 3, 1, 2), *others)


def describe(random: Random, paints: Array) -> Colours | None:
    """What the reader might be told of the bases: their names, or their colours as a camera saw them, or nothing."""
    names = list(NAMED.values())
    if (paints[0] == paints[1]).all():  # the players may have left the usual colours as they were
        first, second = random.choice(len(names), 2, replace=False)
        return (names[first], names[second]) if random.random() < 0.03 else None
    if (kind := random.random()) < 0.07:
        return None
    seen = 255 * paints * random.normal(1, 0.1, (2, 1)) + random.normal(0, random.choice([5, 10, 18]), (2, 3))
    a, b = (Colour(*map(int, paint[::-1].clip(0, 255))) for paint in seen)
    costs = np.linalg.norm(seen[:, None] - [name.bgr for name in names], axis=2)
    lightness, *hues = np.abs(OPPONENT_AXES @ np.subtract(*seen))
    if lightness > max(60, 1.5 * max(hues)) and np.abs(seen @ OPPONENT_AXES[1]).max() < 45 and random.random() < 0.7:
        # Two woods, or ivory and ebony, are called white and black.
        return (NAMED["white"], NAMED["black"])[:: 1 if paints[0].sum() > paints[1].sum() else -1]
    first, second = (names[n] for n in costs.argmin(axis=1))
    return (first, second) if kind < 0.75 and first != second and costs.min(axis=1).max() < 75 else (a, b)
