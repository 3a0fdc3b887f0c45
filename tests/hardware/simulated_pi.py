"""A Pi's GPIO chips and I2C bus, for another process to use through the real lgpio, gpiozero, smbus2 and luma.

    with SimulatedPi() as pi, Program("serve", environment=pi.environment):
        pi.press("OK")
        pi.shows("Speed 6")

simulated_pi.c, preloaded into that process, forwards its system calls here. The layouts are those of linux/gpio.h.
"""

import errno
import os
import selectors
import shutil
import socket
import struct
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import pytest

from tests import PROJECT
from tests.hardware.eyes import read_screen
from tests.hardware.wires import TEN, Glass, eventually

CHIP_INFO, LINE_INFO, REQUEST_LINE, GET_VALUES, SET_VALUES = 0x01, 0x05, 0x07, 0x0E, 0x0F
USED, INPUT, OUTPUT, EDGES, PULL_UP = 0x01, 0x04, 0x08, 0x30, 0x100
LINES_PER_CHIP = 54

needs_lgpio = pytest.mark.skipif(not (find_spec("lgpio") and shutil.which("cc")), reason="needs lgpio and a C compiler")


@dataclass(frozen=True)
class Model:
    name: str
    revision: int
    chips: dict[int, str]
    """Each chip's label, by its number."""
    header: int
    """The number of the chip that the buttons are wired to."""


ZERO_2 = Model("Raspberry Pi Zero 2 W Rev 1.0", 0x902120, {0: "pinctrl-bcm2835"}, header=0)
PI_4 = Model("Raspberry Pi 4 Model B Rev 1.1", 0xC03111, {0: "pinctrl-bcm2711", 1: "raspberrypi-exp-gpio"}, header=0)


def pi_5(header, others):
    chips = {number: f"gpio-brcmstb@107d5{number:02}500" for number in others} | {header: "pinctrl-rp1"}
    return Model("Raspberry Pi 5 Model B Rev 1.0", 0xC04170, chips, header)


@dataclass
class Line:
    grounded: bool = False
    """Whether its button is down."""
    busy: bool = False
    """Whether a kernel driver holds it."""
    flags: int = INPUT
    holder: socket.socket | None = None
    writes: list[tuple[float, int]] = field(default_factory=list)
    """Each level written to it, with its `time.monotonic()`."""

    @property
    def level(self):
        if self.flags & OUTPUT:
            return self.writes[-1][1] if self.writes else 0
        return int(bool(self.flags & PULL_UP) and not self.grounded)

    @property
    def watched(self):
        return bool(self.flags & EDGES)


