"""How often a position is read rightly on tables drawn afresh: `python -m tests.benchmarks.reading [FIRST_SEED]`.

Each table has its own cork, cloth, lamp, figures, exposure and white balance, and one in four has a die on it in a
side's colour. The board's corners are given, so this measures the reading alone. No constant was tuned on these seeds.
"""

import sys
from collections import Counter
from itertools import count, cycle, islice

import cv2
import numpy as np

from calibration.reading import read_squares
from companion.engine.squares import SQUARES, letters
from tests.calibration.reading.scenes import COOL, WARM, Scene, noisy, scattered, shadowed

TABLES = 100
BRIGHT = "red,blue green,yellow blue,yellow red,green yellow,red blue,green"
NEUTRAL = "white,black red,white black,red blue,white green,black yellow,white"
OTHER = "orange,purple pink,brown orange,red purple,blue pink,white grey,green"
GROUPS = {
    "bright colours, tilt to 15°": ((0, 15), BRIGHT, {}),
    "the same, in a coloured shadow": ((0, 15), BRIGHT, {"shadow": True}),
    "the same, on a printed board": ((0, 15), BRIGHT, {"surface": "printed"}),
    "black or white, 20° to 30°": ((20, 30), NEUTRAL, {"cloaks": 0.3}),
    "other colours, to 20°": ((0, 20), OTHER, {}),
}


def photograph(seed, colours, tilts, shadow=False, **look):
    random, fill = np.random.default_rng(seed), (COOL, WARM)[seed % 2] if shadow else (1, 1, 1)
    scene = Scene(seed, colours, tilt=random.uniform(*tilts), turn=random.uniform(-20, 20), fill=fill, **look)
    rows = scattered(random)
    free = str(random.choice([square for square in SQUARES if square not in letters(rows)]))
    dice = [scene.die(free, scene.colours[0].bgr, random.choice([1, 3, 4]), random.uniform(0, 90))] * (seed % 4 == 0)
    gain = (1 + random.uniform(-0.15, 0.15) * np.array([-1, 0, 1])) * random.uniform(0.55, 1.2)
    frame = scene.photo(rows, *dice)
    frame = shadowed(frame, scene.board, random, fill)[0] if shadow else frame
    jpeg = cv2.imencode(".jpg", noisy(frame, seed, gain), [cv2.IMWRITE_JPEG_QUALITY, 88])[1]
    return scene, rows, cv2.imdecode(jpeg, cv2.IMREAD_COLOR)


def main(first_seed):
    cv2.setNumThreads(1)
    seeds = count(first_seed)
    print(f"{f'{TABLES} drawn tables each':30}    right   unsure    wrong  postures")
    for group, (tilts, pairs, look) in GROUPS.items():
        marks = Counter()
        for colours in islice(cycle(pairs.split()), TABLES):
            scene, rows, frame = photograph(next(seeds), colours, tilts, **look)
            reading = read_squares(frame, scene.board, scene.colours)
            alike = "".join(reading.rows).upper() == "".join(rows).upper()
            marks["unsure" if reading.unsure else "right" if alike else "wrong"] += 1
            marks.update(minis=len(letters(rows)), postures=len(letters(rows).items() & letters(reading.rows).items()))
        shares = [*(marks[mark] / TABLES for mark in ("right", "unsure", "wrong")), marks["postures"] / marks["minis"]]
        print(f"{group:30}", *(f"{share:8.1%}" for share in shares))
    print("Bars: 98% right, under 1% wrong and 98% of postures on everyday tables; 90%, 2% and 95% on the rest.")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 10_000)
