"""A Pi for the doctor to look at: real drivers on fake wires, and a folder for its /proc, /sys and /dev."""

from contextlib import contextmanager

from msgspec.structs import replace

from companion.cli.assembly import Drivers, describe_wiring
from companion.cli.doctor import open_rig
from companion.cli.settings import Settings
from hardware.doctor import Doctor
from hardware.doctor.machine import Machine
from tests.hardware.rpicam import NONE, Rpicam
from tests.hardware.wires import Glass, eventually, mock_pins


class Bench:
    def __init__(self, folder):
        self.root, self.pins, self.glass = folder / "root", mock_pins(), Glass()
        self.rpicam = Rpicam(folder / "bin", NONE)
        self.answers = {"vcgencmd": "throttled=0x0", "timedatectl": "yes"}
        self.settings = Settings()
        self.set("data", folder=str(folder))
        self.set("camera", source="none")
        self.set("page", host="127.0.0.1")
        self.write("proc/device-tree/model", b"Raspberry Pi Zero 2 W Rev 1.0\0")
        self.write("dev/i2c-1", b"")
        self.write("sys/bus/i2c/devices/i2c-1/of_node/clock-frequency", bytes.fromhex("00061a80"))

    def set(self, section, **values):
        self.settings = replace(self.settings, **{section: replace(getattr(self.settings, section), **values)})

    def write(self, name, data):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_bytes(data)

    @property
    def machine(self):
        return Machine(self.root, lambda program, *_: self.answers.get(program))

    @property
    def wires(self):
        return Drivers(lambda: self.pins, lambda: self.open_bus(1, self.settings.display.address))

    def open_bus(self, port, address):
        return self.glass.open_bus(address)

    @contextmanager
    def doctor(self):
        with open_rig(self.settings, self.wires) as self.rig:
            yield Doctor(self.rig, describe_wiring(self.settings), self.settings.data.path, self.machine, self.open_bus)

    def findings(self):
        with self.doctor() as doctor:
            return {finding.part: finding for finding in doctor.findings()}

    def press(self, button, rig=None):
        buttons, pin = (rig or self.rig).buttons, self.pins.pin(self.settings.buttons.pins[button])
        pin.drive_low()
        eventually(lambda: button in buttons.keypad.down)
        pin.drive_high()
        eventually(lambda: button not in buttons.keypad.down)
