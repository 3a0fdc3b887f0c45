"""Renders docs/table.webp from the case's own solids, and writes docs/drilling-template.pdf.

Run it as `python -m tests.hardware.case.picture`.
"""

import cv2
import numpy as np
from calibration.reading.rectify import SQUARE_MM
from PIL import Image, ImageColor, ImageDraw, ImageFont

from hardware.case import bought, console, stand
from hardware.case.shapes import box, cylinder, lettering, prism, rectangle, rounded, union
from hardware.case.template import write_template
from tests import PROJECT
from tests.hardware.case import table

SIZE, PIXELS_PER_MM, MIDDLE = (2000, 1420), 3.5, (50, 0, 112)
EYE, SUN = (-0.22, -1, 0.85), (-0.5, -0.25, 1.5)
PLASTIC, CORK_MM = "#4f6b85", 4
MINIS = {"#d23c32": ("b2", "c3", "e2", "f1", "d1"), "#2f6fdb": ("a5", "c5", "d4", "e6", "f5")}
CAPTIONS = {  # where each points, and how many pixels from there its words are
    "Camera Module": ((stand.LENS[0] - 12, 0, stand.LENS_HEIGHT + 5), (-230, 60)),
    "Stand": ((stand.POST[0] + 13, -13, 230), (170, -40)),
    "Dice tray": ((-150, 75, 20), (-40, -170)),
    "Board": ((-30, 80, CORK_MM), (0, -170)),
    "Console, with the Pi inside": ((240, 72, console.LID_TOP), (0, -170)),
}


def build_console():
    lit = lettering("Speed 4", console.WINDOW, 6)
    buttons = {name: table.button_cap(at) for name, at in console.BUTTONS.items()}
    return [
        (console.base(bought.MODEL_B) + console.lid(), PLASTIC),
        (console.labels(), "white"),
        (table.pi_parts(bought.MODEL_B) + table.oled() + table.buzzer(), "#111"),
        (prism(lit, (console.HEIGHT, console.HEIGHT + 0.2)), "#d8f4ff"),
        (union(map(table.button, console.BUTTONS.values())), "#222"),
        *((cap, "#f4f1ea" if name.isdigit() else "#f0b429") for name, cap in buttons.items()),
    ]


def build_board():
    def middle(file, rank):
        return (file - 2.5) * SQUARE_MM, (rank - 2.5) * SQUARE_MM

    squares = [prism(rectangle(middle(*at), (SQUARE_MM - 1,) * 2), (0, CORK_MM + 0.2)) for at in np.ndindex(6, 6)]
    things = [(prism(rectangle((0, 0), (170, 170)), (0, CORK_MM)), "#c99b62"), (union(squares), "#d3a76e")]
    things.append((prism(rectangle((0, 0), (2 * table.HALF_BOARD + 1,) * 2), (0, CORK_MM + 0.1)), "#3a2a1a"))
    for colour, names in MINIS.items():
        for at in (middle("abcdef".index(file), int(rank) - 1) for file, rank in names):
            pawn = (cylinder(at, 9, (6, 7)) + cylinder(at, 5, (21, 22))).hull() + cylinder(at, 7, (22, 28))
            things += [(cylinder(at, 16, (CORK_MM, CORK_MM + 2.8)), colour), (pawn, "#b9bcc0")]
    return things


def build_scene():
    """Each solid, with its colour."""
    pips = union(cylinder((-140 + step, -10 + step), 3.2, (18, 19.2)) for step in (-4.5, 0, 4.5))
    x, y, z = np.add(console.RIBBON_SLOT, table.CONSOLE_CORNER)
    behind_post = box((stand.POST[0] + 13, stand.POST[0] + 14), (-8, 8), (120, stand.ARM_TOP + 1))
    ribbon = (box((x - 1, x), (y - 8, y + 8), (z, z + 1)) + (behind_post ^ box((0, 200), (-9, 9), (120, 121)))).hull()
    ribbon += behind_post + box((stand.LENS[0], stand.POST[0] + 14), (-8, 8), (stand.ARM_TOP, stand.ARM_TOP + 1))
    return [
        (prism(rounded((-200, 300), (-100, 100), 6), (-12, 0)), "#ead9b8"),
        (union([stand.foot(), stand.post(0), stand.post(1), stand.camera_arm(), stand.tray()]), PLASTIC),
        (prism(rounded(stand.TRAY_X, stand.TRAY_Y, 10).offset(-stand.TRAY_WALL), (1, 3)), "#2c6a45"),
        (box((-148, -132), (-18, -2), (3, 19)), "white"),
        (pips, "#111"),
        (table.camera(), "#1d7a3e"),
        (ribbon, "#eee"),
        *build_board(),
        *((solid.translate(table.CONSOLE_CORNER), colour) for solid, colour in build_console()),
    ]


