"""The camera stand and the dice tray, each where it goes on the table. The origin is the middle of the board.

A foot, two posts and an arm plug into each other. There is one arm for a Camera Module, and another for a phone.
"""

from manifold3d import CrossSection, Manifold

from hardware.case import bought
from hardware.case.shapes import FIT, box, cylinder, prism, rectangle, rounded, union

LENS = (-14.0, 0.0)
"""A little towards the tray, so that one picture holds both it and the board."""
LENS_HEIGHT = 310.0
"""Of a Camera Module. Any higher, and a 50 cm ribbon would not reach."""
POST = (104.0, 0.0)
POST_SIDE, PLUG_SIDE, PLUG_LENGTH = 26.0, 18.0, 22.0
PLATE = 5.0

FOOT_X, FOOT_Y, FOOT_HEIGHT = (POST[0] - 16, POST[0] + 22), (-45.0, 45.0), 24.0
FOOT_SCREWS = [(x, y) for x in (FOOT_X[0] + 7, FOOT_X[1] - 7) for y in (FOOT_Y[0] + 7, FOOT_Y[1] - 7)]
CAMERA_BACK = LENS_HEIGHT + bought.CAMERA_DEPTH
CAMERA_STANDOFF, CAMERA_PILOT = 4.0, 1.7
"""The ribbon's socket is on the camera's back. Its M2 screws cut their own threads."""
ARM_TOP = CAMERA_BACK + CAMERA_STANDOFF + PLATE
ARM_BOTTOM = ARM_TOP - PLATE - PLUG_LENGTH - 1
POST_LENGTH = (ARM_BOTTOM - FOOT_HEIGHT) / 2
PHONE_OVERHANG = 45.0
"""The shelf stops this far short of the lens, so as to be clear of any phone's cameras."""

TRAY_X, TRAY_Y = (-190.0, -90.0), (-75.0, 75.0)
TRAY_HEIGHT, TRAY_WALL = 20.0, 2.4


def _square(side: float, bottom: float, top: float) -> Manifold:
    return prism(rectangle(POST, (side, side)), (bottom, top))


def _plug(shoulder: float) -> Manifold:
    return _square(PLUG_SIDE, shoulder - 1, shoulder + PLUG_LENGTH)


def _socket(shoulder: float) -> Manifold:
    # Half the usual gap, since any play here is multiplied by the height of the stand.
    return _square(PLUG_SIDE + FIT, shoulder - 1, shoulder + PLUG_LENGTH + 1)


def foot() -> Manifold:
    """It is screwed to whatever the board lies on, so that the camera cannot move against the board."""
    flare = prism(rectangle(POST, (POST_SIDE + 4, 2 * POST_SIDE)), (1, PLATE)) + _square(POST_SIDE, 1, FOOT_HEIGHT)
    solid = union([prism(rounded(FOOT_X, FOOT_Y, 5), (0, PLATE)), flare.hull(), _plug(FOOT_HEIGHT)])
    return solid - union(cylinder(screw, 4.4, (-1, PLATE + 1)) for screw in FOOT_SCREWS)


def post(number: int = 0) -> Manifold:
    """The lower post, or with 1 the upper. They are alike."""
    bottom = FOOT_HEIGHT + number * POST_LENGTH
    return _square(POST_SIDE, bottom, bottom + POST_LENGTH) + _plug(bottom + POST_LENGTH) - _socket(bottom)


def _arm(outline: CrossSection, rib_end: float) -> Manifold:
    """A flat top that lies on the printer's bed, stiffened by a rib."""
    root = box((POST[0] - 1, POST[0]), (-3, 3), (ARM_BOTTOM, ARM_TOP))
    rib = (root + box((rib_end, rib_end + 1), (-3, 3), (ARM_TOP - PLATE, ARM_TOP))).hull()
    top = prism(outline, (ARM_TOP - PLATE, ARM_TOP))
    return union([top, rib, _square(POST_SIDE, ARM_BOTTOM, ARM_TOP)]) - _socket(ARM_BOTTOM)


def camera_arm() -> Manifold:
    x, y = LENS
    outline = rounded((x - 16, x + 16), (y - 13, y + 18), 3) + rounded((x, POST[0] + 13), (-13, 13), 1)
    holes = [(x + across, y + along) for across, along in bought.CAMERA_HOLES]
    standoffs = [cylinder(hole, 4.2, (CAMERA_BACK, ARM_TOP - 1)) for hole in holes]
    pilots = [cylinder(hole, CAMERA_PILOT, (CAMERA_BACK - 1, ARM_TOP - 1)) for hole in holes]
    return union([_arm(outline, x + 20), *standoffs]) - union(pilots)


def phone_arm() -> Manifold:
    """A shelf on which a phone lies face up, held by two rubber bands in the notches."""
    end, half_width = LENS[0] + PHONE_OVERHANG, 38
    shelf = _arm(rounded((end, end + 110), (-half_width, half_width), 5), end + 5)
    notches = [(x, y) for x in (end + 15, end + 95) for y in (-half_width, half_width)]
    return shelf - union(cylinder(notch, 6, (ARM_BOTTOM, ARM_TOP + 1)) for notch in notches)


def tray() -> Manifold:
    outline = rounded(TRAY_X, TRAY_Y, 10)
    return prism(outline, (0, TRAY_HEIGHT)) - prism(outline.offset(-TRAY_WALL), (TRAY_WALL, TRAY_HEIGHT + 1))
