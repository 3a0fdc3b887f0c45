"""The dice network, on new renders or beside a geometric reader: `python -m tests.benchmarks.dice [FOLDER...]`.

With no folder, it reads one scene of each of 600 tables that it was not trained on, and says how often each confidence
is borne out.

Each folder holds photos and a `truth.json` of the form `{"photos": {"1.jpg": {"dice": [2, 5]}}}`. A photo is right if
its sure dice are the true ones, and a sure die is wrong if no true one is left to match it.

The baseline finds round spots, dark or light, fits them to the 3×3 lattice of a face, and checks that the face is plain
and ends in an edge. Its thresholds were tuned on the photos that it is reported on, which favours it.
"""

import json
import sys
import time
from collections import Counter
from itertools import combinations
from math import dist
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from calibration.dice import read_dice
from calibration.photos import load_photo
from training.dice.cube import PIPS
from training.dice.scenes import render_scenes

UNSEEN_SEEDS = range(2_000_000, 2_000_600)
ZOOM = 2
"""Brings a scene's dice to 30 to 70 pixels, as a camera sees them."""
GREY_STEP, MIN_LEVELS = 10, 3
"""A pip is a round spot at this many thresholds, this far apart."""
MIN_PIP_PX, MAX_PIP_PX = 2.2, 30
MIN_FILL, MIN_ROUNDNESS = 0.85, 0.6
"""A pip's share of its ellipse, and that ellipse's width over its length. Pips on side faces are narrower."""
MIN_SPACING_RADII, MAX_SPACING_RADII = 1.7, 4.2
MAX_MISFIT_SPACINGS = 0.45
MAX_MOTTLING = 0.2
"""The spread of a face's colour, as a share of its pips' contrast."""
MIN_EDGE, MIN_OUTLINE = 0.15, 0.7
"""The step at a face's edge, as a share of that contrast, and the share of directions that must show one."""
REACH_SPACINGS = 3.8
"""Spots this near a face's middle are on the same die."""
RING = np.exp(2j * np.pi * np.arange(16) / 16)
LATTICES = [
    np.array([complex(width * x, y) for x, y in PIPS[value]])
    for value, width in ((6, 1), (6, 0.75), (6, -1), (6, -0.75), (5, 1), (4, 1), (3, 1), (2, 1))
]
"""Each begins and ends with the two ends of a diagonal."""


class Pip(NamedTuple):
    at: complex
    radius: float
    roundness: float


class Face(NamedTuple):
    pips: list[Pip]
    at: complex
    spacing: float


