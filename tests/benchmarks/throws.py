"""What counts as a throw, in newly rendered films: `python -m tests.benchmarks.throws [FILMS [FIRST_SEED]]`.

Each film has its own table, hand, dice, frame rate and shutter. In each, players throw, and do all that is no throw.
"""

import sys
from collections import Counter, defaultdict

import cv2
import numpy as np

from calibration.dice.throws import ThrowWatcher
from tests.calibration.dice.films import BOARD, SIZE, Die, Film, Mini
from training.dice.surfaces import random_surface, wood_colour

BODIES = ((225, 230, 230), (170, 215, 230), (35, 30, 180), (170, 70, 30), (35, 35, 35), (60, 130, 30), (90, 140, 190))


def develop(linear):
    return np.uint8(255 * np.clip(linear, 0, 1) ** (1 / 2.2))


def make_film(seed):
    """Returns a film, and for each act in it the name, the number of frames up to its end, and the dice thrown."""
    random = np.random.default_rng(seed)
    table = cv2.resize(develop(random_surface(400, random)[:300]), SIZE, interpolation=cv2.INTER_CUBIC)
    places = iter(
        random.permutation([(x, y) for x in (130, 310, 490, 670) for y in (260, 450)]) + random.uniform(-30, 30, (8, 2))
    )

    def die():
        body, tilt_deg = BODIES[random.integers(len(BODIES))], random.uniform(0, 30)
        return Die(int(random.integers(1, 7)), *next(places), int(random.integers(10**6)), body, tilt_deg)

    hit, save, first, second, spare, held = (die() for _ in range(6))
    slain, moved = (Mini(*next(places), int(random.integers(10**6))) for _ in range(2))
    skin = develop(wood_colour(random)).tolist()
    fps, shadow, shutter = int(random.choice([10, 15])), random.uniform(0.1, 0.45), random.uniform(0, 0.4)
    film = Film(slain, table=table, fps=fps, skin=skin, shadow=shadow, shutter=shutter)
    seconds = random.uniform(0.4, 0.8)
    acts = (
        ("a die put down", lambda: film.put_down(spare), []),
        ("a mini moved", lambda: film.carry(moved, leave=True), []),
        ("one die thrown", lambda: film.throw(hit, seconds=seconds), [hit]),
        ("a die picked up", lambda: film.pick_up(hit), []),
        ("a save, and the mini lifted", lambda: film.throw(save, seconds=seconds, pause=0.3).pick_up(slain), [save]),
        ("a die on the fingers", lambda: film.carry(held), []),
        ("a die pushed", lambda: film.push(spare, 70), []),
        ("two dice thrown", lambda: film.throw(first, second, seconds=seconds), [first, second]),
    )
    return film, [(name, len(act().frames), sorted(each.value for each in dice)) for name, act, dice in acts]


def mark(film, acts, see):
    """Yields each act's name, and whether it was taken rightly, missed, asked about, or given a die that never fell."""
    signals = [see(frame, seconds) for seconds, frame in film]
    start = 0
    for name, end, true in acts:
        values = [die.value for signal in signals[start:end] for die in getattr(signal, "dice", ())]
        if Counter(filter(None, values)) - Counter(true):
            yield name, "invented"
        else:
            yield name, "asked" if None in values else "right" if sorted(values) == true else "missed"
        start = end


def main(films=40, first_seed=0):
    cv2.setNumThreads(1)
    marks = defaultdict(Counter)
    for seed in range(first_seed, first_seed + films):
        watcher = ThrowWatcher()
        for name, verdict in mark(*make_film(seed), lambda frame, seconds, w=watcher: w.see(frame, seconds, BOARD)):
            marks[name][verdict] += 1
    for name, verdicts in marks.items():
        print(f"{name:30}", *(f"{verdicts[each]:3} {each}" for each in ("right", "asked", "missed", "invented")))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
