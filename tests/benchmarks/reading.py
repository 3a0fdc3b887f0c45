"""How well freshly rendered tables are read: `python -m tests.benchmarks.reading [FIRST_SEED]`. It needs `.[train]`.

The tables come from the training's renderer, on seeds that the network never learnt from, and from the tests' own
simpler one, which it has never seen. The board's corners are given, so this measures the reading alone.
"""

import sys
from collections import Counter, defaultdict
from itertools import cycle, pairwise

import cv2
import numpy as np

from calibration.board import Board, outline
from calibration.colours import NAMED, Colour, too_alike
from calibration.reading import SURE, Lineup, read_squares
from calibration.reading.network import MARGIN_PIXELS, SQUARE_PIXELS, Holds
from companion.engine.errors import Malformed
from companion.engine.signals import LOOK_SCALE, look_log_odds
from companion.engine.squares import SQUARES
from tests.calibration.reading.scenes import COOL, WARM, Scene, noisy, scattered, shadowed
from training.board.camera import photograph
from training.board.meshes import GAMMA
from training.board.scenes import Table

RENDERED_TABLES, DRAWN_TABLES = 500, 100
# The lowest edge is a hair longer, which tells the reader that it is the nearest.
STRAIGHT = Board.from_corners(
    outline(6) * SQUARE_PIXELS + MARGIN_PIXELS - 0.5 + [(0, 0), (0, 0), (0.05, 0), (-0.05, 0)]
)
BRIGHT = "red,blue green,yellow blue,yellow red,green yellow,red blue,green"
NEUTRAL = "white,black red,white black,red blue,white green,black yellow,white"
DRAWN = {
    "drawn: bright bases, from above": ((0, 15), BRIGHT, {}),
    "drawn: the same in a coloured shadow": ((0, 15), BRIGHT, {"shadow": True}),
    "drawn: black or white bases, 20° to 30°": ((20, 30), NEUTRAL, {"cloaks": 0.3}),
}


class Tally:
    def __init__(self):
        self.marks, self.squares, self.pairs = defaultdict(Counter), [], []

    def add(self, group, reading, truth, visible=True):
        right, sure = np.strings.upper(reading.letters) == np.strings.upper(truth), reading.confidence >= SURE
        self.marks[group].update(["wrong" if (sure & ~right).any() else "right" if sure.all() else "unsure", "all"])
        self.squares += zip(reading.confidence[visible].ravel(), right[visible].ravel(), strict=True)

    def print(self):
        print(f"{'whole boards':42}  boards   right  unsure   wrong")
        for group, marks in sorted(self.marks.items()):
            if marks["all"]:
                shares = (f"{marks[mark] / marks['all']:7.1%}" for mark in ("right", "unsure", "wrong"))
                print(f"{group:42} {marks['all']:7}", *shares)
        print("\nconfidence     squares    said   right")
        said, right = np.transpose(self.squares)
        for low, high in pairwise((0, 0.6, 0.8, 0.9, 0.97, 0.99, 0.999, 1.001)):
            band = (low <= said) & (said < high)
            print(f"{low:.3f} to {min(high, 1):.3f} {band.sum():7} {said[band].mean():7.2%} {right[band].mean():7.2%}")
        named = self.marks["looks"]
        print(f"\nnamed rightly from a line-up: {named['right'] / named['minis']:.0%} of {named['minis']} minis")
        print("look_log_odds  measured")
        said, same = np.transpose(self.pairs)
        for low, high in pairwise(range(-6, 7, 2)):
            ours, others = (np.mean((low <= said[same == kind]) & (said[same == kind] < high)) for kind in (1, 0))
            if ours and others:
                print(f"{low:4} to {high:2} {np.log(ours / others):10.1f}")


def name_paint(paint):
    """What a player would call it."""
    seen = 255 * paint ** (1 / GAMMA)
    nearest = min(NAMED.values(), key=lambda colour: np.linalg.norm(colour.bgr - seen))
    return nearest if np.linalg.norm(nearest.bgr - seen) < 50 else Colour(*map(int, seen[::-1]))