def axes(towards):
    """The rows are right, down and nearer, for somebody far off in that direction."""
    nearer = np.divide(towards, np.linalg.norm(towards))
    right = np.cross((0, 0, 1), nearer)
    right /= np.linalg.norm(right)
    return np.array([right, np.cross(right, nearer), nearer])


def project(points, towards):
    scale = PIXELS_PER_MM * (0.75 if towards == SUN else 1)  # whatever the sun cannot see would cast no shadow
    return np.subtract(points, MIDDLE) @ axes(towards).T * scale + (SIZE[0] / 2, SIZE[1] / 2, 0)


def rasterise(triangles, towards):
    """How near each pixel is, and which triangle it shows, or -1."""
    nearness, shown = np.full(SIZE[::-1], -1e6, np.float32), np.full(SIZE[::-1], -1, np.int32)
    for number, (a, b, c) in enumerate(project(triangles, towards).tolist()):
        area = (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
        left, top = (max(0, int(min(a[n], b[n], c[n]))) for n in (0, 1))
        right, bottom = (min(SIZE[n], int(max(a[n], b[n], c[n])) + 1) for n in (0, 1))
        if area > -0.01 or left >= right or top >= bottom:  # it faces away, or is out of sight
            continue
        x = np.arange(left, right, dtype=np.float32) - a[0]
        y = np.arange(top, bottom, dtype=np.float32)[:, None] - a[1]
        u, v = (x * (c[1] - a[1]) - y * (c[0] - a[0])) / area, (y * (b[0] - a[0]) - x * (b[1] - a[1])) / area
        near, patch = a[2] + u * (b[2] - a[2]) + v * (c[2] - a[2]), np.s_[top:bottom, left:right]
        wins = (u >= -1e-5) & (v >= -1e-5) & (u + v <= 1 + 1e-5) & (near > nearness[patch])
        nearness[patch][wins], shown[patch][wins] = near[wins], number
    return nearness, shown


def render(scene):
    meshes = [(solid.to_mesh(), ImageColor.getrgb(colour)) for solid, colour in scene]
    triangles = np.concatenate([mesh.vert_properties[mesh.tri_verts] for mesh, _ in meshes])
    colours = np.concatenate([np.tile(colour, (len(mesh.tri_verts), 1)) for mesh, colour in meshes])
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    normals /= np.linalg.norm(normals, axis=1, keepdims=True) + 1e-12

    nearness, shown = rasterise(triangles, EYE)
    rows, columns = np.nonzero(shown >= 0)
    seen = shown[rows, columns]
    pixels = np.column_stack([columns - SIZE[0] / 2, rows - SIZE[1] / 2, nearness[rows, columns]])
    x, y, near = project(pixels / PIXELS_PER_MM @ axes(EYE) + MIDDLE + normals[seen] / 2, SUN).T
    nearest_the_sun, _ = rasterise(triangles, SUN)
    sunlit = np.ones(shown.shape, np.float32)
    sunlit[rows, columns] = (
        near + 1 > nearest_the_sun[y.clip(0, SIZE[1] - 1).astype(int), x.clip(0, SIZE[0] - 1).astype(int)]
    )
    sunlit = cv2.blur(sunlit, (7, 7))[rows, columns]

    light = (0.55 + 0.2 * normals @ axes(EYE)[2])[seen] + 0.36 * (normals @ axes(SUN)[2]).clip(0)[seen] * sunlit
    picture = np.full((*shown.shape, 3), 255, np.uint8)
    picture[rows, columns] = (colours[seen] * light[:, None]).clip(0, 255)
    return Image.fromarray(picture)


def main():
    picture = render(build_scene())
    pen, font = ImageDraw.Draw(picture), ImageFont.load_default(40)
    for words, (place, offset) in CAPTIONS.items():
        start = project(place, EYE)[:2]
        pen.line([*start, *(start + offset)], fill="#555", width=3)
        left, top, right, bottom = pen.textbbox(tuple(start + offset), words, font, anchor="mm")
        pen.rectangle((left - 14, top - 14, right + 14, bottom + 14), fill="white")
        pen.text(tuple(start + offset), words, "#222", font, anchor="mm")
    picture.reduce(2).save(PROJECT / "docs/table.webp", quality=90)
    write_template(PROJECT / "docs/drilling-template.pdf")


if __name__ == "__main__":
    main()
