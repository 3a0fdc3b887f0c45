"""The sizes of the things that you buy. Measure yours, and change any that differ, before you print.

docs/case.md says where each size comes from, and which are unconfirmed.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Pi:
    """Places on it are measured as on its drawing: from the corner between the card slot and the power socket."""

    length: float
    width: float
    has_usb_end: bool

    @property
    def holes(self) -> list[tuple[float, float]]:
        return [(x, y) for x in (3.5, 61.5) for y in (3.5, self.width - 3.5)]


MODEL_B = Pi(85, 56, has_usb_end=True)
"""A Pi 3 B, 4 or 5."""
ZERO = Pi(65, 30, has_usb_end=False)
PI_THICKNESS = 1.5
PI_USB_HEIGHT = 16.0
PI_POWER_EDGE_LENGTH = 60.0
"""Every model's power socket is within this much of the card slot's end."""

CAMERA_HOLES = [(x, y) for x in (-10.5, 10.5) for y in (0.0, 12.5)]
"""Camera Module 2 and 3, from the lens. The picture's long side runs along x, and the ribbon leaves towards -y."""
CAMERA_DEPTH = 8.7
"""From the back of its board to the front of its lens."""
RIBBON_WIDTH = 16.0

OLED_BOARD = (35.4, 33.5)
OLED_PICTURE = (29.42, 14.7)
OLED_PICTURE_OFFSET = 2.0
"""How far the middle of the picture is from the middle of the board, towards the pins."""

BUTTON_THREAD = 12.0
BUTTON_BEZEL = 18.0
BUZZER_DIAMETER = 12.2
