"""Ray-casts one die of a random make: any size of pip, rounding and material, from above or at a slant.

The die is the cube from -1 to 1 with z up, cut by a sphere that rounds its corners. Colours are linear BGR.
"""

from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np
from numpy.random import Generator

from training.dice.surfaces import Image, random_colour, wood_colour

PIPS = {
    1: [(0, 0)],
    2: [(-1, -1), (1, 1)],
    3: [(-1, -1), (0, 0), (1, 1)],
    4: [(-1, -1), (-1, 1), (1, -1), (1, 1)],
    5: [(-1, -1), (-1, 1), (0, 0), (1, -1), (1, 1)],
    6: [(-1, -1), (-1, 0), (-1, 1), (1, -1), (1, 0), (1, 1)],
}
CORNERS = np.array(list(product((-1, 1), repeat=3)), np.float32)
MAX_SUPERSAMPLED_PX = 45
RED = np.array([0.02, 0.02, 0.55], np.float32)


@dataclass(frozen=True)
class Make:
    """What a set of dice have in common. Lengths are in half-sides."""

    body: Image
    pip: Image
    vein: Image | None
    """The second colour of a marbled or wooden die."""
    translucency: float
    pip_radius: float
    pip_spacing: float
    ace_radius: float
    red_faces: tuple[int, ...]
    corner_radius: float
    """Of the sphere that cuts the corners."""
    edge_radius: float
    gloss: float
    six_width: float = 1
    """How far apart a six's two rows are, compared with a four's."""
    dirt: float = 0
    glare: float = 0
    """The light that the top face mirrors into the lens."""


@dataclass(frozen=True)
class Sprite:
    colour: Image
    alpha: Image
    centre: tuple[int, int]
    """Of the top face, in the sprite's pixels."""
    shadow: Image
    """The outline of its cast shadow, in pixels from that centre."""
    footprint: Image


def random_make(random: Generator) -> Make:
    kind = random.choice(["white", "black", "plain", "marbled", "wood", "clear"], p=[0.3, 0.1, 0.27, 0.14, 0.08, 0.11])
    vein = None
    if kind == "white":
        body = random.uniform(0.55, 0.95) * np.array([random.uniform(0.5, 1), random.uniform(0.88, 1), 1], np.float32)
    elif kind == "black":
        body = np.full(3, random.uniform(0.005, 0.05), np.float32)
    elif kind == "wood":
        body = wood_colour(random)
        vein = body * random.uniform(0.55, 0.85)
    else:
        body = random_colour(random, saturation=(0.5, 1), value=(0.35, 1))
    if kind == "marbled":
        vein = (
            body + (1 - body) * random.uniform(0.1, 0.5) if random.random() < 0.6 else body * random.uniform(0.1, 0.5)
        )
    radius = random.uniform(0.14, 0.26)
    large_ace = random.random() < 0.25
    return Make(
        body=body,
        pip=_contrasting(body, random),
        vein=vein,
        translucency=random.uniform(0.3, 0.9) if kind == "clear" else 0,
        pip_radius=radius,
        pip_spacing=random.uniform(max(0.4, 1.85 * radius), 0.6),
        ace_radius=random.uniform(1.2 * radius, 0.48) if large_ace else radius,
        red_faces=((1,), (1, 4), ())[random.integers(3)] if large_ace and kind == "white" else (),
        corner_radius=random.uniform(1.36, 1.75),
        edge_radius=random.uniform(0.04, 0.3),
        gloss=random.uniform(0, 1) ** 2,
    )


def _contrasting(body: Image, random: Generator) -> Image:
    """White, black, gold or any colour, so long as it can be told from the body."""
    while True:
        pip = (
            np.full(3, random.uniform(0.55, 1), np.float32),
            np.full(3, random.uniform(0.003, 0.05), np.float32),
            np.array([0.08, 0.55, 0.85], np.float32),
            random_colour(random, saturation=(0.6, 1), value=(0.3, 1)),
        )[random.choice(4, p=[0.36, 0.42, 0.08, 0.14])]
        if abs(np.sqrt(pip.mean()) - np.sqrt(body.mean())) > 0.17:
            return pip