class SimulatedPi(ExitStack):
    """Runs from when it is entered. `lines` is the header by GPIO number, and `glass` the OLED on bus 1."""

    def __init__(self, model=ZERO_2, glass=None, pins=TEN):
        super().__init__()
        self.model, self.glass, self._pins = model, glass or Glass(), pins
        self._chips = {number: [Line() for _ in range(LINES_PER_CHIP)] for number in model.chips}
        self.lines = self._chips[model.header]

    def __enter__(self):
        self.root = Path(self.enter_context(tempfile.TemporaryDirectory()))  # a socket's path must be short
        self._write("proc/device-tree/model", f"{self.model.name}\0".encode())
        self._write("proc/device-tree/system/linux,revision", self.model.revision.to_bytes(4))
        (self.root / "proc/meminfo").symlink_to("/proc/meminfo")
        # On a Pi the menu offers to shut down, which must never reach this computer's own systemctl.
        self._write("bin/systemctl", f'#!/bin/sh\necho "$@" >> {self.root}/systemctl.log\n'.encode()).chmod(0o755)
        source, library = Path(__file__).with_suffix(".c"), self.root / "simulated_pi.so"
        subprocess.run(["cc", "-shared", "-fPIC", "-Wall", "-o", library, source, "-ldl"], check=True)
        self.environment = {
            "LD_PRELOAD": str(library),
            "SIMULATED_PI": str(self.root),
            "LG_WD": str(self.root),  # lgpio makes a FIFO here, and changes the working directory to it
            "PATH": f"{self.root / 'bin'}{os.pathsep}{os.environ['PATH']}",
        }
        self._selector = self.enter_context(selectors.DefaultSelector())
        (self.root / "dev").mkdir()
        for number in self._chips:
            self._add_device(f"gpiochip{number}", partial(self._chip_ioctl, number))
        self._add_device("i2c-1", self._i2c_ioctl)
        stop = threading.Event()
        kernel = threading.Thread(target=self._serve, args=(stop,), daemon=True)
        kernel.start()
        self.callback(kernel.join)
        self.callback(stop.set)
        return self

    def start_python(self, script):
        """Runs a script on this Pi, with pipes for its text."""
        environment = os.environ | self.environment | {"PYTHONPATH": str(PROJECT)}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        process = self.enter_context(subprocess.Popen([sys.executable, "-uc", script], env=environment, **pipes))
        self.callback(process.kill)
        return process

    def set_free_memory(self, megabytes):
        """From now on the kernel says that this much is available, in place of what this computer has."""
        sizes = dict.fromkeys(("Buffers", "Cached", "Shmem", "Active", "Inactive"), 0)
        sizes |= {"MemTotal": 2**19} | dict.fromkeys(("MemFree", "MemAvailable"), max(1, round(megabytes * 2**10)))
        text = "".join(f"{name}: {kilobytes} kB\n" for name, kilobytes in sizes.items())
        self._write("proc/meminfo.new", text.encode()).replace(self.root / "proc/meminfo")

    def set_button(self, button, down):
        """Sends one edge, once the process is listening for it."""
        gpio = self._pins[button]
        line = self.lines[gpio]
        eventually(lambda: line.watched)
        line.grounded = down
        line.holder.send(struct.pack("QIIII24x", time.monotonic_ns(), 2 if down else 1, gpio, 0, 0))

    def press(self, *buttons, seconds=0.06):
        """Holds each button down for this long, and waits as long again before the next."""
        for button in buttons:
            for down in (True, False):
                self.set_button(button, down)
                time.sleep(seconds)

    def rows(self):
        return read_screen(self.glass.picture())

    def shows(self, *phrases):
        """Waits until the OLED's pixels spell all of these."""
        try:
            eventually(lambda: all(phrase in " ".join(self.rows()) for phrase in phrases))
        except AssertionError:
            raise AssertionError(f"The OLED shows {self.rows()}, not {phrases}.") from None

    def _write(self, name, data):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        return path

    def _add_device(self, name, ioctl):
        node = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        node.bind(str(self.root / "dev" / name))
        node.listen()
        self._selector.register(node, selectors.EVENT_READ, lambda: self._add_descriptor(node.accept()[0], ioctl))

    def _add_descriptor(self, descriptor, ioctl):
        self._selector.register(descriptor, selectors.EVENT_READ, partial(self._answer, descriptor, ioctl))

    def _serve(self, stop):
        while not stop.is_set():
            for key, _ in self._selector.select(0.05):
                key.data()
        for key in self._selector.get_map().values():
            key.fileobj.close()

    def _answer(self, descriptor, ioctl):
        """Answers one ioctl. `ioctl` fills in its argument, and may return a new descriptor for the process."""
        packet = b""
        with suppress(ConnectionResetError):
            packet, reply_to, *_ = socket.recv_fds(descriptor, 8192, 1)
        if not packet:
            self._release(descriptor)
            return
        argument, failure, opened = bytearray(packet[4:]), 0, None
        try:
            opened = ioctl(struct.unpack_from("I", packet)[0] & 0xFF, argument)
        except OSError as error:
            failure = error.errno
        with socket.socket(fileno=reply_to[0]) as reply, suppress(BrokenPipeError):
            socket.send_fds(reply, [struct.pack("I", failure), argument], [opened.fileno()] if opened else [])
        if opened:
            opened.close()

    def _release(self, descriptor):
        for line in self.lines:
            if line.holder is descriptor:
                line.holder, line.flags = None, line.flags & ~(USED | EDGES)
        self._selector.unregister(descriptor)
        descriptor.close()

    def _chip_ioctl(self, chip, request, argument):
        if request == CHIP_INFO:
            name, label = f"gpiochip{chip}", self.model.chips[chip]
            struct.pack_into("32s32sI", argument, 0, name.encode(), label.encode(), LINES_PER_CHIP)
        elif request == LINE_INFO:
            struct.pack_into("Q", argument, 72, self._chips[chip][struct.unpack_from("I", argument, 64)[0]].flags)
        elif request == REQUEST_LINE:
            line = self._chips[chip][struct.unpack_from("I", argument)[0]]
            if line.busy:
                raise OSError(errno.EBUSY, "busy")
            line.holder, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
            line.flags = struct.unpack_from("Q", argument, 288)[0] | USED
            self._add_descriptor(line.holder, partial(self._line_ioctl, line))
            return theirs
        return None

    def _line_ioctl(self, line, request, argument):
        if request == GET_VALUES:
            argument[0] = line.level
        elif request == SET_VALUES:
            if not line.flags & OUTPUT:
                raise OSError(errno.EPERM, "not an output")
            line.writes.append((time.monotonic(), argument[0] & 1))

    def _i2c_ioctl(self, _, argument):
        self.glass.receive(argument[0], bytes(argument[1:]))
