"""A whole table in a box: the real assembly, with mock pins, a bus that ends in pixels, and a stand-in camera."""

import threading
import time
from contextlib import ExitStack
from itertools import product

from companion.cli.assembly import Assembly, Drivers
from companion.cli.settings import values
from companion.panel import VERDICT_SECONDS
from hardware.host import Systemd
from tests.companion.cli.program import Client
from tests.hardware.eyes import read_screen
from tests.hardware.wires import Glass, eventually, mock_pins


class Box(ExitStack, Client):
    """Entering it is power-on. It has a camera only if it is told to, and then needs `Rpicam.path` in PATH."""

    def __init__(self, folder, glass=None, **settings):
        super().__init__()
        settings.setdefault("camera", values.Camera("none"))
        self.settings = values.Settings(page=values.Page("127.0.0.1", 0), data=values.Data(str(folder)), **settings)
        self.glass, self.pins = glass or Glass(), mock_pins()
        self.skipped = 0.0
        """Seconds that the table's clock has been put forward."""
        self._stopped_at = None

    def __enter__(self):
        wires = Drivers(lambda: self.pins, self.glass.open_bus)
        self.callback(self.pins.reset)
        self.assembly = self.enter_context(Assembly(self.settings, wires, clock=self._clock))
        self.port, self.code = self.assembly.server.port, self.assembly.access.code
        stop = threading.Event()
        loop = threading.Thread(target=self.assembly.run, args=(stop, Systemd({})))
        loop.start()
        self.callback(loop.join)
        self.callback(stop.set)
        return self

    def pin(self, button):
        return self.pins.pin(self.settings.buttons.pins[button])

    def press(self, *buttons, seconds=0.03):
        """With the bounces of a cheap switch. The clock is put forward rather than waited for."""
        for button in buttons:
            self.press_together(button, seconds=seconds)

    def press_together(self, *buttons, seconds=0.03):
        self._stopped_at = time.monotonic()  # or a busy machine would stretch a bounce into a press
        for levels, pause in (("low high low", seconds), ("high low high", 0.1)):
            for level, button in product(levels.split(), buttons):
                getattr(self.pin(button), f"drive_{level}")()
            self.skipped += pause
        self._stopped_at = None

    def skip(self, seconds):
        self.skipped += seconds

    def hold(self, button):
        self.press(button, seconds=1)

    def rows(self):
        return read_screen(self.glass.picture())

    def shows(self, *phrases):
        """Waits until the OLED's pixels spell all of these."""
        try:
            eventually(lambda: self._spells(phrases))
        except AssertionError:
            raise AssertionError(f"The OLED shows {self.rows()}, not {phrases}.") from None

    def shows_after_a_verdict(self, *phrases):
        """Waits for a die's verdict, and puts the clock forward to the screen that follows it."""
        eventually(lambda: self.assembly.panel.screen.layout == "verdict" or self._spells(phrases))
        self.skip(VERDICT_SECONDS)
        self.shows(*phrases)

    def choose(self, label):
        """In an open menu."""
        for _ in range(20):
            rows = eventually(lambda: (rows := self.rows()) and any(row[0] == "→" for row in rows) and rows)
            found = f"→ {label}" in rows
            self.press("OK" if found else "NEXT")
            eventually(lambda rows=rows: self.rows() != rows)
            if found:
                return
        raise AssertionError(f"The menu has no {label!r}.")

    def _spells(self, phrases):
        shown = " ".join(self.rows())
        return all(phrase in shown for phrase in phrases)

    def _clock(self):
        return (self._stopped_at or time.monotonic()) + self.skipped
