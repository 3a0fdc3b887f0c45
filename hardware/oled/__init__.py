"""Keeps the OLED showing the newest screen, on a thread of its own, since a frame takes 23 ms to cross the bus."""

import math
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Protocol, get_args

import luma.core.error
import luma.oled.device
from luma.core.device import device as Oled
from luma.core.interface.serial import i2c
from PIL import Image

from companion.engine.screen import Screen
from hardware.health import RETRY_SECONDS, DeviceError, Health
from hardware.oled.drawing import PAGE_SECONDS, pages

Chip = Literal["ssd1306", "sh1106"]
CHIPS: tuple[Chip, ...] = get_args(Chip)
Light = Literal["bright", "dim", "off"]

BUS_ERRORS = (luma.core.error.Error, OSError)
"""luma translates the failure of a command, but not that of data."""
NO_OPERATION = 0xE3
NO_ANSWER = "The OLED does not answer. Check its four wires and its address."
CONTRAST = {"bright": 0xCF, "dim": 0x01}
POLL_SECONDS = 0.5
"""How often the thread looks at the clock, to turn a page or dim."""
CLOSING_SECONDS = 1.0


class Bus(Protocol):
    """What luma calls a serial interface."""

    def command(self, *codes: int) -> None: ...
    def data(self, data: list[int]) -> None: ...
    def cleanup(self) -> None: ...


def open_bus(port: int, address: int) -> Bus:
    try:
        bus: Bus = i2c(port=port, address=address)
    except luma.core.error.DevicePermissionError:
        raise DeviceError(f"This user may not use /dev/i2c-{port}. Add it to the group i2c.") from None
    except (*BUS_ERRORS, ImportError):  # smbus2 needs fcntl, which Windows lacks
        raise DeviceError(f"There is no I2C bus {port}, so no OLED.") from None
    return bus


def _open_oled(bus: Bus, chip: Chip, upside_down: bool) -> Oled:
    """A driver for the OLED on this bus, switched on and blank. Raises one of BUS_ERRORS."""
    bus.command(NO_OPERATION)  # luma keeps every driver until exit, even one that failed, so ask before making one
    oled = getattr(luma.oled.device, chip)(bus, rotate=2 if upside_down else 0)
    oled.persist = True  # or luma would blank it at exit, through a bus that may be closed
    return oled


@dataclass(frozen=True)
class DisplayConfig:
    """The OLED's driver and orientation, and the idle times that protect it from burn-in."""

    chip: Chip = "ssd1306"
    upside_down: bool = False
    dim_seconds: float = 120
    blank_seconds: float = 600
    folder: Path | None = None
    """Where the players' own choice of chip is kept. Either chip answers the same way on the bus."""

    def find_chip(self) -> Chip:
        chosen = (chip for chip in CHIPS if self.folder and (self.folder / f"oled-is-{chip}").exists())
        return next(chosen, self.chip)

    def remember(self, chosen: Chip) -> None:
        """Only a choice against the settings is kept, so that otherwise a change to them counts. Raises OSError."""
        if self.folder:
            for chip in CHIPS:
                (self.folder / f"oled-is-{chip}").unlink(missing_ok=True)
            if chosen != self.chip:
                (self.folder / f"oled-is-{chosen}").touch()


def leave_showing(screen: Screen, open_bus: Callable[[], Bus], config: DisplayConfig) -> None:
    """Shows each page of a screen, and leaves the first lit after the program exits."""
    with suppress(DeviceError, *BUS_ERRORS):
        oled = _open_oled(open_bus(), config.find_chip(), config.upside_down)
        first, *others = pages(screen)
        for page in [first, *others] if others else []:
            oled.display(page)
            time.sleep(PAGE_SECONDS)
        oled.display(first)


