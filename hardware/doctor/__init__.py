"""Checks the devices of an open rig: the running table's, or one opened for the purpose."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from gpiozero.pins.pi import PiBoardInfo
from msgspec import Struct

from companion.engine.errors import NotFound
from companion.engine.signals import Button
from hardware.doctor.machine import NOT_A_PI, Finding, Machine
from hardware.health import DeviceError
from hardware.oled import BUS_ERRORS, NO_ANSWER, NO_OPERATION, Bus, Chip, open_bus
from hardware.rig import Rig

OLED_ADDRESSES = (0x3C, 0x3D)
PI_4B_REVISION = 0xC03111
LEASE_SECONDS = 2.0
"""How long the buttons stay out of the match after each look at them, so that a phone that leaves gives them back."""
LEFT_OUT = "The settings say that there is none."


@dataclass(frozen=True)
class Wiring:
    """What the settings say is connected. None stands for a part that is left out."""

    buttons: Mapping[Button, int]
    buzzer: int | None
    display: tuple[int, int] | None
    """Its I2C bus and address."""
    camera: bool


class Contact(Struct, frozen=True):
    """One button, while the wiring is being tested."""

    button: Button
    gpio: int
    pin: int
    """Its position on the header."""
    presses: int
    """Since the table started."""
    down: bool


class Doctor:
    def __init__(
        self, rig: Rig, wiring: Wiring, folder: Path, machine: Machine, open_bus: Callable[[int, int], Bus] = open_bus
    ) -> None:
        self._rig, self._wiring, self._folder, self._machine, self._open_bus = rig, wiring, folder, machine, open_bus

    def findings(self, phone_time: float | None = None) -> list[Finding]:
        machine, display = self._machine, self._wiring.display
        i2c = machine.i2c(display[0]) if display else Finding("I2C", "skipped", "Only the display needs it.")
        return [
            *(self._camera(), i2c, self._display(i2c), self._gpio(), self._buttons(), self._buzzer()),
            *(machine.disk(self._folder), machine.clock(phone_time), machine.power()),
        ]

    def watch_buttons(self) -> list[Contact]:
        """Returns each button's state, and keeps presses out of the match for a moment afterwards."""
        if not (buttons := self._rig.buttons):
            raise NotFound("This table has no working buttons to test.")
        self._rig.borrow_buttons(LEASE_SECONDS)
        counts, down = buttons.keypad.counts, buttons.keypad.down
        return [
            Contact(button, gpio, header_position(gpio), counts[button], button in down)
            for button, gpio in self._wiring.buttons.items()
        ]

    def sound_buzzer(self) -> None:
        if not self._rig.buzzer:
            raise NotFound("This table has no working buzzer to test.")
        self._rig.sound("won")

    def set_chip(self, chip: Chip) -> None:
        if not self._rig.display:
            raise NotFound("This table has no OLED.")
        self._rig.display.set_chip(chip)

    def _camera(self) -> Finding:
        if not self._wiring.camera:
            return Finding("Camera", "skipped", LEFT_OUT)
        if trouble := self._rig.health.troubles.get("camera"):
            if not self._machine.is_a_pi:
                return Finding("Camera", "note", trouble, "Plug in a webcam, or play by tapping the page.")
            remedy = (
                "A ribbon can go in the wrong way round: its contacts must face the socket's, under a closed latch. "
                'To play without a camera, set `source = "none"` under [camera].'
            )
            return Finding("Camera", "fault", trouble, remedy)
        if name := self._rig.camera_name:
            return Finding("Camera", "ok", f"Frames are coming from {name}.")
        return Finding("Camera", "note", "It has sent no frame yet.", "It takes a few seconds to settle. Check again.")

    def _display(self, i2c: Finding) -> Finding:
        if not self._wiring.display:
            return Finding("Display", "skipped", LEFT_OUT)
        bus, address = self._wiring.display
        if not (trouble := self._rig.health.troubles.get("display")):
            chip = f", and is driven as an {self._rig.display.chip.upper()}" if self._rig.display else ""
            remedy = (
                "If it is dark or speckled, it has the other chip. Choose that on the Doctor page, "
                "or open the menu and press SPECIAL five times."
            )
            return Finding("Display", "ok", f"The OLED answers at 0x{address:02X}{chip}.", remedy)
        if i2c.verdict in ("skipped", "fault"):
            return Finding("Display", "skipped", "It needs I2C.")
        if trouble != NO_ANSWER:
            return Finding("Display", "fault", trouble, "Try `sudo companion doctor`.")
        for other in OLED_ADDRESSES:
            if other != address and self._answers(bus, other):
                found = f"Nothing answers at 0x{address:02X}, but something does at 0x{other:02X}."
                return Finding("Display", "fault", found, f"Set `address = 0x{other:02X}` under [display].")
        remedy = (
            "Check its wires: VCC to pin 1, SDA to pin 3, SCL to pin 5, GND to pin 9. Panels differ in their order."
        )
        return Finding("Display", "fault", f"Nothing answers at 0x{address:02X}.", remedy)

    def _answers(self, port: int, address: int) -> bool:
        with suppress(DeviceError, *BUS_ERRORS):
            bus = self._open_bus(port, address)
            try:
                bus.command(NO_OPERATION)
            finally:
                bus.cleanup()
            return True
        return False

    def _gpio(self) -> Finding:
        wiring, rig = self._wiring, self._rig
        if not wiring.buttons and wiring.buzzer is None:
            return Finding("GPIO", "skipped", "Only the buttons and the buzzer need it.")
        if rig.buttons if wiring.buttons else rig.buzzer:
            return Finding("GPIO", "ok", "The header is open.")
        if not self._machine.is_a_pi:
            return Finding("GPIO", "skipped", NOT_A_PI)
        trouble = rig.health.troubles.get("buttons" if wiring.buttons else "buzzer", "The header is not open.")
        remedy = (
            "A busy pin belongs to another program, or to an overlay in /boot/firmware/config.txt: stop that, "
            "or choose another pin in the settings. For anything else, run `./run install` again."
        )
        return Finding("GPIO", "fault", trouble, remedy)

    def _buttons(self) -> Finding:
        pins, buttons = self._wiring.buttons, self._rig.buttons
        if not pins:
            return Finding("Buttons", "skipped", "The settings say that there are none.")
        if not buttons:
            return Finding("Buttons", "skipped", "They need GPIO.")
        keypad = buttons.keypad
        if down := [f"{button} (pin {header_position(pin)})" for button, pin in pins.items() if button in keypad.down]:
            remedy = "If no finger is there, its two wires are on legs that are always joined. Use opposite corners."
            return Finding("Buttons", "fault" if keypad.stuck else "note", f"Held down: {', '.join(down)}.", remedy)
        return Finding("Buttons", "ok", f"All {len(pins)} are up. Only pressing each shows that its wires are sound.")

    def _buzzer(self) -> Finding:
        if (pin := self._wiring.buzzer) is None:
            return Finding("Buzzer", "skipped", LEFT_OUT)
        if not self._rig.buzzer:
            return Finding("Buzzer", "skipped", "It needs GPIO.")
        if trouble := self._rig.health.troubles.get("buzzer"):
            return Finding("Buzzer", "fault", trouble, "Choose another `pin` under [buzzer].")
        remedy = (
            f"If it is silent, check that + goes to pin {header_position(pin)} and − to ground. "
            'If it only clicks or rasps, try the other `kind` under [buzzer]: "passive" or "active".'
        )
        return Finding("Buzzer", "ok", f"GPIO {pin} can be driven. Only an ear can tell that it sounds.", remedy)


def header_names() -> dict[int, str]:
    """What each position carries, such as "GPIO17", "GND" or "3V3"."""
    header = PiBoardInfo.from_revision(PI_4B_REVISION).headers["J8"]
    return {position: pin.name for position, pin in header.pins.items()}


def header_position(gpio: int) -> int:
    return next(position for position, name in header_names().items() if name == f"GPIO{gpio}")
