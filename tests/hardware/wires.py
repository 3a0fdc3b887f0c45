"""Stand-ins within the tests' own process: the time, gpiozero's mock pins, and an OLED below luma and smbus2."""

import errno
import fcntl
import os
import tempfile
import time

import numpy as np
import smbus2.smbus2 as smbus
from gpiozero.pins.mock import MockFactory, MockPWMPin
from PIL import Image

from companion.cli.settings import Settings
from hardware.oled import open_bus

COMMANDS, PIXELS = 0x00, 0x40
TEN = Settings().buttons.pins
SIX = {button: pin for button, pin in TEN.items() if button.isdigit()}


def eventually(condition, seconds=60.0):
    """Waits for another thread, and gives what the condition came to. It asks ever less often, as asking costs CPU."""
    began = time.monotonic()
    while not (value := condition()):
        waited = time.monotonic() - began
        assert waited < seconds, "It never happened."
        time.sleep(min(0.002 + waited / 10, 0.05))
    return value


class Clock:
    """It moves only when it is told to."""

    def __init__(self):
        self.seconds = 1000.0

    def __call__(self):
        return self.seconds


def mock_pins():
    """For tests that move the clock between edges, and so need each edge at once. The others use SimulatedPi."""
    factory = MockFactory(pin_class=MockPWMPin)
    factory.ticks_diff = lambda later, earlier: 0  # or a stall in real time would date an edge back on the test's clock
    return factory


class Glass:
    """An OLED at the far end of a bus. It obeys its chip's data sheet, ignores other commands, and keeps its memory."""

    WITH_ONE_ARGUMENT = frozenset({0x81, 0x8D, 0xA8, 0xD3, 0xD5, 0xD9, 0xDA, 0xDB})

    def __init__(self, chip="ssd1306", address=0x3C):
        self.chip, self.address = chip, address
        self.plugged = True
        self.bytes_sent = 0
        self.frame_times = []
        """The `time.monotonic()` at which each whole frame arrived."""
        self._power_up()

    def open_bus(self, address=0x3C):
        """The product's own bus, as luma and smbus2 make it, with this OLED behind their ioctls."""
        with tempfile.NamedTemporaryFile() as node:
            _adapters[os.fstat(node.fileno()).st_ino] = _Adapter(self)
            return open_bus(node.name, address)

    def receive(self, address, message):
        """Takes one I2C write, whose first byte says whether commands or pixels follow."""
        if not self.plugged or address != self.address:
            raise OSError(errno.EREMOTEIO, "Remote I/O error")
        {COMMANDS: self._obey, PIXELS: self._store}[message[0]](list(message[1:]))

    def unplug(self):
        self.plugged = False
        self._power_up()

    def picture(self):
        """What an eye would see."""
        memory = self._shown[:, 2:130] if self.chip == "sh1106" else self._shown[:, :128]
        bits = np.unpackbits(memory[:, np.newaxis], axis=1, bitorder="little").reshape(64, 128)
        return Image.fromarray((bits * 255 * (self.lit and self._pumping)).astype(np.uint8)).convert("1")

    def _obey(self, codes):
        codes = iter(codes)
        for code in codes:
            argument = next(codes) if code in self.WITH_ONE_ARGUMENT else None
            if code == 0x81:
                self.contrast = argument
            elif code == 0x8D:
                self._pumping = argument == 0x14
            elif code in (0xAE, 0xAF):
                self.lit = code == 0xAF
            elif self.chip == "ssd1306":
                self._address_ssd1306(code, codes)
            else:
                self._address_sh1106(code)

    def _store(self, data):
        self.bytes_sent += len(data)
        for start in range(0, len(data), 128):
            row = data[start : start + 128][: max(0, 132 - self._column)]
            self._memory[self._page, self._column : self._column + len(row)] = row
            if self._page == 7:  # only whole frames are seen, so that a test never reads half of each of two
                self._shown = self._memory.copy()
                self.frame_times.append(time.monotonic())
            if self.chip == "ssd1306":  # it moves on by itself, and wraps round after the last page
                self._page = (self._page + 1) % 8

    def _address_ssd1306(self, code, codes):
        if code == 0x20:
            assert next(codes) & 0b11 == 0, "Only horizontal addressing is understood."  # the chip reads two bits
        elif code == 0x21:
            self._column, _ = next(codes), next(codes)
        elif code == 0x22:
            self._page, _ = next(codes), next(codes)

    def _address_sh1106(self, code):
        if code < 0x10:
            self._column = self._column & 0xF0 | code
        elif code < 0x20:
            self._column = self._column & 0x0F | (code & 0x0F) << 4
        elif 0xB0 <= code < 0xB8:
            self._page = code - 0xB0

    def _power_up(self):
        self.lit = self._pumping = False
        self.contrast = 0x7F
        self._memory, self._shown = np.zeros((2, 8, 132), np.uint8)
        self._page = self._column = 0


class _Adapter:
    """What Linux keeps for one open /dev/i2c-N."""

    def __init__(self, glass):
        self._glass, self._address = glass, None

    def ioctl(self, request, argument):
        if request == smbus.I2C_SLAVE:
            self._address = argument
        elif request == smbus.I2C_SMBUS:
            count, *block = argument.data.contents.block
            self._glass.receive(self._address, bytes([argument.command, *block[:count]]))
        elif request == smbus.I2C_RDWR:
            for message in argument.msgs[: argument.nmsgs]:
                self._glass.receive(message.addr, bytes(message))


def _ioctl(descriptor, request, argument):
    adapter = _adapters.get(os.fstat(descriptor).st_ino)
    return adapter.ioctl(request, argument) if adapter else fcntl.ioctl(descriptor, request, argument)


_adapters = {}
"""By the inode of the file that stands for the device."""
smbus.ioctl = _ioctl
