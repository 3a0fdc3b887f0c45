"""Looks at the camera's newest frame, on a thread of its own, and less often while nothing is happening."""

import logging
import math
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Protocol

from hardware.cameras.camera import STOPPED, Frame
from hardware.cameras.feed import Feed
from hardware.health import Health

log = logging.getLogger(__name__)

LOST_SECONDS = 2.0
ALERT_SECONDS = 8.0
"""After a change to the board or the match, every frame is looked at for this long."""
IDLE_PAUSE_SECONDS = 0.25
"""The pause between frames while nothing happens. No hand can come, move a mini and go in less."""
STARTING = "The camera is starting."
SETTLING = "The camera is finding its focus and exposure."


class Pipeline(Protocol):
    def on_frame(self, frame: Frame, seconds: float) -> bool:
        """Looks at a frame, and returns whether anything changed."""

    def on_lost(self, seconds: float, cause: str) -> None: ...


class VisionLoop:
    def __init__(
        self, feed: Feed, pipeline: Pipeline, health: Health, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._feed, self._pipeline, self._health, self._clock = feed, pipeline, health, clock
        self._alert_until = -math.inf
        self._closing = threading.Event()
        self._reported_cause: str | None = None
        self._camera_name: str | None = None
        self._failing = False
        self._thread = threading.Thread(target=self._run, name="vision", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closing.set()
        self._feed.close()
        self._thread.join()

    def _run(self) -> None:
        while not self._closing.is_set():
            try:
                self._look()
                self._failing = False
            except Exception:
                if not self._failing:  # the same frame would fail ten times a second
                    log.exception("A frame could not be read.")
                    with suppress(Exception):  # it may meet the same fault, which must not end the thread
                        self._pipeline.on_lost(self._clock(), "The picture cannot be read.")
                self._failing = True
            if self._clock() >= self._alert_until:
                self._closing.wait(IDLE_PAUSE_SECONDS)

    def _look(self) -> None:
        frame = self._feed.next_frame(LOST_SECONDS)
        if frame is not None:
            name = self._feed.name
            if self._camera_name not in (None, name):  # nothing known of the last camera's picture holds
                self._pipeline.on_lost(self._clock(), STARTING)
            self._reported_cause, self._camera_name = None, name
            if self._pipeline.on_frame(frame, self._clock()):
                self._alert_until = self._clock() + ALERT_SECONDS
        elif not self._closing.is_set():
            cause = self._diagnose()
            if cause != self._reported_cause:
                self._reported_cause = cause
                self._pipeline.on_lost(self._clock(), cause)

    def _diagnose(self) -> str:
        """Says why no frame has come."""
        if self._feed.is_settling:
            return SETTLING
        if self._feed.camera and not self._feed.is_frozen:  # it has stalled, and the feed still waits on it
            self._health.report("camera", STOPPED)
        return self._health.troubles.get("camera", STARTING)
