"""The one place where the parts are built and joined, in the order that a waiting player would want them.

The first screen comes first, then the buttons, and only then Flask and OpenCV. So most imports are in the methods.
"""

from __future__ import annotations

import gc
import logging
import sys
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, Self, TypeVar

from companion.cli.settings import Settings
from companion.panel import remarks
from companion.panel.joining import Hotspot, Invitation
from companion.panel.panel import Panel
from companion.signals import Button, Press, Tick
from companion.store.folder import CASES, PICTURES, open_store
from companion.table import Table
from hardware.health import Device, DeviceError
from hardware.keypad import Slip
from hardware.network import HOTSPOT_ADDRESS, address_for_phones
from hardware.oled.device import Bus, open_bus
from hardware.oled.display import Display, Fitting
from hardware.oled.drawing import as_png
from hardware.pins import is_a_pi, open_pins
from hardware.rig import Rig
from hardware.service import Systemd, power_off, tune_malloc

if TYPE_CHECKING:
    from flask import Blueprint
    from gpiozero import Factory

    from web.panel import Recording

log = logging.getLogger(__name__)

TICK_SECONDS = 0.25
SWITCH_SECONDS = 0.001
ROUND_SECONDS = 2.0
"""How often it looks for what comes late or may change: the GPIO header, the Pi's address and the join code."""
MIN_OBSTRUCTION_GAP_SECONDS = 30.0
"""Between two remarks on what hides the board, since each covers the prompt for a moment."""
FIRST_SCREEN_SECONDS = 0.5
"""How long the rest waits for the OLED, so as not to compete with it for the processor."""


class _Closable(Protocol):
    def close(self) -> None: ...


Part = TypeVar("Part", bound=_Closable)


@dataclass(frozen=True)
class Wires:
    """Where the program ends and the machine begins."""

    open_pins: Callable[[], Factory]
    open_bus: Callable[[], Bus]
    power_off: Callable[[], None] | None = None

    @classmethod
    def of(cls, settings: Settings) -> Wires:
        bus = partial(open_bus, settings.display.bus, settings.display.address)
        return cls(open_pins, bus, power_off if is_a_pi() else None)


def fitting(settings: Settings) -> Fitting | None:
    display = settings.display
    if display.driver == "none":
        return None
    return Fitting(display.driver, display.upside_down, display.dim_seconds, display.blank_seconds)