def render_die(make: Make, value: int, side_px: float, tilt: float, random: Generator) -> Sprite:
    """Draws a die with `value` on top, seen `tilt` radians from straight above. A `value` of 0 is a blank cube."""
    view = _direction(tilt, random)
    right = _unit(np.cross(view, random.normal(size=3)).astype(np.float32))
    axes = np.stack([right, np.cross(view, right)])
    light = _direction(random.uniform(0.1, 1.15), random)

    def project(points: Image) -> Image:
        return (points - np.array([0, 0, 1], np.float32)) @ axes.T * np.float32(side_px / 2)

    outline = project(CORNERS)
    low, high = np.floor(outline.min(axis=0)).astype(int) - 1, np.ceil(outline.max(axis=0)).astype(int) + 1
    samples = 2 if side_px <= MAX_SUPERSAMPLED_PX else 1
    across, down = (
        ((np.arange(a * samples, b * samples, dtype=np.float32) + 0.5) / samples - 0.5) * 2 / side_px
        for a, b in zip(low, high, strict=True)
    )
    origins = axes[0][:, None, None] * across + axes[1][:, None, None] * down[:, None]
    origins[2] += 1
    hit, points, normals = _cast(origins, view, make)
    albedo, gloss = _paint(make, value, points, view, light, random)

    ambient = random.uniform(0.2, 0.75)
    lit = ambient * (0.7 + 0.3 * normals[2]) + (1 - ambient) * np.maximum(light @ normals, 0) / max(light[2], 0.6)
    sheen = np.maximum(_unit(light + view) @ normals, 0) ** random.uniform(15, 120)
    flat = normals[2] > 0.995
    sheen = np.where(flat, np.minimum(sheen, 0.15), sheen)  # a face that is all glare has nothing to read
    albedo += (make.glare * normals[2] ** 8)[:, None]
    picture = np.zeros((*hit.shape, 4), np.float32)
    picture[hit] = np.column_stack([albedo * lit[:, None] + (make.gloss * sheen + gloss)[:, None], np.ones(len(lit))])
    picture = cv2.resize(picture, tuple(high - low), interpolation=cv2.INTER_AREA)
    on_ground = CORNERS - light * ((CORNERS[:, 2:] + 1) / light[2])
    shadow, footprint = project(0.92 * on_ground - (0, 0, 0.08)), project(CORNERS[::2])
    return Sprite(picture[..., :3], picture[..., 3], tuple(-low), shadow, footprint)


def _cast(origins: Image, view: Image, make: Make) -> tuple[Image, Image, Image]:
    """Intersects parallel rays with the cube and the sphere. Returns which hit, and their points and normals."""
    towards = view[:, None, None] + np.float32(1e-6)
    planes = np.stack([(1 - origins) / towards, (-1 - origins) / towards])
    box_near, box_far = planes.max(axis=0).min(axis=0), planes.min(axis=0).max(axis=0)
    along = (origins * towards).sum(axis=0)
    chord = np.sqrt(np.maximum(along**2 - (origins**2).sum(axis=0) + make.corner_radius**2, 0))
    near = np.minimum(box_near, chord - along)
    hit = (chord > 0) & (near > np.maximum(box_far, -chord - along))
    points = (origins + near * towards)[:, hit]
    normals = _unit(np.sign(points) * np.maximum(np.abs(points) - (1 - make.edge_radius), 0) + 1e-4 * points)
    rounding = np.clip((np.linalg.norm(points, axis=0) - make.corner_radius) / 0.06 + 1, 0, 1)
    return hit, points, _unit(normals + rounding * (_unit(points) - normals))


