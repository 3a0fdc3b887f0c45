"""The composition root: builds the parts and joins them.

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

from companion.cli.settings import Settings, read_without_passwords
from companion.engine.signals import Button, Press, Tick
from companion.panel import Panel, notices
from companion.panel.notices import Hotspot, Invitation
from companion.store import CASES
from companion.store.pictures import PICTURES
from companion.store.recovery import open_store
from companion.store.referees import REPLACEMENT
from companion.table import Table
from hardware.health import Device, DeviceError
from hardware.host import (
    HOTSPOT_ADDRESS,
    THRIFTY_BLOCK_BYTES,
    Systemd,
    address_for_phones,
    is_a_pi,
    open_pins,
    power_off,
    tune_malloc,
)
from hardware.keypad import DoublePress
from hardware.oled import Bus, Display, DisplayConfig, open_bus
from hardware.oled.drawing import as_png
from hardware.rig import Rig

if TYPE_CHECKING:
    from flask import Blueprint
    from gpiozero import Factory

    from hardware.doctor import Doctor, Wiring
    from web.demo import Recording

log = logging.getLogger(__name__)

TICK_SECONDS = 0.25
SWITCH_SECONDS = 0.0002
FULL_COLLECTION_THRESHOLD = 100
"""Ten times Python's own. A search sets off most collections, and a full one takes as long as the search."""
POLL_SECONDS = 2.0
"""How often it looks for what comes late or may change: the GPIO header, the Pi's address and the join code."""
MIN_OBSTRUCTION_GAP_SECONDS = 30.0
"""The least time between two messages on what hides the board, since each covers the prompt for a moment."""
FIRST_SCREEN_SECONDS = 0.5
"""How long the rest waits for the OLED, so as not to compete with it for the processor."""


class _Closable(Protocol):
    def close(self) -> None: ...


Part = TypeVar("Part", bound=_Closable)


@dataclass(frozen=True)
class Drivers:
    """The functions that open the Pi's pins and bus, and switch it off. Tests replace them."""

    open_pins: Callable[[], Factory]
    open_bus: Callable[[], Bus]
    power_off: Callable[[], None] | None = None

    @classmethod
    def of(cls, settings: Settings) -> Drivers:
        bus = partial(open_bus, settings.display.bus, settings.display.address)
        return cls(open_pins, bus, power_off if is_a_pi() else None)


def display_config(settings: Settings) -> DisplayConfig | None:
    display = settings.display
    if display.driver == "none":
        return None
    folder = settings.data.path
    return DisplayConfig(display.driver, display.upside_down, display.dim_seconds, display.blank_seconds, folder)


def build_doctor(settings: Settings, rig: Rig) -> Doctor:
    from hardware.doctor import Doctor
    from hardware.doctor.machine import Machine

    return Doctor(rig, describe_wiring(settings), settings.data.path, Machine())


def describe_wiring(settings: Settings) -> Wiring:
    from hardware.doctor import Wiring

    buzzer, display = settings.buzzer, settings.display
    return Wiring(
        buttons=settings.buttons.pins,
        buzzer=None if buzzer.kind == "none" else buzzer.pin,
        display=None if display.driver == "none" else (display.bus, display.address),
        camera=settings.camera.source != "none",
    )


