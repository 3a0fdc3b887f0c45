"""Ray-casts one die of a random make: any size of pip, rounding and material, from above or at a slant.

The die is the cube from -1 to 1 with z up, with rounded edges and a sphere that cuts its corners. Colours are linear
BGR. Arrays of points have one row for each axis.
"""

from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np
from numpy.random import Generator

from training.dice.surfaces import Image, log_uniform, random_colour, wood_colour

PIPS = {
    1: [(0, 0)],
    2: [(-1, -1), (1, 1)],
    3: [(-1, -1), (0, 0), (1, 1)],
    4: [(-1, -1), (-1, 1), (1, -1), (1, 1)],
    5: [(-1, -1), (-1, 1), (0, 0), (1, -1), (1, 1)],
    6: [(-1, -1), (-1, 0), (-1, 1), (1, -1), (1, 0), (1, 1)],
}
CORNERS = np.array(list(product((-1, 1), repeat=3)), np.float32)
MIN_RAYS_ACROSS = 40
"""A smaller die is cast at this size, and then shrunk."""
RED, GOLD, NAVY = np.array([(0.02, 0.02, 0.55), (0.08, 0.5, 0.8), (0.3, 0.03, 0.02)], np.float32)


@dataclass(frozen=True)
class Make:
    """What a set of dice have in common. Lengths are in half-sides."""

    body: Image
    pip: Image
    vein: Image | None = None
    """The second colour of a marbled or wooden die."""
    translucency: float = 0
    pip_radius: float = 0.2
    pip_spacing: float = 0.5
    pip_depth: float = 0.4
    """The slope at the rim of a pip's hollow."""
    ace_radius: float = 0.2
    six_width: float = 1
    """How far apart a six's two rows are, compared with a four's."""
    red_faces: tuple[int, ...] = ()
    corner_radius: float = 1.55
    """Of the sphere that cuts the corners."""
    edge_radius: float = 0.15
    gloss: float = 0.3
    wear: float = 0
    """The share of the pips' paint that has rubbed off in places."""
    dirt: float = 0


@dataclass(frozen=True)
class Sprite:
    colour: Image
    alpha: Image
    top_pips: Image
    """How much of each pixel is a pip of the top face."""
    centre: tuple[int, int]
    """Of the top face, in the sprite's pixels."""
    shadow: Image
    """The outline of its cast shadow, in pixels from that centre."""
    footprint: Image


def random_make(random: Generator) -> Make:
    kind = random.choice(["white", "black", "plain", "marbled", "wood", "clear"], p=[0.3, 0.14, 0.23, 0.16, 0.08, 0.09])
    vein = None
    if kind == "white":
        body = random.uniform(0.55, 0.95) * np.array([random.uniform(0.5, 1), random.uniform(0.88, 1), 1], np.float32)
    elif kind == "black":
        body = np.full(3, random.uniform(0.005, 0.05), np.float32)
    elif kind == "wood":
        body = wood_colour(random)
        vein = body * random.uniform(0.5, 0.85)
    else:
        body = random_colour(random, saturation=(0.5, 1), value=(0.3, 1))
    if kind == "marbled":
        paler = body + (1 - body) * random.uniform(0.05, 0.4)
        vein = (paler, body * random.uniform(0.05, 0.5), np.minimum(3 * body + 0.03, 1))[random.integers(3)]
    has_large_ace = random.random() < (0.4 if kind == "white" else 0.12)
    has_red_faces = has_large_ace and kind == "white"
    pip = NAVY if has_red_faces and random.random() < 0.5 else _contrasting(body, random)
    if random.random() < 0.12:
        pip = pip + (body - pip) * random.uniform(0.2, 0.6)
    spacing = random.triangular(0.33, 0.52, 0.62)
    radius = random.uniform(0.09, 0.15) if random.random() < 0.16 else min(spacing * random.uniform(0.3, 0.54), 0.28)
    return Make(
        body=body,
        pip=pip,
        vein=vein,
        translucency=random.uniform(0.3, 0.9) if kind == "clear" else 0,
        pip_radius=radius,
        pip_spacing=spacing,
        pip_depth=random.uniform(0, 1.2),
        ace_radius=random.uniform(1.2 * radius, 0.46) if has_large_ace else radius * random.uniform(1, 1.1),
        six_width=max(random.uniform(0.68, 1.1) if random.random() < 0.6 else 1, 1.4 * radius / spacing),
        red_faces=((1,), (1, 4))[random.integers(2)] if has_red_faces else (),
        corner_radius=max(random.uniform(1.33, 1.85), 1 + 0.68 * spacing),
        edge_radius=random.uniform(0.05, 0.33),
        gloss=random.random(),
        wear=random.uniform(0.2, 0.7) * (random.random() < 0.12),
        dirt=random.uniform(0.3, 0.9) * (random.random() < 0.12),
    )