def read_rendered(tally, seed):
    table, colours = Table(seed), None
    if not table.alike and too_alike(*(colours := tuple(map(name_paint, table.colours)))):
        return
    middle = table.lens - (76, 76, 0)
    view = "from above" if np.hypot(*middle[:2]) < np.tan(np.radians(30)) * middle[2] else "30° to 52°"
    kind = "counters" if not table.has_minis else "alike bases and a line-up" if table.alike else "coloured bases"
    lineup = first = None
    if table.has_minis:
        table.pieces = table.pieces[:10]
        first = table.render(hands=0, lineup=True)
        try:
            lineup = Lineup.of(photograph(np.random.default_rng(seed), first.picture), STRAIGHT)
        except Malformed:
            tally.marks[f"rendered: {kind}, {view}"].update(["unsure", "all"])
            return
    for relit in (False, True):
        scene = table.render(hands=0, relit=relit)
        frame, minis = photograph(np.random.default_rng(seed), scene.picture), scene.pieces >= 0
        truth = np.where(minis, np.array(list("ABab"))[scene.pieces % 2 + 2 * (scene.states == Holds.LYING)], ".")
        reading = read_squares(frame, STRAIGHT, colours or lineup)
        tally.add(f"rendered: {kind}, {view}", reading, truth, scene.states != Holds.COVERED)
        if lineup:
            found, numbers = read_squares(frame, STRAIGHT, lineup).minis, scene.pieces[minis]
            names = [f"{'AB'[number % 2]}{number // 2 + 1}" for number in numbers]
            squares = np.array(SQUARES)[minis.ravel()]
            tally.marks["looks"].update(
                minis=len(names), right=sum(map(str.__eq__, squares, (found.get(name, "") for name in names)))
            )
            tally.pairs += [
                (look_log_odds(LOOK_SCALE * known, LOOK_SCALE * look), name == other)
                for name, look in zip(names, reading.looks[minis], strict=True)
                for other, known in zip(lineup.names, lineup.looks, strict=True)
                if table.alike or name[0] == other[0]
            ]


def read_drawn(tally, group, seed, colours, tilts, shadow=False, **look):
    random, fill = np.random.default_rng(seed), (COOL, WARM)[seed % 2] if shadow else (1, 1, 1)
    scene = Scene(seed, colours, tilt=random.uniform(*tilts), turn=random.uniform(-20, 20), fill=fill, **look)
    truth = np.array([list(row) for row in scattered(random)])
    free = str(random.choice(np.array(SQUARES)[truth.ravel() == "."]))
    dice = [scene.die(free, scene.colours[0].bgr, random.choice([1, 3, 4]), random.uniform(0, 90))] * (seed % 4 == 0)
    gain = (1 + random.uniform(-0.15, 0.15) * np.array([-1, 0, 1])) * random.uniform(0.55, 1.2)
    frame = scene.photo(list(map("".join, truth)), *dice)
    frame = shadowed(frame, scene.board, random, fill)[0] if shadow else frame
    jpeg = cv2.imencode(".jpg", noisy(frame, seed, gain), [cv2.IMWRITE_JPEG_QUALITY, 88])[1]
    tally.add(group, read_squares(cv2.imdecode(jpeg, cv2.IMREAD_COLOR), scene.board, scene.colours), truth)


def main(first_seed):
    cv2.setNumThreads(1)
    tally = Tally()
    for seed in range(first_seed, first_seed + RENDERED_TABLES):
        read_rendered(tally, seed)
    for group, (tilts, pairs, look) in DRAWN.items():
        for seed, colours in zip(range(first_seed, first_seed + DRAWN_TABLES), cycle(pairs.split())):
            read_drawn(tally, group, seed, colours, tilts, **look)
    tally.print()


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1_000_000)