class Assembly:
    """A whole table. Entering it starts every part, `run` keeps it going, and leaving it stops them in reverse."""

    def __init__(
        self,
        settings: Settings,
        wires: Wires,
        *,
        code: str | None = None,
        settings_file: Path | None = None,
        clock: Callable[[], float] = time.monotonic,
        recording: Recording | None = None,
    ) -> None:
        self._settings, self._wires, self._clock = settings, wires, clock
        self._code, self._settings_file, self._recording = code, settings_file, recording
        self._parts = ExitStack()
        self.rig = Rig(clock)
        self._lost: list[Device] = []
        self._stuck: frozenset[Button] = frozenset()
        self._obstruction: str | None = None
        self._obstruction_due = 0.0
        self._host: str | None = None
        self._header: Factory | None = None

    def __enter__(self) -> Self:
        tune_malloc()
        try:
            self._show_first_screen()
            self._wire_buttons()
            self._start_review()
            self._open_camera()
            self._serve_page()
            self._favour_presses()
        except BaseException:
            self._parts.close()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._parts.close()

    @property
    def link(self) -> str:
        """The address that joins the page at once."""
        return self._invitation(self._host or "localhost").url

    def run(self, stop: threading.Event, systemd: Systemd) -> None:
        """The main loop. It takes the table's lock, so the watchdog hears of a jam; it never waits for a device."""
        systemd.ready()
        serial, tick_due, round_due, failing = -1, 0.0, 0.0, False
        while not stop.is_set():
            serial = self.table.wait(serial, max(0, tick_due - time.monotonic())).serial
            try:
                if time.monotonic() >= round_due:
                    round_due = time.monotonic() + ROUND_SECONDS
                    self._wire_buttons()
                    self._mind_address()
                if time.monotonic() >= tick_due:
                    tick_due = time.monotonic() + TICK_SECONDS
                    self._mind_devices()
                    self._report_obstruction()
                    self.table.hear(Tick(self._clock()))
                self.panel.refresh()
                failing = False
            except Exception:
                if not failing:  # a restart would only meet the same match, while UNDO or a phone may get past it
                    log.exception("The table met a fault, and carries on.")
                failing = True
            systemd.alive()
        systemd.stopping()

    def _keep(self, part: Part) -> Part:
        self._parts.callback(part.close)
        return part

    def _show_first_screen(self) -> None:
        store = self._keep(open_store(self._settings.data.path))
        self.table = Table(store, self._clock)
        if oled := fitting(self._settings):
            self.rig.display = self._keep(Display(self._wires.open_bus, oled, self.rig.health, self._clock))
        self.panel = Panel(self.table, self.rig, self._wires.power_off, self._settings.buttons.layout == "six")
        if store.notice:
            self.panel.announce(remarks.notice(store.notice))
        if self.rig.display:
            self.rig.display.drawn.wait(FIRST_SCREEN_SECONDS)

    def _wire_buttons(self) -> None:
        """Tried again until it works: at boot, the header may not yet have been given its permissions."""
        pins, buzzer, rig = self._settings.buttons.pins, self._settings.buzzer, self.rig
        if not pins and buzzer.kind == "none":
            return
        try:
            factory = self._header = self._header or self._keep(self._wires.open_pins())
            from hardware.buttons import Buttons
            from hardware.buzzer import Buzzer

            if buzzer.kind != "none" and not rig.buzzer:
                rig.buzzer = self._keep(Buzzer(buzzer.pin, factory, rig.health, buzzer.kind == "passive"))
            if pins and not rig.buttons:
                rig.buttons = self._keep(Buttons(pins, factory, self._pressed, self._slipped, self._clock))
        except DeviceError as error:
            rig.health.report("buttons" if pins else "buzzer", str(error))

    def _start_review(self) -> None:
        from companion.review.reviewer import Reviewer
        from companion.review.worker import Worker
        from companion.solo import Opponent
        from companion.store.pictures import Pictures

        data, worker = self._settings.data, self._keep(Worker())
        self._pictures = Pictures(data.path / PICTURES, data.pictures_bytes)
        self._reviewer = self._keep(Reviewer(self.table.store, worker))
        self._keep(Opponent(self.table, worker)).start()

    def _open_camera(self) -> None:
        import cv2

        from calibration.live import LiveCamera
        from companion.cli.camera_selector import CameraSelector
        from companion.cli.live_pipeline import LivePipeline
        from companion.review.library.photographer import Photographer
        from hardware.cameras.vision_loop import VisionLoop

        cv2.setNumThreads(1)  # the other cores are for the buttons, the page and the review
        data, documents, rig = self._settings.data, self.table.store.documents, self.rig
        self._camera = LiveCamera(documents, data.path / CASES)
        self._selector = None
        if self._settings.camera.source != "none":
            self._selector = self._keep(CameraSelector(self._settings.camera, documents, rig.health))
            rig.feed = self._selector.feed
        photographer = Photographer(self._pictures) if data.pictures_bytes else None
        self.sight = LivePipeline(self._camera, self.table, photographer, rig.feed.refocus if rig.feed else None)
        if rig.feed:
            self._keep(VisionLoop(rig.feed, self.sight, rig.health, self._clock))

    def _serve_page(self) -> None:
        from web.access import Access
        from web.app import create_app
        from web.server import Server

        page = self._settings.page
        self.access = Access(self.table.store.documents, self._code)
        self.server = self._keep(Server(create_app(self.table, self.access, self._topics()), page.host, page.port))
        self.server.start()
        self._mind_address()

    def _topics(self) -> list[Blueprint]:
        from companion.cli.doctor.local import doctor_for
        from web import backup, camera, doctor, library, narrative, panel, teeny

        return [
            teeny.blueprint(),
            narrative.blueprint(self.table),
            library.blueprint(self.table, self._reviewer, self._pictures),
            camera.blueprint(self._camera, self.table, self._selector),
            panel.blueprint(self.panel, self._pressed_on_page, as_png, self._recording),
            backup.blueprint(self.table, self._settings_file),
            doctor.blueprint(doctor_for(self._settings, self.rig)),
        ]

    def _favour_presses(self) -> None:
        """Storing a press gives up the interpreter at each statement, and must not wait long to get it back."""
        self._parts.callback(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(SWITCH_SECONDS)
        self._parts.callback(gc.unfreeze)
        gc.freeze()  # or each full collection would walk every module, and stop every thread meanwhile

    def _pressed(self, press: Press) -> None:
        was_blank = self.rig.wake()
        if self.rig.buttons_borrowed:
            self.panel.remark(*remarks.being_tested(press.button), cue="taken")
        elif not was_blank:
            self.panel.press(press.button)

    def _pressed_on_page(self, button: Button) -> None:
        """The page's OLED never blanks, so no press there is spent on waking it."""
        self.rig.wake()
        self.panel.press(button)

    def _slipped(self, slip: Slip) -> None:
        self.rig.wake()
        self.panel.remark(*remarks.two_at_once(slip.counted), cue="refused")

    def _mind_devices(self) -> None:
        """The journal and the doctor have the whole story. The players are told only what changes their game."""
        stuck, lost = self.rig.mind_buttons(), self.rig.health.lost
        for button in stuck - self._stuck:
            self.panel.remark(*remarks.stuck(button), cue="refused")
        if "camera" in lost and "camera" not in self._lost:
            self.panel.remark(*remarks.CAMERA_LOST)
        if "camera" in self._lost and "camera" not in lost:
            self.panel.remark(*remarks.CAMERA_BACK)
        self._lost, self._stuck = lost, stuck

    def _report_obstruction(self) -> None:
        """Says once, during a match, why the board has been hidden for long."""
        sitting = self.table.snapshot.sitting
        cause = self._camera.obstruction if sitting and not sitting.match.outline.winner else None
        if not cause:
            self._obstruction = None
        elif cause != self._obstruction and self._clock() >= self._obstruction_due:
            self._obstruction, self._obstruction_due = cause, self._clock() + MIN_OBSTRUCTION_GAP_SECONDS
            self.panel.remark(cause)

    def _mind_address(self) -> None:
        self._host = address_for_phones(self._settings.page.host)
        self.panel.invitation = self._invitation(self._host) if self._host else None

    def _invitation(self, host: str) -> Invitation:
        own = self._settings.hotspot
        hotspot = Hotspot(own.name, own.password) if host == HOTSPOT_ADDRESS and own.password else None
        return Invitation(host, self.server.port, self.access.code, self.access.link(""), hotspot)
