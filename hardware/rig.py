"""The devices that this table has, any or none of them."""

import math
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from companion.engine.screen import Cue, Screen
from companion.engine.signals import Button
from hardware.health import Health
from hardware.oled import Display

if TYPE_CHECKING:  # the first screen does not wait for gpiozero or OpenCV
    from hardware.buttons import Buttons
    from hardware.buzzer import Buzzer
    from hardware.cameras.feed import Feed


class Rig:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self.health = Health()
        self.display: Display | None = None
        self.buttons: Buttons | None = None
        self.buzzer: Buzzer | None = None
        self.feed: Feed | None = None
        self._clock = clock
        self._borrowed_until = -math.inf

    @property
    def camera_name(self) -> str | None:
        return self.feed.name if self.feed else None

    def show(self, screen: Screen) -> None:
        if self.display:
            self.display.show(screen)

    def sound(self, cue: Cue) -> None:
        if self.buzzer:
            self.buzzer.sound(cue)

    def switch_chip(self) -> None:
        if self.display:
            self.display.set_chip("sh1106" if self.display.chip == "ssd1306" else "ssd1306")

    def wake(self) -> bool:
        """Lights the OLED, and says whether it was blank."""
        return self.display is not None and self.display.wake()

    @property
    def buttons_borrowed(self) -> bool:
        return self._clock() < self._borrowed_until

    def borrow_buttons(self, seconds: float) -> None:
        """Diverts presses to the wiring test for this long: they are counted, but are not dice."""
        self._borrowed_until = self._clock() + seconds

    def check_buttons(self) -> frozenset[Button]:
        """Returns the buttons that are stuck, and reports them as a fault."""
        if not self.buttons:
            return frozenset()
        stuck = self.buttons.keypad.stuck
        self.health.report("buttons", " ".join(f"Button {button} is stuck down." for button in sorted(stuck)) or None)
        return stuck
