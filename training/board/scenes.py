"""Whole tables with their labels. A table is one board, one lens and one set of pieces, seen in several positions."""

from typing import NamedTuple

import cv2
import numpy as np

from calibration.board import SQUARE_MM
from calibration.colours import NAMED
from calibration.reading.network import MARGIN_PIXELS, SQUARE_PIXELS, Holds
from training.board import things
from training.board.lighting import Canvas, Light, choose_light, draw_glare, draw_layer
from training.board.meshes import GAMMA, Array, Mesh, any_colour, join, one_of
from training.board.minis import EARTHS, Mini, choose_style, make_mini
from training.board.raster import rasterise
from training.board.surfaces import INKS, PAPERS, WOODS, draw_surface

CANVAS = Canvas(6, SQUARE_PIXELS, MARGIN_PIXELS)
PAINTS = [colour.bgr[::-1] for name, colour in NAMED.items() if name != "gray"]
NOBODY = -1
BOARD, BASE, FIGURE, THING, HAND = range(5)
"""What a pixel may show."""
HEADROOM = 0.8
"""A white surface in full light is stored this bright, which leaves room for highlights."""


class Scene(NamedTuple):
    picture: Array
    states: Array
    """For each square, what the network should say."""
    pieces: Array
    """For each square, the number of the table's piece that is on it, or `NOBODY`. Side A's are even."""
    parts: Array
    """For each pixel, what it shows."""
    owners: Array
    """For each pixel, the square of the piece that it shows, counted in reading order, or `NOBODY`."""


