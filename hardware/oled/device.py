"""The OLED's bus and driver, with luma's complaints put in a builder's words."""

from typing import Literal, Protocol

import luma.core.error
import luma.oled.device
from luma.core.device import device as Oled
from luma.core.interface.serial import i2c

from hardware.health import DeviceError

Chip = Literal["ssd1306", "sh1106"]

BUS_ERRORS = (luma.core.error.Error, OSError)
"""luma translates the failure of a command, but not that of data."""
NO_OPERATION = 0xE3
NO_ANSWER = "The OLED does not answer. Check its four wires and its address."


class Bus(Protocol):
    """What luma calls a serial interface."""

    def command(self, *codes: int) -> None: ...
    def data(self, data: list[int]) -> None: ...
    def cleanup(self) -> None: ...


def open_bus(port: int = 1, address: int = 0x3C) -> Bus:
    try:
        bus: Bus = i2c(port=port, address=address)
    except luma.core.error.DevicePermissionError:
        raise DeviceError(f"This user may not use /dev/i2c-{port}. Add it to the group i2c.") from None
    except (*BUS_ERRORS, ImportError):  # smbus2 needs fcntl, which Windows lacks
        raise DeviceError(f"There is no I2C bus {port}, so no OLED.") from None
    return bus


def open_oled(bus: Bus, chip: Chip, upside_down: bool = False) -> Oled:
    """A driver for the OLED on this bus, switched on and blank."""
    try:
        bus.command(NO_OPERATION)  # luma keeps every driver until exit, even one that failed, so ask before making one
        return getattr(luma.oled.device, chip)(bus, rotate=2 if upside_down else 0)
    except BUS_ERRORS:
        raise DeviceError(NO_ANSWER) from None
