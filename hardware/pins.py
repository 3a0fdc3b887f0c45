"""The Pi's GPIO header."""

from pathlib import Path
from typing import TYPE_CHECKING

from hardware.health import DeviceError

if TYPE_CHECKING:  # the first screen does not wait for gpiozero
    from gpiozero import Factory

MODEL = Path("/proc/device-tree/model")
HEADER_LABEL = "pinctrl-"
"""How the header's chip is labelled on every Pi: pinctrl-bcm2835, pinctrl-bcm2711 or pinctrl-rp1."""


def is_a_pi() -> bool:
    return MODEL.is_file() and MODEL.read_bytes().startswith(b"Raspberry Pi")


def open_pins() -> "Factory":
    """Opens the GPIO header with lgpio. Left to choose, gpiozero would fall back on backends that do not work."""
    if not is_a_pi():
        raise DeviceError("There is no GPIO header, since this is not a Raspberry Pi.")
    try:
        from gpiozero.pins.lgpio import LGPIOFactory  # importing lgpio makes a FIFO in the working folder

        return LGPIOFactory(chip=_find_header_chip())
    except DeviceError:
        raise
    except ImportError:
        raise DeviceError("The lgpio library is not installed.") from None
    except Exception as error:  # lgpio's own error derives from nothing narrower
        raise DeviceError(f"The GPIO header cannot be opened: {error}.") from None


def _find_header_chip() -> int:
    """Finds the header's chip by its label, since a Pi 5's number has been 4, 0 and 15 as kernels changed."""
    import lgpio

    trouble = "no GPIO chip is labelled as the header's"
    for number in sorted(int(node.name.removeprefix("gpiochip")) for node in Path("/dev").glob("gpiochip[0-9]*")):
        try:
            handle = lgpio.gpiochip_open(number)
        except lgpio.error:  # another chip may be the header, and open
            trouble = f"this user may not use /dev/gpiochip{number}. Add it to the group gpio"
            continue
        *_, label = lgpio.gpio_get_chip_info(handle)
        lgpio.gpiochip_close(handle)
        if label.startswith(HEADER_LABEL):
            return number
    raise DeviceError(f"The GPIO header cannot be opened: {trouble}.")
