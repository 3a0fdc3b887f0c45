"""The console: a base that holds the Pi, and a lid that holds the OLED, the buzzer and the ten buttons.

The origin is under its front left corner. The Pi lies at the back left, with its power socket to the back.
"""

from manifold3d import Manifold

from hardware.case import bought
from hardware.case.bought import Pi
from hardware.case.shapes import FIT, Point, box, cylinder, lettering, prism, rectangle, rounded, union

WIDTH, DEPTH, HEIGHT = 160.0, 122.0, 46.0
"""Of the base. It is tall enough for jumper wires to stand on the header, and to hang from the OLED."""
WALL = 2.4
CORNER_RADIUS = 3.0
LID_TOP = HEIGHT + WALL

PI_UNDERSIDE = WALL + 4
PI_TOP = PI_UNDERSIDE + bought.PI_THICKNESS
PI_CORNER = (WALL + 1 + bought.MODEL_B.length, DEPTH - WALL - 1.5)
PI_PILOT, LID_PILOT, LID_SCREW = 2.2, 2.6, 3.4
"""The Pi's M2.5 screws and the lid's M3 ones cut their own threads."""
SCREWS = [(x, y) for x in (5.5, WIDTH - 5.5) for y in (5.5, DEPTH - 5.5)]
RIBBON_SLOT = (0.0, DEPTH - 24, HEIGHT - 2)
"""Its middle. It is open at the top, so that the ribbon need not be threaded through."""

BUTTONS: dict[str, Point] = {
    **{str(face): (WIDTH / 2 + 24 * (face - 3.5), 21.0) for face in range(1, 7)},
    **{name: (WIDTH / 2 + 36 * (n - 1.5), 55.0) for n, name in enumerate(("UNDO", "SPECIAL", "NEXT", "OK"))},
}
BUTTON_HOLE = bought.BUTTON_THREAD + FIT
LABEL_DROP, LABEL_SIZE, LABEL_DEPTH = 13.5, 6.0, 0.6
WINDOW = (WIDTH / 2, 94.0)
WINDOW_SIZE = (bought.OLED_PICTURE[0] + 2, bought.OLED_PICTURE[1] + 3)
OLED = (WINDOW[0], WINDOW[1] - bought.OLED_PICTURE_OFFSET)
BUZZER, SOUND_HOLE = (WIDTH - 28, WINDOW[1]), 3.0

OUTLINE = rounded((0, WIDTH), (0, DEPTH), CORNER_RADIUS)


def on_pi(place: Point) -> Point:
    """Where a place on the Pi's drawing is in the console."""
    return PI_CORNER[0] - place[0], PI_CORNER[1] - place[1]


def base(pi: Pi) -> Manifold:
    shell = prism(OUTLINE, (0, HEIGHT)) - box((WALL, WIDTH - WALL), (WALL, DEPTH - WALL), (WALL, HEIGHT + 1))
    standoffs = [cylinder(on_pi(hole), 5.5, (1, PI_UNDERSIDE)) for hole in pi.holes]
    pilots = [cylinder(on_pi(hole), PI_PILOT, (1, PI_TOP)) for hole in pi.holes]
    pilots += [cylinder(screw, LID_PILOT, (HEIGHT - 10, HEIGHT + 1)) for screw in SCREWS]
    return union([shell, *standoffs, *map(_screw_boss, SCREWS)]) - union([*pilots, *_openings(pi)])


def _screw_boss(screw: Point) -> Manifold:
    """It hangs in its corner, clear of the Pi, and tapers so that it prints without supports."""
    corner = (2 if screw[0] < WIDTH / 2 else WIDTH - 2, 2 if screw[1] < DEPTH / 2 else DEPTH - 2)
    return (cylinder(screw, 8, (HEIGHT - 8, HEIGHT)) + cylinder(corner, 1, (HEIGHT - 18, HEIGHT))).hull()


def _openings(pi: Pi) -> list[Manifold]:
    right, back = PI_CORNER
    left_wall, back_wall = (-1, WALL + 0.1), (DEPTH - WALL - 0.1, DEPTH + 1)
    _, slot_y, slot_z = RIBBON_SLOT
    half_slot = bought.RIBBON_WIDTH / 2 + 2
    openings = [
        box((right - bought.PI_POWER_EDGE_LENGTH - 2, right - 2), back_wall, (PI_TOP - 3.5, PI_TOP + 8)),
        box(left_wall, (slot_y - half_slot, slot_y + half_slot), (slot_z, HEIGHT + 1)),
        *(box((x, x + 3), back_wall, (PI_TOP + 14, HEIGHT - 6)) for x in range(16, int(WIDTH) - 16, 7)),  # vents
    ]
    if pi.has_usb_end:
        openings.append(box(left_wall, (back - pi.width, back), (PI_TOP - 1, PI_TOP + bought.PI_USB_HEIGHT + 1)))
    return openings


def lid() -> Manifold:
    below, through = (HEIGHT - 4, HEIGHT + 1), (HEIGHT - 1, LID_TOP + 1)
    oled_frame = prism(rectangle(OLED, bought.OLED_BOARD, FIT + 1.6), below)
    buzzer_ring = cylinder(BUZZER, bought.BUZZER_DIAMETER + 4, below)
    pins = (OLED[0], OLED[1] + bought.OLED_BOARD[1] / 2 - 2)
    cuts = [
        prism(rectangle(OLED, bought.OLED_BOARD, FIT), (HEIGHT - 5, HEIGHT)),
        prism(rectangle(pins, (12, 4)), (HEIGHT - 1, HEIGHT + 1.2)),  # for the solder on the OLED's face
        _window(),
        cylinder(BUZZER, bought.BUZZER_DIAMETER + FIT, (HEIGHT - 5, HEIGHT)),
        cylinder(BUZZER, SOUND_HOLE, through),
        *(cylinder(screw, LID_SCREW, through) for screw in SCREWS),
        *(cylinder(button, BUTTON_HOLE, through) for button in BUTTONS.values()),
        labels(),
    ]
    return union([prism(OUTLINE, (HEIGHT, LID_TOP)), oled_frame, buzzer_ring]) - union(cuts)


def _window() -> Manifold:
    """It is bevelled, so that its edge hides none of the picture from somebody in a chair."""
    inner = prism(rectangle(WINDOW, WINDOW_SIZE), (HEIGHT - 0.1, HEIGHT))
    return (inner + prism(rectangle(WINDOW, WINDOW_SIZE, WALL), (LID_TOP, LID_TOP + 0.1))).hull()


def labels() -> Manifold:
    """What is cut out of the lid to name each button."""
    words = [lettering(name, (x, y - LABEL_DROP), LABEL_SIZE) for name, (x, y) in BUTTONS.items()]
    return union(prism(word, (LID_TOP - LABEL_DEPTH, LID_TOP + 0.01)) for word in words)