def _paint(make: Make, value: int, points: Image, view: Image, light: Image, random: Generator) -> tuple[Image, Image]:
    """Returns each point's colour, and the glint that the hollow of a pip gives it."""
    albedo = np.tile(make.body, (points.shape[1], 1))
    waves = random.normal(size=(4, 3)).astype(np.float32) * random.uniform(0.8, 2.5)
    phases = waves @ points + 6 * random.random((4, 1), np.float32)
    swirl = 0.5 + 0.5 * np.sin(phases[0] + 1.5 * np.sin(phases[1]) + np.sin(2 * phases[2] + np.sin(3 * phases[3])))
    if make.vein is not None:
        albedo += (swirl ** random.uniform(1, 3))[:, None] * (make.vein - make.body)
    if make.translucency:
        albedo *= (1 - make.translucency * 0.85 * swirl)[:, None]
    if make.dirt:
        for speck in points.T[random.integers(points.shape[1], size=random.integers(1, 9))]:
            near = ((points.T - speck) ** 2).sum(axis=1) / (make.pip_radius * random.uniform(0.15, 0.45)) ** 2
            albedo *= 1 - make.dirt * np.exp(-near)[:, None]
    glint = np.zeros(points.shape[1], np.float32)
    if not value:
        return albedo, glint

    first = int(random.choice([face for face in PIPS if face not in (value, 7 - value)]))
    second = int(random.choice([face for face in PIPS if face not in (value, 7 - value, first, 7 - first)]))
    facing = np.abs(points).argmax(axis=0)
    depth, shine = random.uniform(0, 0.6), make.gloss * random.uniform(0, 1) ** 2
    wear = random.uniform(0.2, 0.7) * (random.random() < 0.15)
    for axis, face in enumerate((first, second, value)):
        on, plane = np.flatnonzero(facing == axis), [other for other in range(3) if other != axis]
        if not len(on):
            continue
        uv = points[plane][:, on]
        if make.translucency:  # the far side's pips show through, dimly
            ghost, _ = _pip_cover(make, 7 - face, uv - 1.2 * view[plane, None], random)
            albedo[on] += (ghost * make.translucency * random.uniform(0, 0.6))[:, None] * make.body
        cover, offset = _pip_cover(make, face, uv, random)
        colour = RED if face in make.red_faces else make.pip
        shade = 1 - depth * np.clip(0.3 + light[plane] @ offset, 0, 1)
        cover *= 1 - wear * swirl[on]
        albedo[on] += cover[:, None] * (colour * shade[:, None] - albedo[on])
        glint[on] = cover * shine * np.exp(-((offset + 0.5 * light[plane, None]) ** 2).sum(axis=0) / 0.1)
    return albedo, glint


def _pip_cover(make: Make, face: int, uv: Image, random: Generator) -> tuple[Image, Image]:
    """How far each point of a face is inside a pip, from 0 to 1, and its offset from that pip's centre in radii."""
    centres = np.array(PIPS[face], np.float32) * make.pip_spacing
    if face == 6:
        centres[:, 0] *= make.six_width * random.uniform(0.8, 1)
        centres[:, 1] *= max(1, 2.1 * make.pip_radius / make.pip_spacing)
    if random.random() < 0.5:
        centres = centres[:, ::-1] * (1, -1)
    offsets = (uv - centres[:, :, None].astype(np.float32)) / (make.ace_radius if face == 1 else make.pip_radius)
    distances = (offsets**2).sum(axis=1)
    nearest = distances.argmin(axis=0)
    cover = np.clip((1.1 - np.sqrt(distances.min(axis=0))) / 0.2, 0, 1)
    return cover, offsets[nearest, :, np.arange(len(nearest))].T


def _direction(tilt: float, random: Generator) -> Image:
    turn = random.uniform(0, 2 * np.pi)
    return np.array([np.sin(tilt) * np.cos(turn), np.sin(tilt) * np.sin(turn), np.cos(tilt)], np.float32)


def _unit(vectors: Image) -> Image:
    return vectors / np.linalg.norm(vectors, axis=0)