def find_pips(grey):
    """Light spots that stay round over several thresholds."""
    spots = []
    for level in range(GREY_STEP, 255, GREY_STEP):
        outlines, tree = cv2.findContours((grey > level).view(np.uint8), cv2.RETR_CCOMP, cv2.CHAIN_APPROX_NONE)
        for n, outline in enumerate(outlines):
            if 4 * MIN_PIP_PX <= len(outline) <= 6 * MAX_PIP_PX and tree[0, n, 3] < 0:
                centre, axes, _ = cv2.fitEllipse(outline)
                area = cv2.contourArea(outline)
                if area > MIN_FILL * np.pi * axes[0] * axes[1] / 4 > 0 and min(axes) > MIN_ROUNDNESS * max(axes):
                    spots.append(Pip(complex(*centre), np.sqrt(area / np.pi) + 0.5, min(axes) / max(axes)))
    centres, free, pips = np.array([spot.at for spot in spots]), np.ones(len(spots), bool), []
    for n in reversed(range(len(spots))):
        if free[n]:
            same = np.flatnonzero(free & (abs(centres - spots[n].at) < max(1.5, 0.5 * spots[n].radius)))
            free[same] = False
            if len(same) >= MIN_LEVELS:
                pips.append(spots[same[len(same) // 2]])
    return pips


def fit_faces(pips):
    """Takes each pair of like pips for a diagonal, and looks for the rest of each face."""
    centres, radii = np.array([pip.at for pip in pips]), np.array([pip.radius for pip in pips])
    for first, last in combinations(pips, 2):
        radius, spacing = (first.radius + last.radius) / 2, abs(last.at - first.at) / 8**0.5
        if not MIN_SPACING_RADII < spacing / radius < MAX_SPACING_RADII or abs(first.radius / radius - 1) > 0.2:
            continue
        middle, alike = (first.at + last.at) / 2, abs(radii / radius - 1) < 0.35
        for lattice in LATTICES:
            expected = middle + lattice * (last.at - middle) / lattice[-1]
            misfits = np.where(alike, abs(centres - expected[:, None]), np.inf)
            if misfits.min(axis=1).max() < MAX_MISFIT_SPACINGS * spacing:
                yield Face([pips[n] for n in misfits.argmin(axis=1)], middle, spacing)
                break
    yield from (Face([pip], pip.at, 2.4 * pip.radius) for pip in pips)


def is_on_a_die(frame, face):
    def colours(points):
        x, y = (np.float32(np.atleast_2d(part)) for part in (points.real, points.imag))
        return cv2.remap(frame, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE).astype(float)

    centres = np.array([pip.at for pip in face.pips])
    inside = (face.at + np.outer((0, 0.4, 0.7, 1, 1.3), RING) * face.spacing).ravel()
    bare = inside[abs(inside - centres[:, None]).min(axis=0) > 1.4 * max(pip.radius for pip in face.pips)]
    if not len(bare):
        return False
    body = np.median(colours(bare)[0], axis=0)
    contrast = np.linalg.norm(colours(centres)[0] - body, axis=-1).mean()
    mottling = np.percentile(np.linalg.norm(colours(bare)[0] - body, axis=-1), 75)
    steps = np.linalg.norm(colours(face.at + np.outer((2.2, 2.8, 3.4), RING) * face.spacing) - body, axis=-1)
    return mottling < MAX_MOTTLING * contrast and (steps.max(axis=0) > MIN_EDGE * contrast).mean() >= MIN_OUTLINE


def read_by_geometry(frame):
    grey = cv2.GaussianBlur(cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY), (0, 0), 0.7)
    faces = [face for each in (grey, ~grey) for face in fit_faces(find_pips(each)) if is_on_a_die(frame, face)]
    kept = []
    for face in sorted(faces, key=lambda face: -sum(pip.roundness**4 for pip in face.pips)):
        if all(abs(face.at - other.at) > REACH_SPACINGS * other.spacing for other in kept):
            kept.append(face)
    return [len(face.pips) for face in kept]


def read_by_network(frame):
    return [die.value for die in read_dice(frame) if die.sure]


READERS = {"network": read_by_network, "geometry": read_by_geometry}


def mark(folder, read):
    marks = Counter()
    for name, truth in json.loads((folder / "truth.json").read_text())["photos"].items():
        frame, start = load_photo(folder / name).frame, time.process_time()
        true, sure = Counter(truth["dice"]), Counter(read(frame))
        marks.update(photos=1, right=int(true == sure), dice=true.total(), wrong=(sure - true).total())
        marks["seconds"] += time.process_time() - start
    return marks


def mark_scene(scene, read):
    """Counts its dice, those read surely and rightly, and the sure readings that are wrong or of no die at all."""
    marks = Counter(dice=len(scene.labels))
    for die in read(cv2.resize(scene.picture, None, fx=ZOOM, fy=ZOOM, interpolation=cv2.INTER_CUBIC)):
        at = np.divide(die.at, ZOOM)
        near = [each.value for each in scene.labels if dist(at, (each.x, each.y)) < each.side_px / 2]
        if near or die.side_px > 25:  # dice that are too small to be labelled are not held against it
            verdict = "right" if die.value in near else "wrong"
            marks.update([(min(int(10 * die.confidence), 9), verdict), *[verdict] * die.sure])
    return marks


def report_unseen():
    marks = {False: Counter(), True: Counter()}
    for scene in (next(render_scenes(seed)) for seed in UNSEEN_SEEDS):
        marks[scene.is_upright] += mark_scene(scene, read_dice)
    for name, each in zip(("Tilted up to 33°", "Tilted up to 60°"), marks.values(), strict=True):
        print(f"{name}: of {each['dice']} dice, {each['right']} surely right and {each['wrong']} surely wrong")
    both = sum(marks.values(), Counter())
    for tenth in range(5, 10):
        print(f"Confidence from 0.{tenth}: {both[tenth, 'right']} right, {both[tenth, 'wrong']} wrong")


def show(title, row):
    cells = (
        f"{marks['right']}/{marks['photos']} right, {marks['wrong']}/{marks['dice']} wrong, "
        f"{1000 * marks['seconds'] / marks['photos']:.0f} ms"
        for marks in row
    )
    print(f"{title:24}", *(f"{cell:>40}" for cell in cells))


def main(folders):
    print(f"{'photos, dice, CPU each':24}", *(f"{name:>40}" for name in READERS))
    rows = []
    for folder in folders:
        rows.append([mark(folder, read) for read in READERS.values()])
        show(folder.name, rows[-1])
    show("all", [sum(column, Counter()) for column in zip(*rows, strict=True)])


if __name__ == "__main__":
    cv2.setNumThreads(1)
    if sys.argv[1:]:
        main([Path(word) for word in sys.argv[1:]])
    else:
        report_unseen()