def _contrasting(body: Image, random: Generator) -> Image:
    """White, black, gold or any colour, so long as it can be told from the body."""
    while True:
        kind = random.random()
        if kind < 0.72:
            pip = np.full(3, random.uniform(0.55, 1) if kind < 0.33 else random.uniform(0.003, 0.05), np.float32)
        else:
            pip = GOLD * random.uniform(0.5, 1.1) if kind < 0.85 else random_colour(random, (0.6, 1), (0.3, 1))
        if abs(np.sqrt(pip.mean()) - np.sqrt(body.mean())) > 0.17:
            return pip


def render_die(make: Make, value: int, side_px: float, tilt: float, roll: float, random: Generator) -> Sprite:
    """Draws a die with `value` on top, or a blank cube for 0.

    It is seen `tilt` radians from straight above. Its sides show below its top if the camera's `roll` is 0.
    """
    azimuth = random.uniform(0, 2 * np.pi)
    view, down = _direction(tilt, azimuth), _direction(tilt + np.pi / 2, azimuth)
    right = _direction(np.pi / 2, azimuth + np.pi / 2)
    axes = np.array([[np.cos(roll), -np.sin(roll)], [np.sin(roll), np.cos(roll)]], np.float32) @ [right, down]
    light = _direction(random.uniform(0.05, 1.15), random.uniform(0, 2 * np.pi))
    if random.random() < 0.08:  # the top face mirrors the lamp
        light = _direction(tilt + random.normal(0, 0.12), azimuth + np.pi)

    def project(points: Image) -> Image:
        return (points - np.array([0, 0, 1], np.float32)) @ axes.T * np.float32(side_px / 2)

    outline = project(CORNERS)
    low, high = np.floor(outline.min(axis=0)).astype(int), np.ceil(outline.max(axis=0)).astype(int) + 1
    columns, rows = np.ceil((high - low) * max(1, MIN_RAYS_ACROSS / side_px)).astype(int).tolist()
    across, along = (
        ((start - 0.5 + (np.arange(rays) + 0.5) * (stop - start) / rays) * 2 / side_px).astype(np.float32)
        for start, stop, rays in zip(low, high, (columns, rows), strict=True)
    )
    origins = (axes[0][:, None, None] * across + axes[1][:, None, None] * along[:, None]).reshape(3, -1)
    origins[2] += 1
    hit, points, normals = _cast(origins, view, make)
    albedo, top_pips = _paint(make, value, points, normals, view, random)
    colour = _shade(make, albedo, points, _unit(normals), view, light, random)

    layers = np.zeros((5, rows * columns), np.float32)
    layers[:3, hit], layers[3, hit], layers[4, hit] = colour, 1, top_pips
    size = tuple((high - low).tolist())
    *bgr, alpha, pips = (cv2.resize(each.reshape(rows, -1), size, interpolation=cv2.INTER_AREA) for each in layers)
    on_ground = CORNERS - light * ((CORNERS[:, 2:] + 1) / max(light[2], 0.3))
    shadow = cv2.convexHull(project(0.92 * on_ground - np.array([0, 0, 0.08], np.float32)))[:, 0]
    footprint = project(CORNERS[[0, 2, 6, 4]] * np.array([0.95, 0.95, 1], np.float32))
    return Sprite(cv2.merge(bgr), alpha, pips, tuple((-low).tolist()), shadow, footprint)


def _cast(origins: Image, view: Image, make: Make) -> tuple[Image, Image, Image]:
    """Meets parallel rays with the cube and the sphere, then marches them on to the rounded edges.

    Returns the indices of the rays that hit, and their points and normals.
    """
    towards = view[:, None] + np.float32(1e-6)
    middles, reach = -origins / towards, np.abs(1 / towards)
    along = view @ origins
    chord = np.sqrt(np.maximum(along**2 - _square(origins) + make.corner_radius**2, 0))
    near = np.minimum((middles + reach).min(axis=0), chord - along)
    hit = np.flatnonzero(near > np.maximum((middles - reach).max(axis=0), -chord - along))
    points = (origins + near * towards).take(hit, axis=1)
    flat = 1 - make.edge_radius
    for _ in range(3):
        normals = points - points.clip(-flat, flat)
        gap = np.maximum(np.sqrt(_square(normals)) - make.edge_radius, 0)
        points -= 1.3 * gap * towards
    kept = np.flatnonzero(gap < 0.03)
    points, normals = points.take(kept, axis=1), normals.take(kept, axis=1) / make.edge_radius
    radii = np.sqrt(_square(points))
    rounding = np.maximum((radii - make.corner_radius) / 0.06 + 1, 0)
    return hit[kept], points, normals + rounding * (points / radii - normals)


