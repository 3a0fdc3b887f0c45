"""The whole table put together: the printed parts, and rough solids for what is bought."""

import math

from manifold3d import Manifold

from calibration.printable import BOARD_MM
from hardware.case import bought, console, stand
from hardware.case.shapes import box, cylinder, prism, rectangle, union

CONSOLE_CORNER = (stand.FOOT_X[1] + 2, -45, 0)
"""Beside the foot, and far enough back that the post is not in front of the USB sockets."""
HALF_BOARD = BOARD_MM / 2
PHONE_LENS_HEIGHT = stand.ARM_TOP
UNDER_LID = console.HEIGHT


def pi_parts(pi):
    """The board, its header with jumper wires standing on it, a heat sink, its card, its sockets and a power plug."""

    def part(x, y, z):
        (right, back), (left, front) = console.on_pi((x[0], y[0])), console.on_pi((x[1], y[1]))
        return box((left, right), (front, back), (console.PI_TOP + z[0], console.PI_TOP + z[1]))

    sockets = (10.6, 11.2) if pi.has_usb_end else (54,)  # a Pi 3's, and a 4's or 5's; a Zero's
    parts = [
        part((0, pi.length), (0, pi.width), (-bought.PI_THICKNESS, 0)),
        part((7, 58), (pi.width - 6, pi.width - 1), (-3.5, 25)),
        part((20, 40), (10, pi.width - 10), (0, 12)),
        part((-14, 0), (pi.width / 2 - 6, pi.width / 2 + 6), (-3.5, 2)),
        *(part((x - 6.5, x + 6.5), (-30, -1), (-2.5, 5.5)) for x in sockets),
    ]
    if pi.has_usb_end:
        parts.append(part((66, pi.length + 3), (1.5, pi.width - 1), (0, 16)))
    return union(parts)


def button(at):
    """Its thread, with the nut and lugs below the lid and the bezel above."""
    thread = cylinder(at, 12, (UNDER_LID - 22, console.LID_TOP + 1))
    nut = cylinder(at, 17, (UNDER_LID - 3, UNDER_LID))
    return thread + nut + cylinder(at, bought.BUTTON_BEZEL, (console.LID_TOP, console.LID_TOP + 3))


def button_cap(at):
    return cylinder(at, 13, (console.LID_TOP, console.LID_TOP + 6))


def oled():
    """The module, and the jumper wires that hang from its pins."""
    x, y = console.OLED
    wires = prism(rectangle((x, y + bought.OLED_BOARD[1] / 2 - 1.5), (10.2, 2.6)), (UNDER_LID - 26, UNDER_LID + 1))
    return prism(rectangle(console.OLED, bought.OLED_BOARD), (UNDER_LID - 5, UNDER_LID)) + wires


def buzzer():
    return cylinder(console.BUZZER, bought.BUZZER_DIAMETER, (UNDER_LID - 20, UNDER_LID))


def camera():
    """The module's board, its lens, and the ribbon's socket on its back."""
    back = stand.CAMERA_BACK
    parts = [
        box((-12.5, 12.5), (-9.5, 14.5), (back - 1.1, back)),
        box((-5.5, 5.5), (-5.5, 5.5), (stand.LENS_HEIGHT, back - 1)),
        box((-10.5, 10.5), (-9.5, -3.5), (back - 1, back + 2.8)),
    ]
    return union(parts).translate((*stand.LENS, 0))


def phone():
    """A large one, with its lens 20 mm from its end, in a bump that stands 4 mm proud."""
    top = stand.ARM_TOP
    body, bump = box((-20, 145), (-55, 23), (top, top + 9)), box((-18, 25), (-25, 20), (top - 4, top + 1))
    return (body + bump).translate((*stand.LENS, 0))


def view(height, across_degrees, along_degrees):
    """The pyramid that a lens at this height sees."""
    x, y = (height * math.tan(math.radians(angle / 2)) for angle in (across_degrees, along_degrees))
    corners = [(a, b, 0) for a in (-x, x) for b in (-y, y)]
    return Manifold.hull_points([*corners, (0, 0, height)]).translate((*stand.LENS, 0))