class Assembly:
    """A whole table. Entering it starts every part, `run` keeps it going, and leaving it stops them in reverse."""

    def __init__(
        self,
        settings: Settings,
        drivers: Drivers,
        *,
        code: str | None = None,
        settings_file: Path | None = None,
        clock: Callable[[], float] = time.monotonic,
        recording: Recording | None = None,
    ) -> None:
        self._settings, self._drivers, self._clock = settings, drivers, clock
        self._code, self._settings_file, self._recording = code, settings_file, recording
        self._parts = ExitStack()
        self.rig = Rig(clock)
        self._lost: list[Device] = []
        self._stuck: frozenset[Button] = frozenset()
        self._picture_trouble: str | None = None
        self._obstruction: str | None = None
        self._obstruction_due = 0.0
        self._host: str | None = None
        self._header: Factory | None = None

    def __enter__(self) -> Self:
        tune_malloc(THRIFTY_BLOCK_BYTES)
        try:
            self._show_first_screen()
            self._open_buttons()
            self._start_worker()
            self._open_camera()
            self._serve_page()
            self._tune_interpreter()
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
        """Runs the main loop until `stop` is set. It takes the table's lock, so the watchdog notices a jam."""
        systemd.ready()
        serial, tick_due, poll_due, failing = -1, 0.0, 0.0, False
        while not stop.is_set():
            serial = self.table.wait(serial, max(0, tick_due - time.monotonic())).serial
            try:
                if time.monotonic() >= poll_due:
                    poll_due = time.monotonic() + POLL_SECONDS
                    self._open_buttons()
                    self._update_address()
                if time.monotonic() >= tick_due:
                    tick_due = time.monotonic() + TICK_SECONDS
                    self._follow_replacement()
                    self._check_devices()
                    self._report_obstruction()
                    self.table.on_signal(Tick(self._clock()))
                self.panel.refresh()
                if live := self.table.snapshot.live:  # an UNDO may have left a hand's move to be read again
                    self.table.tell(live.id, Tick(self._clock()))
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
        if oled := display_config(self._settings):
            self.rig.display = self._keep(Display(self._drivers.open_bus, oled, self.rig.health, self._clock))
        self.panel = Panel(self.table, self.rig, self._drivers.power_off, self._settings.buttons.layout == "six")
        if store.notice:
            self.panel.announce(notices.notice(store.notice))
        if self.rig.display:
            self.rig.display.drawn.wait(FIRST_SCREEN_SECONDS)

    def _open_buttons(self) -> None:
        """Opens the buttons and the buzzer. It is retried, as the header gets its permissions late at boot."""
        pins, buzzer, rig = self._settings.buttons.pins, self._settings.buzzer, self.rig
        if not pins and buzzer.kind == "none":
            return
        try:
            factory = self._header = self._header or self._keep(self._drivers.open_pins())
            from hardware.buttons import Buttons
            from hardware.buzzer import Buzzer

            if buzzer.kind != "none" and not rig.buzzer:
                rig.buzzer = self._keep(Buzzer(buzzer.pin, factory, rig.health, buzzer.kind == "passive"))
            if pins and not rig.buttons:
                rig.buttons = self._keep(
                    Buttons(pins, factory, self._pressed, self._on_double_press, self._clock, self.table.anticipate)
                )
        except DeviceError as error:
            rig.health.report("buttons" if pins else "buzzer", str(error))

    def _start_worker(self) -> None:
        from companion.jobs import Worker
        from companion.library.analyses import Reviewer
        from companion.listeners.opponent import Opponent
        from companion.store.pictures import Pictures

        data, worker = self._settings.data, self._keep(Worker())
        self._pictures = Pictures(data.path / PICTURES, data.pictures_bytes)
        self._reviewer = self._keep(Reviewer(self.table.store, worker))
        self._keep(Opponent(self.table, worker))

    def _open_camera(self) -> None:
        import cv2

        from calibration.live import LiveCamera
        from companion.cli.camera_pipeline import CameraPipeline
        from companion.cli.camera_selector import CameraSelector
        from companion.listeners.picture_recorder import PictureRecorder
        from hardware.cameras.vision_loop import VisionLoop

        cv2.setNumThreads(1)  # the other cores are for the buttons, the page and the review
        data, documents, rig = self._settings.data, self.table.store.documents, self.rig
        self._replacement = documents.get(*REPLACEMENT)
        self._camera = LiveCamera(documents, data.path / CASES)
        self._selector = None
        if self._settings.camera.source != "none":
            self._selector = self._keep(CameraSelector(self._settings.camera, documents, rig.health))
            rig.feed = self._selector.feed
        recorder = PictureRecorder(self._pictures, documents) if data.pictures_bytes else None
        self.pipeline = CameraPipeline(self._camera, self.table, recorder, rig.feed.refocus if rig.feed else None)
        if rig.feed:
            self._keep(VisionLoop(rig.feed, self.pipeline, rig.health, self._clock))

    def _serve_page(self) -> None:
        from web.access import Access
        from web.app import create_app
        from web.certificate import CERTIFICATE, Certificate
        from web.server import Server

        page = self._settings.page
        self.access = Access(self.table.store.documents, self._code)
        self._certificate = Certificate(self._settings.data.path / CERTIFICATE)
        self.app = create_app(self.table, self.access, self._blueprints())
        tls = self._certificate.context if self._selector else None
        self.server = self._keep(Server(self.app, page.host, page.port, tls))
        self.server.start()
        self._update_address()

    def _blueprints(self) -> list[Blueprint]:
        from web import backup, camera, demo, doctor, library, panel, watching
        from web.app import game_blueprints

        return [
            *game_blueprints(self.table),
            watching.blueprint(self.table, self._camera),
            library.blueprint(self.table, self._reviewer, self._pictures),
            camera.blueprint(self._camera, self.table, self._selector, self._certificate),
            panel.blueprint(self.panel, self._on_page_press, as_png),
            *([demo.blueprint(self._recording, self.table, self._camera)] if self._recording else []),
            backup.blueprint(self.table, partial(read_without_passwords, self._settings_file)),
            doctor.blueprint(build_doctor(self._settings, self.rig)),
        ]

    def _tune_interpreter(self) -> None:
        """Shortens a press's wait for the interpreter, which it gives up at each SQL statement."""
        self._parts.callback(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(SWITCH_SECONDS)
        self._parts.callback(gc.unfreeze)
        gc.freeze()  # or each full collection would walk every module, and stop every thread meanwhile
        self._parts.callback(gc.set_threshold, *gc.get_threshold())
        gc.set_threshold(*gc.get_threshold()[:2], FULL_COLLECTION_THRESHOLD)

    def _pressed(self, press: Press) -> None:
        was_blank = self.rig.wake()
        if self.rig.buttons_borrowed:
            self.panel.toast(notices.being_tested(press.button), cue="taken")
        elif not was_blank:
            self.panel.press(press.button)

    def _on_page_press(self, button: Button) -> None:
        """Handles a press on the page's OLED, which never blanks, so no press is spent on waking it."""
        self.rig.wake()
        self.panel.press(button)

    def _on_double_press(self, presses: DoublePress) -> None:
        self.rig.wake()
        self.panel.toast(notices.two_at_once(presses.counted), cue="refused")

    def _follow_replacement(self) -> None:
        """Sets the camera up as a backup had it, once that backup has replaced everything."""
        before, self._replacement = self._replacement, self.table.store.documents.get(*REPLACEMENT)
        if self._replacement != before:
            self._camera.reload()
            if self._selector:
                self._selector.reload()

    def _check_devices(self) -> None:
        """Tells the players of a stuck button, a lost camera or pictures that stop. The doctor has the rest."""
        stuck, lost = self.rig.check_buttons(), self.rig.health.lost
        for button in stuck - self._stuck:
            self.panel.toast(notices.stuck(button), cue="refused")
        if "camera" in lost and "camera" not in self._lost:
            self.panel.toast(notices.CAMERA_LOST)
        if "camera" in self._lost and "camera" not in lost:
            self.panel.toast(notices.CAMERA_BACK)
        if (trouble := self._pictures.trouble) and trouble != self._picture_trouble:
            self.panel.toast(trouble)
        self._lost, self._stuck, self._picture_trouble = lost, stuck, trouble

    def _report_obstruction(self) -> None:
        """Says once, during a match, why the board has been hidden for long."""
        live = self.table.snapshot.live
        cause = self._camera.obstruction if live and not live.match.outline.winner else None
        if not cause:
            self._obstruction = None
        elif cause != self._obstruction and self._clock() >= self._obstruction_due:
            self._obstruction, self._obstruction_due = cause, self._clock() + MIN_OBSTRUCTION_GAP_SECONDS
            self.panel.toast(cause)

    def _update_address(self) -> None:
        from web.joining import ADDRESS_FOR_PHONES

        self._host = address_for_phones(self._settings.page.host)
        self.app.config[ADDRESS_FOR_PHONES] = self._host and f"{self._host}:{self.server.port}"
        self.panel.invitation = self._invitation(self._host) if self._host else None

    def _invitation(self, host: str) -> Invitation:
        own = self._settings.hotspot
        hotspot = Hotspot(own.name, own.password) if host == HOTSPOT_ADDRESS and own.password else None
        return Invitation(host, self.server.port, self.access.code, self.access.link(""), hotspot)