def _paint(
    make: Make, value: int, points: Image, normals: Image, view: Image, random: Generator
) -> tuple[Image, Image]:
    """Returns each point's colour, and how far it is in a pip of the top face. Hollows the pips into `normals`."""
    waves = random.standard_normal((4, 3), np.float32) * random.uniform(0.7, 2.5)
    phases = waves @ points + 6 * random.random((4, 1), np.float32)
    swirl = 0.5 + 0.5 * np.sin(phases[0] + 1.5 * np.sin(phases[1]) + np.sin(2 * phases[2] + np.sin(3 * phases[3])))
    albedo = make.body[:, None] * (1 - make.translucency * 0.85 * swirl)
    if make.vein is not None:
        albedo += swirl ** random.uniform(1, 3) * (make.vein - make.body)[:, None]
    for speck in random.integers(len(swirl), size=random.integers(1, 9)) if make.dirt else ():
        radius = make.pip_radius * random.uniform(0.15, 0.45)
        albedo *= 1 - make.dirt * np.exp(-np.minimum(_square(points - points[:, speck, None]) / radius**2, 20))
    top_pips = np.zeros_like(swirl)
    if not value:
        return albedo, top_pips

    others = [face for face in random.permutation(list(PIPS)).tolist() if face not in (value, 7 - value)]
    faces = others[0], next(face for face in others if face not in (others[0], 7 - others[0])), value
    for axis, face in enumerate(faces):
        plane = [other for other in range(3) if other != axis]
        on = np.flatnonzero(points[axis] * np.sign(view[axis]) > 0.88)
        uv = points[plane].take(on, axis=1)
        if make.translucency:  # the far side's pips show through, dimly
            ghost, _ = _cover_pips(make, 7 - face, uv - 1.2 * view[plane, None], random)
            albedo[:, on] += ghost * make.translucency * random.uniform(0, 0.6) * make.body[:, None]
        cover, offsets = _cover_pips(make, face, uv, random)
        inside = np.flatnonzero(cover)
        on, cover, offsets = on[inside], cover[inside], offsets[:, inside]
        paint = (RED if face in make.red_faces else make.pip) * (1 - make.pip_depth * random.uniform(0, 0.25))
        albedo[:, on] += cover * (1 - make.wear * swirl[on]) * (paint[:, None] - albedo[:, on])
        normals[np.ix_(plane, on)] -= make.pip_depth * cover * offsets
        top_pips[on] = cover * (axis == 2)
    return albedo, top_pips


def _cover_pips(make: Make, face: int, uv: Image, random: Generator) -> tuple[Image, Image]:
    """How far each point of a face is inside a pip, from 0 to 1, and its offset from that pip's centre in radii."""
    centres = np.array(PIPS[face], np.float32) * make.pip_spacing
    if face == 6:
        centres *= make.six_width, max(1, 2.02 * make.pip_radius / make.pip_spacing)
    if random.random() < 0.5:
        centres = centres[:, ::-1] * np.array([1, -1], np.float32)
    nearest = (uv.T @ centres.T - (centres**2).sum(axis=1) / 2).argmax(axis=1)
    offsets = (uv - centres.T.take(nearest, axis=1)) / (make.ace_radius if face == 1 else make.pip_radius)
    return np.clip((1.1 - np.sqrt(_square(offsets))) / 0.2, 0, 1), offsets


def _shade(
    make: Make, albedo: Image, points: Image, normals: Image, view: Image, light: Image, random: Generator
) -> Image:
    """Lights it by a round lamp, the room and the table, and adds what its gloss mirrors of each."""
    ambient, bounce = random.uniform(0.15, 0.85), random.uniform(0.35, 1)
    room = bounce + (1 - bounce) * normals[2]
    lit = ambient * room + (1 - ambient) / max(float(light[2]), 0.6) * np.maximum(light @ normals, 0)
    eye = view[:, None] - 0.04 * points  # the camera is near enough for glare to fade across a face
    facing = (eye * normals).sum(axis=0)
    mirrored = _unit(2 * facing * normals - eye)
    lamp = np.clip(1.5 - (1 - light @ mirrored) / log_uniform(random, 0.01, 0.2), 0, 1) ** 2
    # A face that is all glare has nothing to read, so only edges and hollows mirror the lamp at its full strength.
    strength = np.where(np.abs(normals).max(axis=0) > 0.995, random.uniform(0.05, 0.5), log_uniform(random, 0.2, 2))
    fresnel = 0.03 + 0.4 * (1 - facing.clip(0, 1)) ** 4
    sheen = make.gloss * (lamp * strength.astype(np.float32) + ambient * fresnel * (mirrored[2] > 0))
    return np.asarray(albedo * lit + sheen)


def _direction(tilt: float, azimuth: float) -> Image:
    return np.array([np.sin(tilt) * np.cos(azimuth), np.sin(tilt) * np.sin(azimuth), np.cos(tilt)], np.float32)


def _square(vectors: Image) -> Image:
    """The square of each one's length."""
    return np.asarray(np.einsum("ij,ij->j", vectors, vectors))


def _unit(vectors: Image) -> Image:
    return np.asarray(vectors / np.sqrt(_square(vectors) + 1e-9))