class Table:
    """`has_minis` is false for the counters and pawns of other games, and `alike` says that bases tell no side.

    A `drill` has more of what the network is slowest to learn: counters, dice, scenery and hands.
    """

    def __init__(self, seed: int, canvas: Canvas = CANVAS, drill: bool = False) -> None:
        self.canvas, self._drill = canvas, drill
        self._random = random = np.random.default_rng(seed)
        self.has_minis = random.random() < (0.55 if drill else 0.73)
        self.alike = self.has_minis and random.random() < (0.1 if drill else 0.27)
        shares = (0.8, 0.04, 0.08, 0.08) if self.has_minis else (0.09, 0.69, 0.04, 0.18)
        if drill:
            shares = (0.9, 0, 0.04, 0.06) if self.has_minis else (0.02, 0.82, 0.01, 0.15)
        self.kind = random.choice(["cork", "chequered", "tiled", "printed"], p=shares)
        surface = draw_surface(random, self.kind, *canvas.doubled())
        self._surface = cv2.resize(surface, (canvas.side,) * 2, interpolation=cv2.INTER_AREA)
        self.colours = self._choose_colours()
        self.pieces = self._make_minis() if self.has_minis else self._make_counters()
        self._clutter = (
            random.choice([0, 2, 7], p=(0.2, 0.25, 0.55) if drill else (0.4, 0.25, 0.35)) if self.has_minis else 0
        )
        self.lens = self._choose_lens()
        self._light: Light | None = None

    def _choose_colours(self) -> list[Array]:
        random = self._random
        if self.alike:
            return [
                one_of(random, INKS[:3] + EARTHS[:3] * 2, 4) if random.random() < 0.8 else one_of(random, PAINTS)
            ] * 2
        if self.kind == "chequered" and not self.has_minis and random.random() < 0.3:  # cut from the board's own woods
            middle = self.canvas.margin + self.canvas.square // 2
            return [
                (self._surface[middle, middle + n * self.canvas.square] * random.uniform(0.6, 1.3)).clip(0, 0.9)
                for n in (0, 1)
            ]
        if not self.has_minis and random.random() < 0.5:
            return [one_of(random, INKS + INKS + WOODS[1:5:3] + PAINTS[:1], 5), one_of(random, PAPERS + WOODS[2::3], 5)]
        usual = np.where(np.arange(len(PAINTS)) < 6, 4, 1)  # the bright four, white and black
        while True:
            names = random.choice(len(PAINTS), 2, replace=False, p=usual / usual.sum())
            a, b = (one_of(random, [PAINTS[n]], 12) if random.random() < 0.87 else any_colour(random) for n in names)
            if np.linalg.norm(a ** (1 / GAMMA) - b ** (1 / GAMMA)) > 0.3:
                return [a, b]

    def _make_minis(self) -> list[Mini]:
        random = self._random
        finished = random.random() < (0.85 if self.alike else 0.08)
        styles = [choose_style(random, colour, finished) for colour in self.colours]
        if self.alike or random.random() < 0.7:
            styles[1] = styles[0]._replace(rim=styles[1].rim, livery=styles[1].livery)
        pieces = [make_mini(random, styles[n % 2]) for n in range(random.choice([10, 10, 12, 12, 16]))]
        if random.random() < 0.03:  # somebody has run out of minis
            pieces[0] = self._as_piece(things.choose_pawns(random), 0)
        elif not self.alike and not finished and random.random() < 0.05:  # or has yet to glue one on
            pieces[0] = self._as_piece(lambda _: pieces[0].base, 0)
        elif not self.alike and random.random() < 0.05:  # or has borrowed one, whose base tells no side
            pieces[random.integers(2)] = make_mini(random, styles[0]._replace(rim=one_of(random, PAINTS)))
        return pieces

    def _make_counters(self) -> list[Mini]:
        make = (things.choose_pawns if self._random.random() < 0.33 else things.choose_counters)(self._random)
        return [self._as_piece(make, n % 2) for n in range(self._random.choice([12, 18, 30]))]

    def _as_piece(self, make: things.Maker, side: int) -> Mini:
        mesh = make(self.colours[side])
        return Mini(mesh, mesh._replace(faces=mesh.faces[:0]), 0)

    def _choose_lens(self) -> Array:
        """The reader turns a board's nearest edge to the bottom, which says little of a board seen from above."""
        random = self._random
        tilt = random.uniform(*[(0, 20), (15, 35), (33, 52)][random.choice(3, p=(0.45, 0.3, 0.25))])
        turn = random.uniform(-180, 180) if tilt < 27 and random.random() < 0.4 else random.triangular(-58, 0, 58)
        tilt, turn = np.radians([tilt * (1 if self.has_minis else 0.8), turn])
        distance, middle = np.exp(random.uniform(np.log(210), np.log(600))), self.canvas.grid * SQUARE_MM / 2
        return np.array([middle, middle, 0]) + distance * np.array(
            [np.sin(tilt) * np.sin(turn), np.sin(tilt) * np.cos(turn), np.cos(tilt)]
        )

    def render(self, hands: float = 0.16, lineup: bool = False, relit: bool = True) -> Scene:
        """A new position, with a hand in that share of them. Unless it is `relit`, it has the last one's light."""
        random, canvas, grid = self._random, self.canvas, self.canvas.grid
        states, numbers = np.full(grid * grid, Holds.NOTHING, np.uint8), np.full(grid * grid, NOBODY, np.int8)
        placed: list[tuple[Mesh, int, int]] = []
        squares = self._line_up() if lineup else self._choose_squares()
        falls = random.choice([0, 0.3, 0.4, 0.65]) * (not lineup)
        taken = [self._middle(square) for square in squares.values()]
        for number, square in squares.items():
            piece = self.pieces[number]
            lying = piece.height > 0 and random.random() < falls
            base, figure = self._lay(piece, square, taken) if lying else self._stand(piece, square)
            placed += [(base, BASE, square), (figure, FIGURE, square)]
            states[square], numbers[square] = Holds.LYING if lying else Holds.STANDING, number
        count = random.integers(4) * self.has_minis if self._drill else int(random.random() < 0.14 * self.has_minis)
        dice = [things.make_die(random, self.colours) for _ in range(3 if self._drill else 1)]
        clutter = dice[:count] + [
            (things.make_scenery if random.random() < 0.62 else things.make_token)(random)
            for _ in range(random.integers(self._clutter + 1))
        ]
        for square, each in zip(random.permutation(np.flatnonzero(states == Holds.NOTHING)), clutter, strict=False):
            thing = each.turned(random.uniform(0, 7))
            placed.append((thing.moved(self._middle(square) + np.append(random.normal(0, 2, 2), 0)), THING, NOBODY))
            states[square] = Holds.OTHER
        placed += self._bystanders(set(squares))

        if relit or not self._light:
            self._light = choose_light(random, self._surface[::8, ::8].mean(axis=(0, 1)))
        light = self._light
        lens = self.lens + random.normal(0, 12, 3)
        layer = draw_layer(random, join(mesh for mesh, _, _ in placed), canvas, lens, light)
        counts = [len(mesh.faces) for mesh, _, _ in placed] + [1]  # the last is for the pixels that show no face
        parts = np.repeat([part for _, part, _ in placed] + [BOARD], counts).astype(np.uint8)[layer.faces]
        owners = np.repeat([square for _, _, square in placed] + [NOBODY], counts).astype(np.int8)[layer.faces]
        ground = self._surface * layer.ground_light
        if random.random() < (0.1 if self.kind == "cork" else 0.45):
            glare = draw_glare(random, canvas.side)
            ground, layer = (
                ground + glare,
                layer._replace(colour=layer.colour + glare * layer.cover * random.uniform(0, 1)),
            )
        picture = ground * (1 - layer.cover) + layer.colour
        if random.random() < hands * (1 + self._drill * self.has_minis):
            picture, hidden = self._reach_in(picture, lens, light)
            parts[hidden], owners[hidden] = HAND, NOBODY
        if random.random() < hands / 16:  # something lies over the lens, or the light is out
            picture, parts[:], owners[:] = picture * 0 + random.choice([0, 2, any_colour(random)[0]]), HAND, NOBODY
        states[self._find_covered(placed, parts, owners, lens)] = Holds.COVERED
        stored = cv2.convertScaleAbs(
            cv2.pow(np.maximum(picture * HEADROOM, 0).astype(np.float32), 1 / GAMMA), alpha=255
        )
        return Scene(stored, states.reshape(grid, grid), numbers.reshape(grid, grid), parts, owners)

    def _middle(self, square: int) -> Array:
        row, column = divmod(square, self.canvas.grid)
        return np.array([column + 0.5, row + 0.5, 0]) * SQUARE_MM

    def _line_up(self) -> dict[int, int]:
        grid = self.canvas.grid
        return {n: n // 2 + (0 if n % 2 else grid * (grid - 1)) for n in range(10)}

    def _choose_squares(self) -> dict[int, int]:
        """A square for each piece that is on the board. They are often in a huddle, as in a fight."""
        random, grid = self._random, self.canvas.grid
        count = random.integers(4) if random.random() < 0.1 else round(len(self.pieces) * random.uniform(0.55, 1))
        offsets = np.indices((grid, grid)).reshape(2, -1).T - random.uniform(0, grid - 1, 2)
        weights = np.exp(-np.hypot(*offsets.T) * random.choice([0, 0.4, 1.1]))
        squares = random.choice(grid * grid, count, replace=False, p=weights / weights.sum())
        return dict(zip(random.permutation(len(self.pieces)).tolist(), squares.tolist(), strict=False))

    def _stand(self, mini: Mini, square: int) -> tuple[Mesh, Mesh]:
        random = self._random
        slack = max(SQUARE_MM / 2 - mini.base.points[:, 0].max(), 1.5)
        off = (
            random.uniform(-slack, slack, 2)
            if random.random() < 0.85
            else random.uniform(-1, 1, 2) * (min(slack + 4, 9) if random.random() < 0.85 else 12.7)
        )
        turn, to = random.uniform(0, 2 * np.pi), self._middle(square) + np.append(off, 0)
        return mini.base.turned(turn).moved(to), mini.figure.turned(turn).moved(to)

    def _lay(self, mini: Mini, square: int, taken: list[Array]) -> tuple[Mesh, Mesh]:
        """On its side with its middle on the square, and turned so as to keep clear of its neighbours."""
        random = self._random
        to = self._middle(square) + np.append(random.normal(0, 2.2, 2).clip(-6, 6), 0)
        turns = random.uniform(0, 2 * np.pi, random.choice([1, 4]))
        ways = np.stack([np.cos(turns), np.sin(turns), 0 * turns], axis=1) * mini.height / 2
        others = np.array([each for each in taken if np.abs(each - to).max() > SQUARE_MM / 2] + [(-99, -99, 0)])
        room = np.linalg.norm(np.stack([to + ways, to - ways])[:, :, None] - others, axis=3).min(axis=(0, 2))
        roll = random.choice([np.pi / 2, -np.pi / 2]) + random.normal(0, 0.7)
        tip, turn, middle = np.radians(random.uniform(84, 106)), turns[room.argmax()], random.uniform(0.38, 0.55)
        base, figure = (
            each.moved((0, 0, -middle * mini.height)).turned(roll).turned(tip, 1).turned(turn) for each in mini[:2]
        )
        to[2] = -base.points[:, 2].min()
        return base.moved(to), figure.moved(to)

    def _bystanders(self, on_board: set[int]) -> list[tuple[Mesh, int, int]]:
        """A die and the slain, beside the board."""
        random, width = self._random, self.canvas.grid * SQUARE_MM
        spare = [join(piece[:2]) for n, piece in enumerate(self.pieces) if n not in on_board]
        meshes = [things.make_token(random), *spare[: random.integers(4)]]
        if random.random() < 0.15:
            meshes.append(things.make_die(random, self.colours))
        places = [(width / 2 + random.uniform(10, 35), random.uniform(-width / 2, width / 2), 0) for _ in meshes]
        return [
            (mesh.moved(place).turned(random.integers(4) * np.pi / 2).moved((width / 2, width / 2, 0)), THING, NOBODY)
            for mesh, place in zip(meshes, places, strict=True)
        ]

    def _reach_in(self, picture: Array, lens: Array, light: Light) -> tuple[Array, Array]:
        """The picture with a hand over it, blurred as it is near and moving, and the pixels that the hand hides."""
        random, width = self._random, self.canvas.grid * SQUARE_MM
        hand = things.make_hand(random).scaled((1, 1, min(1, lens[2] / 300)))
        hand = hand.turned(random.uniform(0, 2 * np.pi)).moved((*random.uniform(0, width, 2), 0))
        layer = draw_layer(random, hand, self.canvas, lens, light, softer=3)
        colour, cover = layer.colour, layer.cover
        if random.random() < 0.3:  # in light so even that it shows no form
            colour = colour + (
                cover * np.median(hand.colours, axis=0) * random.uniform(0.5, 1) - colour
            ) * random.uniform(0.6, 1)
        size = (2 * random.integers(0, 5, 2) + 1).tolist()
        colour, cover = cv2.blur(colour, size), cv2.blur(cover, size)
        return picture * layer.ground_light.clip(0.25, 1) * (1 - cover[..., None]) + colour, cover > 0.5

    def _find_covered(self, placed: list[tuple[Mesh, int, int]], parts: Array, owners: Array, lens: Array) -> Array:
        """The squares whose middle is under a hand, unless their piece is plain to see, and those of hidden pieces."""
        grid, square, margin = self.canvas
        inner = np.s_[:, square // 8 : -square // 8, :, square // 8 : -square // 8]
        hand = (
            (parts == HAND)[margin:-margin, margin:-margin].reshape(grid, square, grid, square)[inner].mean(axis=(1, 3))
        )
        covered = hand.ravel() > 0.4
        seen = np.bincount(owners.ravel() + 1, minlength=grid * grid + 1)[1:]
        for (base, _, at), (figure, _, _) in zip(placed[::2], placed[1::2], strict=False):
            if at != NOBODY and (covered[at] or seen[at] < square**2 / 5):
                whole = join([base, figure])
                alone = rasterise(
                    self.canvas.project(whole.points, lens), whole.points[:, 2].copy(), whole.faces, self.canvas.side
                )[0]
                covered[at] = seen[at] < (0.7 if covered[at] else 0.25) * (alone >= 0).sum()
        return np.asarray(covered)