class Display:
    def __init__(
        self,
        open_bus: Callable[[], Bus],
        config: DisplayConfig,
        health: Health,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._open_bus, self._config, self._health, self._clock = open_bus, config, health, clock
        self._screen: Screen | None = None
        self.chip = config.find_chip()
        self._woken_at = clock()
        self._changed, self._closing = threading.Event(), False
        self.drawn = threading.Event()
        """Set once the first screen is up, or it is known that there is no OLED to put it on."""
        # The rest belongs to the thread.
        self._bus: Bus | None = None
        self._oled: Oled | None = None
        self._opened_chip = self.chip
        self._light: Light | None = None
        self._pixels: Image.Image | None = None
        self._paged: tuple[Screen, list[Image.Image], float] | None = None
        self._checked_at = -math.inf
        self._thread = threading.Thread(target=self._run, name="display", daemon=True)
        self._thread.start()

    def show(self, screen: Screen) -> None:
        """Returns at once. A screen that differs from the last also wakes the OLED."""
        if screen != self._screen:
            self._screen = screen
            self.wake()

    def wake(self) -> bool:
        """Restarts the idle timer, and returns whether the OLED was blank."""
        was_blank = self._oled is not None and self._wanted_light() == "off"
        self._woken_at = self._clock()
        self._changed.set()
        return was_blank

    def set_chip(self, chip: Chip) -> None:
        """Drives the OLED as this chip. It is remembered after a restart, or DeviceError is raised."""
        self.chip = chip
        self.wake()
        try:
            self._config.remember(chip)
        except OSError as error:
            raise DeviceError(f"The choice of chip lasts only until a restart: {error.strerror}.") from None

    def close(self) -> None:
        """Switches the OLED off, which would otherwise hold its last picture for as long as it has power."""
        self._closing = True
        self._changed.set()
        self._thread.join(CLOSING_SECONDS)

    def _run(self) -> None:
        while not self._closing:
            self._changed.wait(POLL_SECONDS)
            self._changed.clear()
            if screen := self._screen:
                self._update(screen)
                self.drawn.set()
        if self._oled:
            with suppress(*BUS_ERRORS):
                self._oled.hide()
        self._disconnect()

    def _update(self, screen: Screen) -> None:
        if self._opened_chip != self.chip:
            self._disconnect()
            self._opened_chip, self._checked_at = self.chip, -math.inf
        try:
            if self._clock() - self._checked_at >= RETRY_SECONDS:
                self._checked_at = self._clock()
                self._probe()
            if self._oled:
                self._draw(self._oled, screen)
                self._health.report("display", None)
        except (DeviceError, *BUS_ERRORS) as error:
            self._health.report("display", str(error) if isinstance(error, DeviceError) else NO_ANSWER)
            self._disconnect()
        except Exception as error:  # the thread must live to draw the next screen
            self._health.report("display", f"A screen cannot be drawn: {error}.")

    def _probe(self) -> None:
        """Probes the OLED, since one that is plugged in again stays dark until it is set up again."""
        if self._oled:
            self._oled.command(NO_OPERATION)
        else:
            self._bus = self._open_bus()
            self._oled = _open_oled(self._bus, self._opened_chip, self._config.upside_down)
            self._woken_at = self._clock()

    def _draw(self, oled: Oled, screen: Screen) -> None:
        light = self._wanted_light()
        if light != "off" and (pixels := self._page(screen)) != self._pixels:
            oled.display(pixels)
            self._pixels = pixels
        if light != self._light:
            if light == "off":
                oled.hide()
            else:
                oled.contrast(CONTRAST[light])
                oled.show()
            self._light = light

    def _page(self, screen: Screen) -> Image.Image:
        if not self._paged or self._paged[0] != screen:
            self._paged = screen, pages(screen), self._clock()
        _, images, since = self._paged
        return images[int((self._clock() - since) // PAGE_SECONDS) % len(images)]

    def _wanted_light(self) -> Light:
        idle = self._clock() - self._woken_at
        return "off" if idle >= self._config.blank_seconds else "dim" if idle >= self._config.dim_seconds else "bright"

    def _disconnect(self) -> None:
        if self._bus:
            with suppress(*BUS_ERRORS):
                self._bus.cleanup()
        self._bus = self._oled = self._light = self._pixels = None
